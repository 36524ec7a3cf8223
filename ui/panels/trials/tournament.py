"""The tournament: a folder of genomes, ranked in the arena."""

from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPlainTextEdit

from sandbox.analysis.contests.tournament import Tournament, files_in, read_tournament
from sandbox.util.text import counted

from ...common import dialogs, theme
from ...common.widgets import button, column, label, row
from ..context import PanelContext
from ..widgets import ToolWindow
from .arena_runner import NAME, ArenaRunner, share_row, share_table

ABOUT = (
    "Put everyone's .genome file in one folder. Equal numbers of each replace the creatures in a "
    "copy of this world, in heats of up to eight. The open world is left alone."
)
PORTRAIT = 24


class TournamentPanel(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Tournament")
        self._tournament = Tournament(())
        self._portraits: list[QIcon] = []
        self.choose = button("Choose a Folder…", self._choose_folder)
        self.rows = share_table("Entry", "Mean share of its heat")
        self.left_out = QPlainTextEdit(readOnly=True)
        self.left_out.setAccessibleName("Files that were left out")
        self.left_out.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.verdict, self.arena_runner = label(wrap=True), ArenaRunner(self)
        top = row(label(ABOUT, "muted", wrap=True), self.choose, stretch=0)
        parts = (top, self.rows, self.left_out, self.verdict, self.problem, self.arena_runner)
        self.setLayout(column(*parts, margin=10))
        self.resize(720, 520)
        self.arena_runner.changed.connect(self._show_results)
        self.session.opened.connect(lambda: self._enter(Tournament(())))

    def open_folder(self, folder: Path) -> None:
        self.show_problem("")
        self.session.ask_copy(
            lambda run: read_tournament(run, files_in(folder)), self._enter, self.show_problem
        )

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose the Folder of Entries"):
            self.open_folder(folder)

    def _enter(self, tournament: Tournament) -> None:
        self._tournament = tournament
        pictures = (self.context.portrait(each.genome, PORTRAIT) for each in tournament.entries)
        self._portraits = [QIcon(picture) if picture else QIcon() for picture in pictures]
        self.left_out.setPlainText("\n".join(f"Left out {each}" for each in tournament.problems))
        self.left_out.setVisible(bool(tournament.problems))
        self.arena_runner.set_draw(tournament.sides)

    def _show_results(self) -> None:
        tournament, rounds = self._tournament, [*zip(*self.arena_runner.bouts, strict=False)]
        results = tournament.results(rounds) if rounds else []
        items = []
        for at, entry in enumerate(tournament.entries):
            share = results[at] if results else None
            items.append(share_row(entry.name, share, theme.SERIES[0], 1 / tournament.heat_size))
            items[at].setIcon(NAME, self._portraits[at])
        verdict = f"{counted(len(items), 'genome')} entered."
        if rounds:
            items = [
                items[at] for at in sorted(range(len(items)), key=lambda at: -results[at].mean)
            ]
            so_far = f"{counted(len(rounds), 'seed')} so far."
            verdict = so_far if self.arena_runner.running else " ".join(tournament.verdict(rounds))
        self.rows.clear()
        self.rows.addTopLevelItems(items)
        self.verdict.setText(verdict)

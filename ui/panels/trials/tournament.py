"""The tournament: a folder of genomes, ranked in the arena."""

from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPlainTextEdit

from sandbox.analysis.contests.tournament import Tournament, files_in, read_tournament
from sandbox.analysis.statistics import CONFIDENCE
from sandbox.util.text import counted

from ...common import dialogs, theme
from ...common.widgets import button, column, label, row
from ..context import PanelContext
from ..widgets import DATA, ToolWindow, bar_column, line, table
from .arena_runner import ArenaRunner, share_bar

ABOUT = (
    "Put everyone's .genome file in one folder. Equal numbers of each replace the creatures in a "
    "copy of this world, in heats of up to eight. The open world is left alone."
)
NAME, BAR, SHARE, WINS, TIES = range(5)
PORTRAIT = 24


class TournamentPanel(ToolWindow):
    def __init__(self, context: PanelContext) -> None:
        super().__init__(context, "Tournament")
        self._tournament = Tournament(())
        self._portraits: list[QIcon] = []
        self.choose = button("Choose a Folder…", self._choose_folder)
        self.rows = table(
            "Results",
            "Entry",
            "Mean share of its heat",
            f"{CONFIDENCE:.0%} interval",
            "Won",
            "Tied",
        )
        self.rows.setSelectionMode(self.rows.SelectionMode.NoSelection)
        bar_column(self.rows, BAR, 170)
        self.left_out = QPlainTextEdit(readOnly=True)
        self.left_out.setAccessibleName("Files that were left out")
        self.left_out.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.verdict, self.arena_runner = label(wrap=True), ArenaRunner(self)
        top = row(label(ABOUT, "muted", wrap=True), self.choose)
        top.setStretch(0, 1)
        parts = (top, self.rows, self.left_out, self.verdict, self.problem, self.arena_runner)
        self.setLayout(column(*parts, margin=10))
        self.resize(720, 520)
        self.arena_runner.changed.connect(self._show_results)
        self.session.opened.connect(lambda: self._enter(Tournament(())))

    def open_folder(self, folder: Path) -> None:
        world = self.session.world
        self.show_problem("")
        self.session.background(
            lambda: read_tournament(world, files_in(folder)), self._enter, self.show_problem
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
        items = [line(each.name, "", "", "", "", right=(WINS, TIES)) for each in tournament.entries]
        for item, portrait in zip(items, self._portraits, strict=True):
            item.setIcon(NAME, portrait)
        verdict = f"{counted(len(items), 'genome')} entered."
        if rounds:
            results = tournament.results(rounds)
            for item, share in zip(items, results, strict=True):
                item.setData(BAR, DATA, share_bar(share, theme.SERIES[0], 1 / tournament.heat_size))
                item.setText(SHARE, str(share))
                item.setText(WINS, f"{share.wins:,}")
                item.setText(TIES, f"{share.ties:,}")
            items = [
                items[at] for at in sorted(range(len(items)), key=lambda at: -results[at].mean)
            ]
            so_far = f"{counted(len(rounds), 'seed')} so far."
            verdict = so_far if self.arena_runner.running else " ".join(tournament.verdict(rounds))
        self.rows.clear()
        self.rows.addTopLevelItems(items)
        self.verdict.setText(verdict)

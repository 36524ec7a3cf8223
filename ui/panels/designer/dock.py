"""The Designer dock: make a genome, then release, apply or store it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QTabWidget, QWidget

from sandbox import SandboxError
from sandbox.analysis.genomes.appraising import appraise
from sandbox.analysis.genomes.named_genome import NamedGenome, named_genome_of
from sandbox.engine.timeline import Timeline
from sandbox.kit.capabilities import Editable, HasFitness
from sandbox.kit.ecosystem.design import HasDesigner
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.kit.edits import Place, Rewrite
from sandbox.kit.world import AnyWorld, Score
from sandbox.storage.genomefile import SUFFIX
from sandbox.storage.library import MAX_NAME
from sandbox.util.files import write
from sandbox.util.text import tidy

from ...common import dialogs
from ...common.dialogs import settings
from ...common.focus import let_tab_pass
from ...common.widgets import (
    STRETCH,
    action,
    column,
    label,
    row,
    scrolling,
    set_role,
    show_text,
    spin,
    tip,
    tool_button,
)
from ...view.releasing import release_group
from ...view.scene import WorldScene
from ..context import PanelContext, Take, holds_genome
from ..widgets import command_button, sentence
from .design_view import DesignView
from .text_page import TextPage

UNNAMED = "New genome"
MAX_COPIES, HERD = 10_000, 10
SETTINGS = ("editor_name", "editor_text")
WIDE = 600  # px; from this width the text stands beside the controls
BODY, ALLELES, RULES, TEXT = range(4)


class _NameField(QLineEdit):
    """A box for the genome's name. A click selects a name that the user did not type."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.isModified() or self.hasSelectedText():
            super().mousePressEvent(event)
        else:
            self.selectAll()


LEAST_HEIGHT = 330


class Designer(QWidget):
    """The dock that edits one genome. A world without a language of rules gets only the text."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self._world: AnyWorld | None = None
        self._source = NamedGenome(UNNAMED, "")
        self._remembered = ("", "")
        self.text_page = TextPage()
        self.field = self.text_page.field
        self.name = _NameField(maxLength=MAX_NAME, placeholderText="Name")
        self.name.setAccessibleName("Name")
        self.name.setToolTip(tip("The copies and their descendants are known by this name"))
        self.verdict = label(wrap=True)
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.copies = spin("Copies to release", 1, MAX_COPIES, 1)
        self.design = design = DesignView(context, self.field, self.name, self.copies)
        self.pages = QTabWidget(tabBarAutoHide=True)
        let_tab_pass(self.pages)
        self.pages.tabBar().setAccessibleName("Pages of the Designer")
        self.pages.addTab(scrolling(design.body), "Body")
        self.pages.addTab(scrolling(design.alleles), "Alleles")
        self.pages.addTab(design.rules, "Rules")
        self._make_actions()

        self._attempt = command_button(self.attempt)
        naming = row(self.name, *map(tool_button, (self.undo, self.keep, self.save)), spacing=1)
        releasing = row(
            command_button(self.release),
            self.copies,
            STRETCH,
            self._attempt,
            command_button(self.apply),
            spacing=4,
        )
        controls = column(
            naming, design.header, self.pages, design.advice, self.verdict, releasing, spacing=4
        )
        controls.setStretchFactor(self.pages, 1)
        self._columns = row(controls, margin=6, stretch=0)
        self._controls = controls
        self.setLayout(self._columns)
        self.setMinimumHeight(LEAST_HEIGHT)  # or large text would make the window too tall
        self.setAcceptDrops(True)

        self.field.checked.connect(self._update_status)
        self.field.checked.connect(self.remember)
        self.field.undoAvailable.connect(self.undo.setEnabled)
        self.name.editingFinished.connect(self.remember)
        design.started.connect(self._start)
        self._session.opened.connect(self._forget_id)
        context.editing.connect(self.load)
        context.draft = self._offered

    def show_scene(self, scene: WorldScene) -> None:
        world = self._session.world
        self.design.show_world(world if isinstance(world, HasDesigner) else None)
        self.pages.setTabVisible(ALLELES, self.design.has_alleles)
        self.text_page.show_form(world.genome)
        if world is not self._world:
            self.remember()
            self._world = world
            name, text = (settings().value(f"{world.name}/{key}", "") for key in SETTINGS)
            self._remembered = name, text = str(name), text if isinstance(text, str) else ""
            self._source = NamedGenome(UNNAMED, "")
            self.name.setText(name)
            self.field.setPlainText(text)
            self.copies.setValue(HERD if isinstance(world, HasDesigner) else 1)
        for attempt in (self.attempt, self._attempt):
            attempt.setVisible(isinstance(world, HasFitness))
        self._arrange()
        self.field.check()

    def remember(self) -> None:
        """Store the text, even with mistakes, for the next time that this kind of world is open."""
        values = self.name.text(), self.field.toPlainText()
        if self._world and values != self._remembered:
            self._remembered, stored = values, settings()
            for key, value in zip(SETTINGS, values, strict=True):
                stored.setValue(f"{self._world.name}/{key}", value)

    def load(self, named_genome: NamedGenome) -> None:
        if named_genome.id is not None:
            self._session.pause()  # or it might be gone before the change is applied
        self._source = named_genome
        self.name.setText(named_genome.name)
        self.field.put(named_genome.genome)
        self._context.reveal_requested.emit(self)
        (self.field if self.field.isVisibleTo(self) else self.pages).setFocus()

    def draft(self) -> NamedGenome | None:
        """The current text, or None if it has a mistake."""
        self.field.settle()
        if self.field.genome is None:
            return None
        return NamedGenome(tidy(self.name.text()) or UNNAMED, self.field.toPlainText())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        is_own = event.source() is self.design.portrait
        event.setAccepted(holds_genome(event.mimeData()) and not is_own)

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self._context.with_dropped(event.mimeData(), self.load)

    def _arrange(self) -> None:
        """Place the text: alone, beside the controls if there is room, or else on a tab."""
        text, has_controls = self.text_page, isinstance(self._world, HasDesigner)
        tabbed = has_controls and self.width() < WIDE
        home = self._columns if has_controls else self._controls
        # The pages must never show above the text, or the window would grow to hold both.
        if not has_controls:
            self.pages.hide()
        text.reference.setVisible(not tabbed)
        if tabbed and self.pages.indexOf(text) < 0:
            self.pages.addTab(text, "Text")
        elif not tabbed and home.indexOf(text) < 0:
            self.pages.removeTab(TEXT)
            for layout in (self._columns, self._controls):
                layout.removeWidget(text)
            home.insertWidget(1, text, 1)
            text.show()
        self.pages.setVisible(has_controls)

    def _make_actions(self) -> None:
        def command(text: str, short: str, do: Take, help: str, icon: str = "") -> QAction:
            made = action(
                self, text, lambda: (draft := self.draft()) and do(draft), help=help, icon=icon
            )
            made.setIconText(short)
            return made

        keep = self._context.keeping.emit
        self.commands = self.apply, self.release, self.attempt, self.keep, self.save = [
            command("&Apply", "Apply", self._apply, "Give it to the individual that it came from"),
            command("&Release Copies", "Release", self._release, "Add that many to the world"),
            command("&Try Alone", "Try Alone", self._try, "See it work, with the world unchanged"),
            command(
                "&Keep in the Library…",
                "Keep",
                keep,
                "Keep it in the library",
                "bookmark-plus-outline",
            ),
            command(
                "&Save as a File…",
                "Save",
                self._save,
                "Save it as one file, to share or hand in",
                "content-save-outline",
            ),
        ]
        self.undo = action(self, "Undo", self._undo, help="Undo the last change to it", icon="undo")
        self.undo.setEnabled(False)

    def _offered(self) -> NamedGenome | None:
        draft = self.draft()
        return draft and replace(draft, name=f"{draft.name}, in the Designer")

    def _start(self, start: NamedGenome) -> None:
        """Load a starting point, and take its name unless the user has typed one."""
        if not self.name.isModified():
            self.name.setText(start.name)
        self._source = start
        self.field.put(start.genome)

    def _undo(self) -> None:
        self.field.undo()
        self.field.check()

    def _update_status(self) -> None:
        genome = self.field.genome
        for command in self.commands:
            command.setEnabled(genome is not None)
        editable = isinstance(self._world, Editable)
        self.apply.setEnabled(editable and genome is not None and self._source.id is not None)
        self.release.setEnabled(editable and genome is not None)
        self.copies.setEnabled(editable)
        is_plain = not isinstance(self._world, HasDesigner)
        self._show_status("No mistakes." if genome and is_plain else "", "muted")
        if self.field.mistake:
            self._show_status(sentence(self.field.mistake), "bad")

    def _show_status(self, text: str, role: str = "") -> None:
        show_text(self.verdict, text)
        set_role(self.verdict, role)

    def _show_error(self, error: Exception) -> None:
        if isinstance(error, SandboxError):
            self._show_status(sentence(str(error)), "bad")
        else:
            self._session.fault_raised.emit(error)

    def _forget_id(self) -> None:
        """Forget the source's id, which means a different individual in another run."""
        self._source = NamedGenome(self._source.name, self._source.genome)
        self._update_status()

    def _apply(self, draft: NamedGenome) -> None:
        def adopt(named_genome: NamedGenome) -> None:
            self._source = named_genome
            if not self.name.isModified():
                self.name.setText(named_genome.name)
            self._update_status()
            self._show_status(f"Applied. It is now {named_genome.name}.")

        def applied(born: list[int]) -> None:
            self._session.selection.select(born[0])
            self._context.reveal_requested.emit(self)
            self._context.with_individual(born[0], adopt)

        def rewrite(id: int) -> None:
            self._session.edit(Rewrite(id, draft.genome), then=applied, failed=self._show_error)

        source = self._source
        self._session.ask(lambda timeline: _living_id(timeline, source), rewrite, self._show_error)

    def _release(self, draft: NamedGenome) -> None:
        if not self.copies.commit():
            return
        name, count, middle = tidy(self.name.text()), self.copies.value(), self._context.middle()

        world, one_sex = self._session.world, ""
        if count > 1 and isinstance(world, HasGenetics):
            sex = world.karyotype(world.genome.parse(draft.genome)).sex
            if sex and world.has_sexes(self._session.frame.params):
                one_sex = f", all {sex}. For both sexes, change Sex on the Alleles page"

        def release(at: Place | None) -> None:
            def released(_: list[int]) -> None:
                self._show_status(f"Released {count:,}{one_sex}.")
                self._context.look_at(at)

            copies = name, draft.genome, count, at
            release_group(self._session, *copies, released, self._show_error, self.design.hue)

        if isinstance(self._world, HasDesigner):
            self._session.ask(
                lambda run: appraise(run.simulation, draft.genome, middle).at, release
            )
        else:
            release(middle)

    def _try(self, draft: NamedGenome) -> None:
        session, scene = self._session, self._context.scene
        if not isinstance(world := session.world, HasFitness):
            return

        def scored(score: Score) -> None:
            results = ", ".join(_format_score(*each) for each in score.items())
            self._show_status(f"{sentence(results)}.")
            is_still_open = scene is self._context.scene
            if scene and is_still_open and (clips := scene.demonstrate(draft.genome)):
                scene.animation_requested.emit(clips)

        session.ask_copy(
            lambda simulation: world.score(simulation.state, simulation.params, draft.genome),
            scored,
            self._show_error,
        )

    def _save(self, draft: NamedGenome) -> None:
        if path := dialogs.choose_save(self, "Save Genome", draft.name, {"Genome": SUFFIX}):
            name = tidy(self.name.text())  # with none, it takes the file's
            file = replace(draft.genome_file, world=self._session.world.name, name=name)
            try:
                write(path, file.text)
            except SandboxError as error:
                self._show_error(error)
            else:
                self._show_status(f"Saved as {path.name}.")


def _living_id(timeline: Timeline, source: NamedGenome) -> int:
    """The id of `source`, if it is alive. After a rewind and an edit, the id may be reused."""
    found = named_genome_of(timeline, source.id)
    if found and found.genome == source.genome and found.id in timeline.simulation.living():
        return found.id or 0
    raise SandboxError(f"{source.name} is not in the world now. Release a copy instead.")


def _format_score(name: str, value: bool | float | str) -> str:
    if isinstance(value, bool):
        return name if value else f"not {name}"
    if isinstance(value, float):
        return f"{name} {value:,.6g}"
    return f"{name} {value:,}" if isinstance(value, int) else f"{name}: {value}"

"""The Inspector: live details of the selection, with its relatives and its genome."""

import html
from dataclasses import replace

import shiboken6
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QMouseEvent, QPixmap
from PySide6.QtWidgets import (
    QFormLayout,
    QLabel,
    QSizePolicy,
    QStackedLayout,
    QToolBar,
    QWidget,
)

from sandbox.analysis.descent.chromosomes import Chromosomes
from sandbox.analysis.descent.inspector_query import InspectorData, InspectorQuery
from sandbox.kit.capabilities import Editable
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.kit.edits import Release, Remove
from sandbox.kit.report import Inspection
from sandbox.storage import genomefile
from sandbox.util.files import write

from ..common.dialogs import choose_save
from ..common.drag_data import DragData, drag_data_of, start_drag
from ..common.focus import LinkLabel
from ..common.widgets import (
    STRETCH,
    action,
    button,
    column,
    holding,
    label,
    progress_bar,
    row,
    scrolling,
    small_toolbar,
)
from ..session.live_query import LiveQuery
from ..session.session import Session
from ..view.scene import GenomeText, GenomeView, WorldScene
from .genetics.chromosomes import ChromosomesView
from .groups.inspector import GroupInspector
from .widgets import hint

PORTRAIT = 52
PEDIGREE = "pedigree"  # the one link that is no id
EMPTY = "Click anything in the world, or drag it here, to inspect it."


class Inspector(QWidget):
    pedigree_requested = Signal()
    cross_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene: WorldScene | None = None
        self._query = InspectorQuery()
        self.inspector_data: InspectorData | None = None
        self._rows: dict[str, QWidget] = {}

        self._portrait, self._title = _Portrait(self), label(role="title")
        self._subtitle, self._fate = label(role="muted", wrap=True), label(role="bad", wrap=True)
        self._doing = label(wrap=True)
        self._doing.setStyleSheet("font-weight: 600")
        self._doing.setAlignment(Qt.AlignmentFlag.AlignTop)
        # Two lines always, so that what is below does not jump as the words change.
        self._doing.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._facts = QFormLayout(horizontalSpacing=10, verticalSpacing=2)
        self._plain = GenomeText()
        self._genome: GenomeView = GenomeText()
        self._genomes = column(self._plain, self._genome)
        self.toolbar: QToolBar = small_toolbar("Inspector's actions")
        self._make_actions()
        names = column(STRETCH, self._title, self._subtitle, STRETCH, spacing=0)
        header = row(self._portrait, names, spacing=8)
        header.setStretch(1, 1)
        self.carries, self.chromosomes = LinkLabel(), ChromosomesView(session)
        self.carries.linkActivated.connect(self._show_locus)
        self.cross = button("Cross…", self.cross_requested.emit, help="Cross it with another")
        self.show_chromosomes = button(
            "Chromosomes",
            self._show_part,
            help="Show them in place of its body and rules",
        )
        self.show_chromosomes.setCheckable(True)
        self._life = holding(column(self._doing, self._facts, self._genomes, spacing=4))
        body = column(
            header,
            self._fate,
            self.carries,
            row(self.show_chromosomes, self.cross, STRETCH),
            self._life,
            self.chromosomes,
            STRETCH,
            margin=6,
            spacing=4,
        )
        self._empty = hint(EMPTY)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._empty)
        self._pages.addWidget(
            holding(
                column(self.toolbar, scrolling(holding(body), "The selected individual"), spacing=0)
            )
        )
        self.group_inspector, self._group_is_latest = GroupInspector(session), False
        self._pages.addWidget(self.group_inspector)
        session.selection.group_changed.connect(self._select_group)
        self.setAcceptDrops(True)

        session.listen(self._query.listen)
        # Its commands act on the selection even while another dock covers it.
        self._live_query = LiveQuery(
            session, self, self._query.inspector_data, self._show, 0.1, unseen_too=True
        )
        session.selection.changed.connect(self._select)

    @property
    def inspection(self) -> Inspection | None:
        return self.inspector_data.inspection if self.inspector_data else None

    @property
    def genome(self) -> str | None:
        return self.inspection.genome if self.inspection else None

    def add_action(self, added: QAction, *, has_button: bool) -> None:
        """Add a command that is enabled while the selection has a genome."""
        if has_button:
            self.toolbar.addAction(added)
        self.commands.append(added)
        added.setEnabled(self.genome is not None)

    def show_scene(self, scene: WorldScene) -> None:
        self._scene = scene
        self.drop_genome_view()
        self._genome = scene.genome_view()
        self._genomes.addWidget(self._genome)
        self._follow.setVisible(scene.is_field)
        self._play.setVisible(bool(scene.stages))
        self._query.forget()
        self._show(None)
        self._select()

    def drop_genome_view(self) -> None:
        if shiboken6.isValid(self._genome):
            shiboken6.delete(self._genome)

    def portrait(self) -> QPixmap | None:
        if self._scene is None or (inspection := self.inspection) is None:
            return None
        ratio = self.devicePixelRatioF()
        return self._scene.portrait(inspection.genome, inspection.detail, PORTRAIT, ratio)

    def start_drag(self) -> None:
        """Drag a copy of the genome out, to the world or the library."""
        if self.inspection and self.genome is not None:
            drag_data = DragData(
                self._session.world.name, genome=self.genome, name=self.inspection.title
            )
            start_drag(self, drag_data, self.portrait())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        drag_data = drag_data_of(event.mimeData())
        if drag_data and drag_data.id is not None:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if drag_data := drag_data_of(event.mimeData()):
            event.acceptProposedAction()
            self._session.selection.select(drag_data.id)

    def _make_actions(self) -> None:
        self._follow = action(
            self,
            "&Follow",
            self._set_following,
            help="Keep it in view. When it dies, follow its youngest child",
            icon="crosshairs-gps",
            key="Ctrl+L",
            checked=False,
        )
        self._play = action(
            self, "Play on the &Board", self._demonstrate, icon="play-circle-outline", key="Ctrl+B"
        )
        self._delete = action(self, "&Delete", self._remove, icon="delete-outline", key="Ctrl+Del")
        clone = action(self, "&Clone", self._clone, icon="content-duplicate", key="Ctrl+D")
        self._editing = (clone, self._delete)
        save = action(
            self,
            "Save &Genome…",
            self._save,
            help="Save its genome to a file, which can be dropped into any world of this kind",
            icon="file-export-outline",
        )
        self.commands = [self._follow, self._play, clone, self._delete, save]
        self.toolbar.addActions([self._follow, self._play, clone, self._delete])

    def _select_group(self) -> None:
        self._group_is_latest = True
        self._turn_page()

    def _turn_page(self) -> None:
        """Show the group or the individual, whichever was selected last."""
        if self._session.selection.group and (self._group_is_latest or not self.inspection):
            self._pages.setCurrentWidget(self.group_inspector)
        else:
            self._pages.setCurrentIndex(1 if self.inspection else 0)

    def _show_part(self) -> None:
        """Show the chromosomes or the rest. Only a diploid has the choice."""
        has_chromosomes = bool(self.inspector_data and self.inspector_data.chromosomes)
        self.show_chromosomes.setVisible(has_chromosomes)
        self.cross.setVisible(has_chromosomes)
        self.chromosomes.setVisible(has_chromosomes and self.show_chromosomes.isChecked())
        self._life.setVisible(self.chromosomes.isHidden())

    def _select(self) -> None:
        self._group_is_latest = False
        self._query.id = self._session.selection.id
        self._live_query.again()

    def _show(self, inspector_data: InspectorData | None) -> None:
        if inspector_data and inspector_data.id != self._session.selection.id:
            return
        self.inspector_data = inspector_data
        inspection, here = self.inspection, bool(inspector_data and inspector_data.in_world)
        for command in self.commands:
            command.setEnabled(
                here if command in (self._follow, self._delete) else bool(self.genome)
            )
        if inspection and not isinstance(self._session.world, Editable):
            for command in self._editing:
                command.setEnabled(False)
        self._follow.setChecked(self._session.selection.following)
        self._turn_page()
        self._empty.setText(
            f"There is no record of number {inspector_data.id}." if inspector_data else EMPTY
        )
        if inspector_data and inspection:
            self._fill(inspector_data, inspection)
        if inspector_data and not here and self._session.selection.following:
            # With no child left, go on to the youngest of the group that is highlighted.
            others = self._session.selection.highlighted - {inspector_data.id}
            if heir := inspector_data.heir or max(others, default=None):
                self._session.selection.select(heir)

    def _fill(self, inspector_data: InspectorData, inspection: Inspection) -> None:
        picture = self.portrait()
        self._portrait.setVisible(picture is not None)
        self._portrait.setPixmap(picture or QPixmap())
        self._title.setText(inspection.title)
        chromosomes = inspector_data.chromosomes
        for line, text in (
            (self._subtitle, inspection.subtitle),
            (self._doing, inspector_data.doing),
            (self._fate, inspector_data.fate),
            (self.carries, _carrier_links(chromosomes) if chromosomes else ""),
        ):
            line.setText(text)
            line.setVisible(bool(text))
        self._fill_facts(inspector_data, inspection)
        view = self._plain if inspection.detail is None else self._genome
        for each in (self._plain, self._genome):
            each.setVisible(each is view and inspection.genome is not None)
        if chromosomes:
            self.chromosomes.show_chromosomes(chromosomes)
        if chromosomes and view is self._plain:  # the text leaves out what the drawing shows
            genes = (f"{name}: {value}" for name, value in chromosomes.genes.items())
            inspection = replace(inspection, genome="\n".join([*genes, *chromosomes.rules]))
        if inspection.genome is not None:
            view.show_inspection(inspection)
        self._show_part()

    def _fill_facts(self, inspector_data: InspectorData, inspection: Inspection) -> None:
        born, parents = inspector_data.birth, inspector_data.parents
        facts = dict(inspection.facts) | ({"Born": born} if born else {})
        killer = {"Killed by": _links([inspector_data.killer])} if inspector_data.killer else {}
        has_pedigree = bool(parents) and isinstance(self._session.world, HasGenetics)
        pedigree = f" · <a href='{PEDIGREE}'>pedigree</a>" * has_pedigree
        relatives = {
            "Parents" if len(parents) > 1 else "Parent": _links(parents) + pedigree,
            "Offspring": _offspring(inspector_data),
        }
        links = killer | {name: text for name, text in relatives.items() if text}
        gauges = {gauge.name: gauge for gauge in inspection.gauges}
        if list(self._rows) != list(names := {**killer, **gauges, **facts, **links}):
            while self._facts.rowCount():
                self._facts.removeRow(0)
            self._rows = {
                name: _Bar() if name in gauges else self._fact(name in links) for name in names
            }
            for name, widget in self._rows.items():
                widget.setAccessibleName(name)
                heading = label(name, "muted")
                heading.setAlignment(Qt.AlignmentFlag.AlignTop)
                self._facts.addRow(heading, widget)
        for name, widget in self._rows.items():
            if isinstance(widget, _Bar):
                widget.show_share(gauges[name].value / (gauges[name].most or 1), gauges[name].text)
            elif isinstance(widget, QLabel):
                widget.setText(links.get(name) or facts[name])

    def _fact(self, linked: bool) -> QLabel:
        fact = LinkLabel() if linked else label(wrap=True)
        if linked:
            # Queued, since selecting another may delete this very label.
            fact.linkActivated.connect(self._open_link, Qt.ConnectionType.QueuedConnection)
        return fact

    def _open_link(self, link: str) -> None:
        if link == PEDIGREE:
            self.pedigree_requested.emit()
        else:
            self._session.selection.following = False
            self._session.selection.select(int(link))

    def _show_locus(self, name: str) -> None:
        self.show_chromosomes.setChecked(True)
        self._show_part()
        self._session.selection.choose_locus(name)
        QTimer.singleShot(0, self, self.chromosomes.drawing.scroll_to_current)  # once laid out

    def _set_following(self) -> None:
        self._session.selection.following = self._follow.isChecked()

    def _demonstrate(self) -> None:
        if self._scene and self.genome and (clips := self._scene.demonstrate(self.genome)):
            self._scene.animation_requested.emit(clips)

    def _clone(self) -> None:
        if self._scene and self.inspection and self.genome is not None:
            at = self.inspection.at if self._scene.is_field else None
            self._session.edit(Release(self.genome, at=at))

    def _remove(self) -> None:
        if self.inspector_data:
            self._session.edit(Remove((self.inspector_data.id,)))

    def _save(self) -> None:
        if self.inspection and self.genome is not None:
            genome_file = genomefile.GenomeFile(
                self.genome, self._session.world.name, self.inspection.title
            )
            kinds = {"Genome": genomefile.SUFFIX}
            if path := choose_save(self, "Save Genome", genome_file.name, kinds):
                message = (
                    f"Saved {path.name}. Drop it on any {genome_file.world} world to release it."
                )
                self._session.background(
                    lambda: write(path, genome_file.text),
                    lambda _: self._session.show_status(message),
                )


class _Portrait(QLabel):
    def __init__(self, inspector: Inspector) -> None:
        super().__init__()
        self._inspector = inspector
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip("Drag a copy into the world or the library")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._inspector.start_drag()


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._bar, self._text = (
            progress_bar("Level", maximum=1000),
            label(),
        )
        self._bar.setFixedWidth(72)
        self.setLayout(row(self._bar, self._text, STRETCH))

    def show_share(self, share: float, text: str) -> None:
        self._bar.setValue(round(1000 * min(max(share, 0), 1)))
        self._text.setText(text)


def _offspring(inspector_data: InspectorData) -> str:
    count, listed = inspector_data.child_count, inspector_data.children
    if not listed:
        return f"{count:,}" if inspector_data.birth else ""
    more = f" and {count - len(listed):,} more" if count > len(listed) else ""
    return f"{count:,}: {_links(listed)}{more}"


def _carrier_links(chromosomes: Chromosomes) -> str:
    """Say what a creature carries, with each hidden allele as a link to its locus."""
    text = html.escape(chromosomes.carrier_sentence())
    for name, words in chromosomes.hidden_alleles().items():
        allele = html.escape(words)
        text = text.replace(allele, f"<a href='{html.escape(name)}'>{allele}</a>")
    return text


def _links(ids: list[int]) -> str:
    return ", ".join(f"<a href='{id}'>{id}</a>" for id in ids)

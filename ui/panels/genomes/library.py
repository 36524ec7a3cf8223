"""The Library dock: the genomes that the user has kept, for any world of this kind."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QRect, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QDragEnterEvent, QDropEvent, QPainter, QPixmap
from PySide6.QtWidgets import (
    QInputDialog,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from sandbox import SandboxError
from sandbox.analysis.genomes.alleles import misfit
from sandbox.analysis.genomes.appraising import appraise
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.errors import quoted
from sandbox.kit.capabilities import Editable
from sandbox.kit.ecosystem.design import HasDesigner
from sandbox.kit.ecosystem.genetics import HasGenetics
from sandbox.kit.edits import Place
from sandbox.storage.genomefile import SUFFIX, GenomeFile
from sandbox.storage.library import MAX_NAME, LibraryEntry, clean_name
from sandbox.util.files import write

from ...common import dialogs, theme
from ...common.drag_data import DragData, start_drag
from ...common.widgets import action, column, draw_text, label, set_role, small_toolbar, tip
from ...view.canvas import dropped_file
from ...view.releasing import release_group
from ...view.scene import WorldScene
from ..context import PanelContext, holds_genome
from ..widgets import DATA, Index, paint_backing

PORTRAIT = 40
ADVICE = "Drag an individual here to keep it. Drag one out to release it into the world."
WHERE_READY_MADE = "The ready-made creatures are in the Palette."
HOW_TO_FIT = "Edit opens a copy in the Designer, where you can change that."
KEEP_BOTH, REPLACE, DELETE = "Keep Both", "Replace", "Delete"


class LibraryDock(QWidget):
    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context, self._session = context, context.session
        self.entries: list[LibraryEntry] = []
        self.list = _EntryList(self)
        self._cards = _CardDelegate(context, self.list)
        self.list.setItemDelegate(self._cards)
        self.note = label(ADVICE, "muted", wrap=True)
        self.note.setMinimumWidth(1)
        self._make_actions()
        self.list.addActions(self._entry_commands)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        toolbar = small_toolbar("Library's actions", *self.commands)
        self.setLayout(column(toolbar, column(self.list, self.note, margin=6), spacing=0))
        self.setAcceptDrops(True)

        self._watcher = QFileSystemWatcher(self)
        self._refresh_timer = QTimer(self, singleShot=True, interval=200)
        self._refresh_timer.timeout.connect(self.refresh)
        self._watcher.directoryChanged.connect(lambda _: self._refresh_timer.start())
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemActivated.connect(self.edit.trigger)
        context.keeping.connect(self.keep)

    @property
    def entry(self) -> LibraryEntry | None:
        item = self.list.currentItem()
        return item.data(DATA) if item else None

    def show_scene(self, scene: WorldScene) -> None:
        self.cross.setVisible(isinstance(self._session.world, HasGenetics))
        self._list([], None)
        self.refresh()

    def refresh(self, chosen: Path | None = None) -> None:
        library = self._context.library
        self._session.background(library.entries, lambda entries: self._list(entries, chosen))
        if library.folder.is_dir() and str(library.folder) not in self._watcher.directories():
            self._watcher.addPath(str(library.folder))

    def keep(self, named_genome: NamedGenome) -> None:
        if name := self._ask_name("Keep in the Library", named_genome.name):
            with self._session.reporting_errors():
                self._store(replace(named_genome.genome_file, name=name))

    def start_drag(self) -> None:
        if (entry := self.entry) and not entry.problem:
            file = entry.genome_file
            drag_data = DragData(file.world, genome=file.genome, name=file.name)
            start_drag(self, drag_data, self._cards.portrait(entry))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.source() is not self and holds_genome(event.mimeData()))

    def dropEvent(self, event: QDropEvent) -> None:
        """Keep the dropped genomes once the drag is over, since that may need a question."""
        event.acceptProposedAction()
        if dropped_file(event.mimeData()):
            paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
            QTimer.singleShot(0, self, lambda: self._import_files(paths))
        else:
            self._context.with_dropped(
                event.mimeData(), lambda taken: QTimer.singleShot(0, self, lambda: self.keep(taken))
            )

    def _make_actions(self) -> None:
        def command(
            text: str, icon: str, do: Callable[[LibraryEntry], object], help: str
        ) -> QAction:
            def act() -> None:
                with self._session.reporting_errors():
                    if entry := self.entry:
                        do(entry)

            return action(self, text, act, help=help, icon=icon)

        self.cross = command("&Cross…", "gender-male-female", self._cross, "Cross it with another")
        self.release, self.edit, self.rename, self.export, self.delete = others = [
            command("&Release", "export", self._release, "Release a copy into the world"),
            command("&Edit", "pencil-outline", self._edit, "Open a copy in the Designer"),
            command("Re&name…", "form-textbox", self._rename, "Rename"),
            command("E&xport…", "file-export-outline", self._export, "Export to a file"),
            command("&Delete…", "delete-outline", self._delete, "Delete from the library"),
        ]
        self._entry_commands = [*others[:2], self.cross, *others[2:]]
        self.bring = action(
            self, "&Import…", self._import, help="Import a genome file", icon="file-import-outline"
        )
        folder = action(
            self,
            "Open the &Folder",
            self._open_folder,
            help="Show the library's files",
            icon="folder-open-outline",
        )
        self.commands = [*self._entry_commands, self.bring, folder]

    def _list(self, entries: list[LibraryEntry], chosen: Path | None) -> None:
        chosen = chosen or (self.entry.path if self.entry else None)
        self.entries = entries = [each for each in entries if not each.ready_made]
        self._cards.pictures.clear()
        self.list.clear()
        for entry in entries:
            file = entry.genome_file
            item = QListWidgetItem(file.name, self.list)
            item.setData(DATA, entry)
            item.setToolTip(tip(entry.problem or f"{file.name}\n{file.note}".strip()))
            if entry.path == chosen:
                self.list.setCurrentItem(item)
        self._describe()

    def _describe(self) -> None:
        entry = self.entry
        valid = bool(entry and not entry.problem)
        for command in (self.edit, self.cross, self.export):
            command.setEnabled(valid)
        self.release.setEnabled(valid and isinstance(self._session.world, Editable))
        self.rename.setEnabled(valid)
        self.delete.setEnabled(entry is not None and entry.path.suffix.lower() == SUFFIX)
        problem = entry.problem.removeprefix(str(entry.path.parent))[1:] if entry else ""
        world, params = self._session.world, self._session.frame.params
        if entry and valid and isinstance(world, HasGenetics):
            error = misfit(world, params, entry.genome_file.genome)
            problem = f"It does not fit this world: {error}. {HOW_TO_FIT}" if error else ""
        advice = f"{ADVICE} {WHERE_READY_MADE}" if isinstance(world, HasDesigner) else ADVICE
        self.note.setText(problem or (entry and entry.genome_file.note[:400]) or advice)
        set_role(self.note, "bad" if problem else "muted")

    def _ask_name(self, title: str, name: str) -> str | None:
        prompt = "A name for this genome, as the library will list it:"
        while True:
            name, given = QInputDialog.getText(self, title, prompt, text=name)
            try:
                return clean_name(name) if given else None
            except SandboxError:
                prompt = f"A name has from 1 to {MAX_NAME} printable characters."

    def _store(self, genome_file: GenomeFile) -> None:
        library, answer = self._context.library, None
        if old := library.named(genome_file.name):
            question = f"The library already has a genome named {quoted(old.genome_file.name)}."
            answer = dialogs.ask(self, question, "Replacing cannot be undone.", KEEP_BOTH, REPLACE)
        if answer == KEEP_BOTH:
            genome_file, old = replace(genome_file, name=library.free_name(genome_file.name)), None
        if answer != dialogs.CANCEL:
            self.refresh(library.keep(genome_file, instead_of=old).path)
            self._context.reveal_requested.emit(self)

    def _import_files(self, paths: list[Path]) -> None:
        """Import genome files. A bad file does not stop the others."""
        problems = []
        for path in paths:
            try:
                genome_file = self._context.library.read(path)
                self._store(replace(genome_file, name=genome_file.name[:MAX_NAME]))
            except SandboxError as error:
                problems.append(str(error))
        if problems:
            more = [f"{len(problems) - 3:,} more were left out."] if len(problems) > 3 else []
            self._context.show_error("\n".join(problems[:3] + more))

    def _release(self, entry: LibraryEntry) -> None:
        """Release a copy in the middle of the view, or at the nearest place where it can be."""
        file, session, middle = entry.genome_file, self._session, self._context.middle()

        def release(at: Place | None) -> None:
            look = self._context.look_at
            release_group(session, file.name, file.genome, at=at, then=lambda _: look(at))

        if isinstance(session.world, HasDesigner):
            session.ask(lambda run: appraise(run.simulation, file.genome, middle).at, release)
        else:
            release(middle)

    def _edit(self, entry: LibraryEntry) -> None:
        self._context.editing.emit(NamedGenome(entry.genome_file.name, entry.genome_file.genome))

    def _cross(self, entry: LibraryEntry) -> None:
        self._context.crossing.emit([NamedGenome(entry.genome_file.name, entry.genome_file.genome)])

    def _rename(self, entry: LibraryEntry) -> None:
        if name := self._ask_name("Rename", entry.genome_file.name):
            self.refresh(self._context.library.rename(entry, name).path)

    def _export(self, entry: LibraryEntry) -> None:
        file = entry.genome_file
        if path := dialogs.choose_save(self, "Export Genome", file.name, {"Genome": SUFFIX}):
            write(path, file.text)
            self._session.show_status(f"Exported {path.name}")

    def _delete(self, entry: LibraryEntry) -> None:
        question = f"Delete {quoted(entry.genome_file.name)} from the library?"
        if dialogs.ask(self, question, "This cannot be undone.", DELETE) == DELETE:
            self._context.library.delete(entry)
            self.refresh()

    def _import(self) -> None:
        if path := dialogs.choose_open(self, "Import Genome", "Genomes", [SUFFIX]):
            self._import_files([path])

    def _open_folder(self) -> None:
        library = self._context.library
        with self._session.reporting_errors():
            library.make_folder()
            self.refresh()
            self._session.show_status(f"The library is in {library.folder}")
            QDesktopServices.openUrl(QUrl.fromLocalFile(library.folder))


class _EntryList(QListWidget):
    def __init__(self, dock: LibraryDock) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setDragEnabled(True)
        self._dock = dock
        self.setAccessibleName("Library")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self._dock.start_drag()


class _CardDelegate(QStyledItemDelegate):
    """Paints an entry's portrait, name and note. A portrait is made when its row is first seen."""

    def __init__(self, context: PanelContext, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self.pictures: dict[Path, QPixmap | None] = {}

    def portrait(self, entry: LibraryEntry) -> QPixmap | None:
        if entry.path not in self.pictures:
            self.pictures[entry.path] = self._context.portrait(entry.genome_file.genome, PORTRAIT)
        return self.pictures[entry.path]

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, max(PORTRAIT, 2 * option.fontMetrics.height()) + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry: LibraryEntry = index.data(DATA)
        colours, area = theme.current(), option.rect
        painter.save()
        paint_backing(painter, option)
        box = QRect(area.left() + 6, area.center().y() - PORTRAIT // 2, PORTRAIT, PORTRAIT)
        if entry.problem:
            theme.icon("alert-outline", colours.bad).paint(painter, box.adjusted(8, 8, -8, -8))
        elif picture := self.portrait(entry):
            painter.drawPixmap(box, picture)
        about = entry.genome_file.note or entry.path.name
        under = "Cannot be read. Click to see why." if entry.problem else about
        words = area.adjusted(PORTRAIT + 14, 0, -6, 0)
        half = option.fontMetrics.height() // 2
        draw_text(painter, words.translated(0, -half), entry.genome_file.name, colours.text)
        draw_text(painter, words.translated(0, half), under, colours.muted)
        painter.restore()

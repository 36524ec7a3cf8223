"""The portraits of the young of a cross."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractListModel, QEvent, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListView

from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.kit.ecosystem.genetics import FEMALE, MALE

from ...common.drag_data import DragData, start_drag
from ...common.widgets import tip
from ..context import PanelContext
from ..widgets import Index

PORTRAIT, CELL_WIDTH = 52, 68
MOST_SHOWN = 200
SIGNS = {FEMALE: " ♀", MALE: " ♂"}
Role = Qt.ItemDataRole


@dataclass(frozen=True)
class Young:
    genome: NamedGenome
    genotype: str
    phenotype: str
    sex: str
    detail: object  # for its portrait

    @property
    def caption(self) -> str:
        return self.genotype + SIGNS.get(self.sex, "")


class BroodList(QListView):
    """A row of young, any of which can be selected or dragged away."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__()
        self._context = context
        self._model = _Model(self._portrait)
        self.setModel(self._model)
        self.setAccessibleName("Young")
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setMovement(QListView.Movement.Static)
        self.setWrapping(False)
        self.setUniformItemSizes(True)
        self.setIconSize(QSize(PORTRAIT, PORTRAIT))
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragEnabled(True)
        self.show_young(())

    @property
    def young(self) -> Sequence[Young]:
        return self._model.young

    @property
    def selected(self) -> list[Young]:
        return [self.young[index.row()] for index in self.selectedIndexes()]

    def show_young(self, young: Sequence[Young]) -> None:
        metrics = self.fontMetrics()
        self.setFixedHeight(PORTRAIT + metrics.height() + 26)
        widths = [metrics.horizontalAdvance(each.caption) + 14 for each in young]
        self._model.replace(young, QSize(max([CELL_WIDTH, *widths]), self.height() - 16))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.show_young(self.young)

    def startDrag(self, actions: Qt.DropAction) -> None:
        young = self.young[self.currentIndex().row()]
        dragged = young.genome
        data = DragData(self._context.session.world.name, genome=dragged.genome, name=dragged.name)
        start_drag(self, data, self._portrait(young))

    def _portrait(self, young: Young) -> QPixmap | None:
        return self._context.portrait(young.genome.genome, PORTRAIT, young.detail)


class _Model(QAbstractListModel):
    """Holds the young, and makes each portrait when it is first seen."""

    def __init__(self, portrait: Callable[[Young], QPixmap | None]) -> None:
        super().__init__()
        self.young: Sequence[Young] = ()
        self._portrait, self._size = portrait, QSize()
        self._pictures: dict[int, QIcon] = {}

    def replace(self, young: Sequence[Young], size: QSize) -> None:
        self.beginResetModel()
        self.young, self._size, self._pictures = young, size, {}
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.young)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        young = self.young[index.row()]
        if role == Role.DecorationRole:
            if index.row() not in self._pictures:
                picture = self._portrait(young) or QPixmap()
                icon = self._pictures[index.row()] = QIcon(picture)
                icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint its coat
            return self._pictures[index.row()]
        answers: dict[int, object] = {
            Role.DisplayRole: young.caption,
            Role.ToolTipRole: tip(f"{young.genome.name}\n{young.phenotype}"),
            Role.SizeHintRole: self._size,
        }
        return answers.get(role)

"""A read-only table of text, in which one row can be selected."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
PADDING = 12
_ROOT = QModelIndex()
_TEXT_COLUMNS = ("setting", "pupil", "file", "error")


class TextTable(QTableView):
    def __init__(self, name: str, all_text: bool = False) -> None:
        super().__init__()
        self._model = _TableModel(self)
        self._model.all_text = all_text
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)

    @property
    def rows(self) -> list[list[str]]:
        """The header first."""
        return self._model.rows

    def show_rows(self, rows: list[list[str]]) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.resizeColumnsToContents()
        for column in range(len(rows[0])):
            self.setColumnWidth(column, self.columnWidth(column) + PADDING)
        self.verticalScrollBar().setValue(scrolled)


class _TableModel(QAbstractTableModel):
    rows: list[list[str]] = [[]]
    all_text = False

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows) - 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows[0])

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        return self._cell(index.row() + 1, index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        return self._cell(0, section, role) if orientation == Qt.Orientation.Horizontal else None

    def _cell(self, row: int, column: int, role: int) -> object:
        if role == Role.TextAlignmentRole:
            is_text = self.all_text or column == 0 or self.rows[0][column] in _TEXT_COLUMNS
            side = Qt.AlignmentFlag.AlignLeft if is_text else Qt.AlignmentFlag.AlignRight
            return side | Qt.AlignmentFlag.AlignVCenter
        return self.rows[row][column] if role == Role.DisplayRole else None

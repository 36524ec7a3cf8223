"""The Designer's page of text, with the list of words that can be written."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSplitter, QTreeWidgetItem

from sandbox.kit.genome import GenomeForm

from ...common import theme
from ...common.keys import with_local_keys
from ...common.widgets import column, holding, label
from ..widgets import line, on_return, table
from .genome_text import GenomeField

EMPTY = "Write a genome here, or drag an individual in. Ctrl+Space offers the words that fit."


class TextPage(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self.field = GenomeField()
        self.field.setPlaceholderText(with_local_keys(EMPTY))
        self.words = table("Words", "Word", "Meaning", stretch=1)
        self.words.setIndentation(12)
        self.words.setHeaderHidden(True)
        self._meaning = label(role="muted", wrap=True)
        self._meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        # The list must not shift under the pointer as this text changes.
        self._meaning.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 2)
        self.reference = holding(column(self.words, self._meaning, spacing=4))
        self.addWidget(self.field)
        self.addWidget(self.reference)
        self.words.setMouseTracking(True)
        self.words.itemEntered.connect(self._show_meaning)
        self.words.currentItemChanged.connect(self._show_meaning)
        self.words.itemDoubleClicked.connect(self._insert_word)
        on_return(self.words, lambda: self._insert_word(self.words.currentItem()))

    def show_form(self, form: GenomeForm) -> None:
        self.field.form = form
        self.words.clear()
        groups: dict[str, QTreeWidgetItem] = {}
        for word in form.words:
            if word.group not in groups:
                groups[word.group] = QTreeWidgetItem(self.words, [word.group])
                groups[word.group].setFirstColumnSpanned(True)
            item = line(word.text, word.meaning)
            item.setForeground(1, QColor(theme.current().muted))
            groups[word.group].addChild(item)
        self.words.setRootIsDecorated(True)
        if len(groups) == 1:
            self.words.expandAll()
        self.words.setVisible(bool(groups))
        self.setSizes([400, 240 if groups else 1])
        self._show_meaning(None)

    def _show_meaning(self, item: QTreeWidgetItem | None) -> None:
        meaning = item and item.text(1)
        syntax = self.field.form.syntax if self.field.form else ""
        self._meaning.setText(f"{meaning}\nDouble-click to write it." if meaning else syntax)

    def _insert_word(self, item: QTreeWidgetItem | None) -> None:
        if item and item.parent():
            self.field.insert_word(item.text(0))

"""A field for a genome's text, with completion and its first mistake marked."""

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QKeySequence,
    QStandardItem,
    QStandardItemModel,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit, QTextEdit

from sandbox import SandboxError
from sandbox.analysis.genomes.completion import Completions, blank_in, completions
from sandbox.errors import GenomeError
from sandbox.kit.genome import GenomeForm

from ...common import theme
from ...common.keys import COMPLETION, shortcuts
from ...common.widgets import tip

CHECK_MILLISECONDS = 150
MAX_COMPLETED_LENGTH = 120  # characters of a line
_POPUP_KEYS = (Qt.Key.Key_Enter, Qt.Key.Key_Return, Qt.Key.Key_Tab, Qt.Key.Key_Escape)


class GenomeField(QPlainTextEdit):
    checked = Signal()  # `genome` and `mistake` now match the text

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.form: GenomeForm | None = None
        self.genome: bytes | None = None
        self.mistake = ""
        self.offered = Completions(0, [])
        self.setAccessibleName("Genome")
        self.setFont(theme.fixed_font())
        self.setAcceptDrops(False)
        self._words = QStandardItemModel(self)
        self.completer = QCompleter(self._words, self, maxVisibleItems=9)
        self._popup = QListView()
        self._popup.setUniformItemSizes(True)
        self.completer.setPopup(self._popup)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated[QModelIndex].connect(self._complete)  # type: ignore[index]
        self._checking = QTimer(self, singleShot=True, interval=CHECK_MILLISECONDS)
        self._checking.timeout.connect(self.check)
        self.textChanged.connect(self._checking.start)

    def put(self, text: str, merge: bool = False) -> None:
        """Replace the text, so that Undo can restore it. `merge` adds this to the last change."""
        cursor = self.textCursor()
        (cursor.joinPreviousEditBlock if merge else cursor.beginEditBlock)()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.check()

    def insert_word(self, word: str) -> None:
        """Write a word at the cursor. Its blank is left selected, for the next word to fill."""
        cursor = self.textCursor()
        begin = cursor.selectionStart()
        joined = self.document().characterAt(begin - 1) not in " \u2029" and begin > 0
        gap = " " if joined and len(word) > 1 else ""
        cursor.insertText(gap + word)
        if blank := blank_in(gap + word):
            cursor.setPosition(begin + blank.start())
            cursor.setPosition(begin + blank.end(), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self.setFocus()

    def settle(self) -> None:
        """Run a pending check now."""
        if self._checking.isActive():
            self.check()

    def check(self) -> None:
        self._checking.stop()
        self.genome, self.mistake = None, ""
        self.mark(None)
        try:
            self.genome = self.form.parse(self.toPlainText()) if self.form else None
        except SandboxError as error:
            if self.toPlainText().strip():
                self.mistake = str(error)
                self.mark(error)
        self.checked.emit()

    def mark(self, error: SandboxError | None) -> None:
        """Mark the line that an error names, and no other."""
        self.setExtraSelections(self._marks(error.line) if isinstance(error, GenomeError) else [])

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Keep the focus here while completions are shown, so that Tab picks one."""
        return not self._popup.isVisible() and super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self._popup
        if QKeySequence(event.keyCombination()) in shortcuts(COMPLETION):
            self._show_completions(asked=True)
            return
        if popup.isVisible() and event.key() in _POPUP_KEYS:
            event.ignore()
            return
        super().keyPressEvent(event)
        if (event.text().isprintable() and event.text()) or (
            event.key() == Qt.Key.Key_Backspace and popup.isVisible()
        ):
            self._show_completions(asked=False)
        elif event.key() != Qt.Key.Key_Shift:
            popup.hide()

    def _show_completions(self, asked: bool) -> None:
        cursor, popup = self.textCursor(), self._popup
        typed = self._typed()
        usable = self.form is not None and len(typed) <= MAX_COMPLETED_LENGTH
        self.offered = completions(self.form, typed) if self.form and usable else Completions(0, [])
        if not self.offered.words or (self.offered.start == len(typed) and not asked):
            popup.hide()
            return
        self._words.clear()
        for word in self.offered.words:
            item = QStandardItem(word.text)
            item.setToolTip(tip(word.meaning))
            self._words.appendRow(item)
        cursor.setPosition(cursor.position() - (len(typed) - self.offered.start))
        place = self.cursorRect(cursor)
        popup.setFont(self.font())
        place.setWidth(popup.sizeHintForColumn(0) + 30)
        self.completer.complete(place)
        popup.setCurrentIndex(popup.model().index(0, 0))

    def _typed(self) -> str:
        cursor = self.textCursor()
        return cursor.block().text()[: cursor.positionInBlock()]

    def _complete(self, index: QModelIndex) -> None:
        cursor = self.textCursor()
        stem = len(self._typed()) - self.offered.start
        cursor.setPosition(cursor.position() - stem, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(index.data())
        self.setTextCursor(cursor)

    def _marks(self, line: int) -> list[QTextEdit.ExtraSelection]:
        """Tint the line, and underline its text."""
        bad, document = theme.current().bad, self.document()
        block = document.findBlockByNumber(min(line, document.blockCount()) - 1)
        tint, underline = QTextEdit.ExtraSelection(), QTextEdit.ExtraSelection()
        tint.cursor = QTextCursor(block)
        tint.format.setBackground(theme.faded(bad, 0.12))
        tint.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        text = QTextCursor(block)
        text.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        underline.cursor = text
        underline.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        underline.format.setUnderlineColor(QColor(bad))
        return [tint, underline]

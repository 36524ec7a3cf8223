"""Answer a question by building a tree: press two species or groups, and they are joined."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from sandbox.engine.lesson_specimens import MAX_SPECIMENS
from sandbox.lessons.cladograms import Forest, joined, read_forest, text_of, tips
from sandbox.util.wording import listed

from ..common.widgets import button, column, label, row

NO_SPECIMENS = "There are no specimens yet."


class TreeBuilder(QWidget):
    """Has a button for each part of the tree so far. Its answer is text, as in `(A, B), C`."""

    built = Signal(str)

    def __init__(self, answer: str) -> None:
        super().__init__()
        self._answer, self._is_final = answer, False
        self._letters: Sequence[str] = ()
        self._earlier: list[str] = []  # the answers before each join
        self.parts = [button("", self._join_pressed) for _ in range(MAX_SPECIMENS)]
        for each in self.parts:
            each.setCheckable(True)
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.undo, self.note = (
            button("Undo", self._undo, icon="undo"),
            label("", "muted", wrap=True),
        )
        self._row = row(*self.parts, spacing=4)
        self.setLayout(column(self._row, row(self.note, self.undo, stretch=0)))
        self._show()

    @property
    def controls(self) -> list[QPushButton]:
        return [*self.parts, self.undo]

    @property
    def forest(self) -> Forest:
        return read_forest(self._answer, self._letters)

    def offer(self, letters: Sequence[str]) -> None:
        if letters != self._letters:
            self._letters = letters
            self._show()

    def set_final(self, is_final: bool) -> None:
        if is_final != self._is_final:
            self._is_final = is_final
            self._show()

    def _join_pressed(self) -> None:
        pairs = zip(self.forest, self.parts, strict=False)
        if len(chosen := [part for part, each in pairs if each.isChecked()]) == 2:
            self._earlier.append(self._answer)
            self._give(text_of(*joined(self.forest, *chosen)))
        else:
            self._show_note(len(chosen))

    def _undo(self) -> None:
        """Take back the last join. Those from before this step opened are taken back together."""
        self._give(self._earlier.pop() if self._earlier else "")

    def _give(self, answer: str) -> None:
        self._answer = answer
        self.parts[0].setFocus()  # since the button that had the focus may be about to go
        self._show()
        self.built.emit(answer)

    def _show(self) -> None:
        forest = self.forest
        for at, each in enumerate(self.parts):
            each.setChecked(False)
            each.setVisible(at < len(forest))
            each.setEnabled(not self._is_final)
        for at, (part, each) in enumerate(zip(forest, self.parts, strict=False)):
            each.setText(text_of(part))
            each.setCheckable(len(forest) > 1)
            kind = "Species" if isinstance(part, str) else "The group of"
            each.setAccessibleName(f"{kind} {listed(tips(part))}")
            self._row.setStretch(at, 1 + len(tips(part)))
        self.undo.setVisible(len(forest) < len(self._letters) and not self._is_final)
        self._show_note(0)

    def _show_note(self, pressed: int) -> None:
        note = "Now press the one to join it to." if pressed else "Press two to join them."
        note = {0: NO_SPECIMENS, 1: "Your tree is complete."}.get(len(self.forest), note)
        self.note.setText("" if self._is_final else note)

"""Draw a small tree from left to right, with a letter and a portrait at each tip."""

from collections.abc import Mapping
from statistics import fmean

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from sandbox.lessons.cladograms import Distances, Forest, Tree, text_of, tips

from ..common import theme
from ..common.widgets import column, label, set_role, show_text

LEAST_ROW, MOST_PORTRAIT, LETTER_WIDTH, ROOT = 26, 48, 24, 14  # in px


class TreeCard(QFrame):
    """A tree under its title, with a line below it."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self.remark = label(role="heading", wrap=True), label(wrap=True)
        self.drawing = _Drawing()
        self.setLayout(column(self.title, self.drawing, self.remark, margin=10))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that a screen reader can say the tree
        self.setAccessibleName("Tree")
        set_role(self, "card")

    def show_tree(
        self,
        title: str,
        forest: Forest,
        portraits: Mapping[str, QPixmap],
        remark: str = "",
        ages: Distances | None = None,
    ) -> None:
        """With `ages`, each fork is placed by its time. Without, forks are evenly spaced."""
        self.title.setText(title)
        show_text(self.remark, remark)
        self.setAccessibleName(f"{title}: {text_of(*forest)}. {remark}")
        drawing = self.drawing
        drawing.forest, drawing.portraits, drawing.ages = forest, portraits, ages
        drawing.setMinimumHeight(LEAST_ROW * len(portraits))
        drawing.update()


class _Drawing(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.forest: Forest = ()
        self.portraits: Mapping[str, QPixmap] = {}
        self.ages: Distances | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def paintEvent(self, event: QPaintEvent) -> None:
        letters = [letter for part in self.forest for letter in tips(part)]
        if not letters:
            return
        height = self.height() / len(letters)
        side, colours = min(height, MOST_PORTRAIT), theme.current()
        right = min(self.width(), 2 * self.height()) - side - LETTER_WIDTH
        oldest = max(map(self._age, self.forest)) if len(self.forest) == 1 else len(letters) - 1

        def draw(tree: Tree, from_x: float | None = None) -> float:
            """Draw a branch from `from_x` to its tips, and return its height on the page."""
            x = right - (right - ROOT) * self._age(tree) / max(oldest, 1)
            if isinstance(tree, str):
                y = (letters.index(tree) + 0.5) * height
            else:
                ends = [draw(each, x) for each in tree]
                painter.drawLine(QPointF(x, ends[0]), QPointF(x, ends[1]))
                y = fmean(ends)
            painter.drawLine(QPointF(x - ROOT + 1 if from_x is None else from_x, y), QPointF(x, y))
            return y

        with QPainter(self) as painter:
            hint = QPainter.RenderHint
            painter.setRenderHints(hint.Antialiasing | hint.SmoothPixmapTransform)
            ink = QColor(colours.accent if self.ages else colours.muted)
            painter.setPen(QPen(ink, 2.5, c=Qt.PenCapStyle.RoundCap))
            for part in self.forest:
                draw(part)
            font = self.font()
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor(colours.text))
            for at, letter in enumerate(letters):
                area = QRectF(right, at * height, LETTER_WIDTH, height)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, letter)
                square = QRectF(area.right(), area.center().y() - side / 2, side, side)
                portrait = self.portraits[letter]
                painter.drawPixmap(square, portrait, QRectF(portrait.rect()))

    def _age(self, tree: Tree) -> float:
        if isinstance(tree, str):
            return 0
        if self.ages:
            return self.ages[tips(tree[0])[0], tips(tree[1])[0]]
        return 1 + max(map(self._age, tree))

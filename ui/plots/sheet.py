"""A list of entries on a white page, for a picture of a view that is words and portraits."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGridLayout, QWidget

from ..common.widgets import holding, label
from .figure import PAGE_STYLE, WIDTH


class SheetRow(NamedTuple):
    heading: str
    text: str
    picture: QPixmap | None = None


def sheet(title: str, rows: Sequence[SheetRow]) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(18, 14, 18, 14)
    grid.setHorizontalSpacing(14)
    grid.setColumnStretch(2, 1)
    top = label(title, wrap=True)
    top.setStyleSheet("font-size: 15px; font-weight: 600")
    grid.addWidget(top, 0, 0, 1, 3)
    for place, each in enumerate(rows, 1):
        if each.picture:
            portrait = label()
            portrait.setPixmap(each.picture)
            grid.addWidget(portrait, place, 0)
        grid.addWidget(label(each.heading, "muted"), place, 1, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(label(each.text, wrap=True), place, 2)
    page = holding(grid)
    page.setStyleSheet(PAGE_STYLE)
    page.ensurePolished()
    page.resize(WIDTH, page.heightForWidth(WIDTH))
    grid.activate()
    return page

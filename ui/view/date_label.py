"""The step and the date, at the end of the toolbar."""

import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from ..common.widgets import set_role

BETWEEN = " · "


class DateLabel(QLabel):
    """Takes the room that the buttons leave, and drops its last parts if that is too little.

    A label that asked for its whole width would be moved out of sight, into the toolbar's overflow.
    """

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._date = ""
        set_role(self, "title")
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def show_date(self, date: str) -> None:
        self._date = shown = date
        while BETWEEN in shown and self.fontMetrics().horizontalAdvance(shown) > self.width():
            shown = shown.rpartition(BETWEEN)[0]
        self.setText(shown)

    @property
    def wanted_width(self) -> int:
        """The width of the step and the year, whatever their digits are."""
        step_and_year = BETWEEN.join(self._date.split(BETWEEN)[:2])
        return self.fontMetrics().horizontalAdvance(re.sub(r"\d", "0", step_and_year))

    def sizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_date(self._date)

"""A few lines of text whose height stays the same, so that the worlds under them hold still."""

import html

from PySide6.QtWidgets import QFrame, QSizePolicy, QTextBrowser

from ...common import theme


class TextBox(QTextBrowser):
    """Takes the room that it is given, and scrolls if its text needs more."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QTextEdit { border: none; background: transparent }")
        self.document().setDocumentMargin(0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._html = ""

    def tell(self, *lines: str, faint: str = "") -> None:
        """Show some lines of plain text, and then a less important one."""
        muted = f"<span style='color: {theme.current().muted}'>{html.escape(faint)}</span>"
        text = "<br>".join([*map(html.escape, lines), *[muted] * bool(faint)])
        if text != self._html:
            self._html, bar = text, self.verticalScrollBar()
            place = bar.value()
            self.setHtml(text)
            bar.setValue(place)

"""The key to the default scene: a picture of each kind, and of the layer's colours."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPixmap, QTextDocument

from sandbox.kit.simple_view import Layer, SimpleView
from sandbox.reference import plain, table

from ..common import sprites
from ..panels.widgets import sentence
from ..view.kind_sprite import sprite_of


def key_text(view: SimpleView) -> str:
    """Write the key as Markdown. `add_key_pictures` supplies its images."""
    meanings = [kind.name for kind in view.kinds]
    meanings += [f"{view.layer.name}, from none to full"] if view.layer else []
    rows = [(f"![picture](key:{row})", plain(sentence(text))) for row, text in enumerate(meanings)]
    return f"## Key\n\n{table(('Picture', 'Meaning'), rows)}\n\n" if rows else ""


def add_key_pictures(document: QTextDocument, view: SimpleView, side: int, ratio: float) -> None:
    pictures = [sprites.portrait(sprite_of(kind), side, ratio) for kind in view.kinds]
    pictures += [_colour_bar(view.layer, side)] if view.layer else []
    for row, picture in enumerate(pictures):
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"key:{row}"), picture)


def _colour_bar(layer: Layer, side: int) -> QPixmap:
    bar = QPixmap(3 * side, side // 2)
    gradient = QLinearGradient(0, 0, bar.width(), 0)
    for index, colour in enumerate(layer.colours):
        gradient.setColorAt(index / (len(layer.colours) - 1), QColor(colour).rgb())
    with QPainter(bar) as painter:
        painter.fillRect(bar.rect(), gradient)
    return bar

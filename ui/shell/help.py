"""The Help window: the open world's tour and reference, and a guide to the window."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import (
    QAction,
    QColor,
    QKeySequence,
    QLinearGradient,
    QPainter,
    QPixmap,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QTabWidget, QTextBrowser

from sandbox.catalog import LISTINGS, InstalledWorld, app_version
from sandbox.engine.origin import Briefing
from sandbox.kit.simple_view import Layer, SimpleView
from sandbox.reference import metric_table, parameter_tables, plain, table, word_tables
from sandbox.util.files import resource

from ..common import sprites, theme
from ..common.keys import with_local_keys
from ..common.sprites import sprite_of
from ..common.widgets import action
from ..panels.widgets import sentence
from ..session.session import Session

SPRITE_SIDE = 36
WORLD, GUIDE, ABOUT = "This world", "The window", "About"


class Help(QObject):
    def __init__(
        self, window: QMainWindow, session: Session, show_hints: Callable[[], None]
    ) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.pages = QTabWidget(window, documentMode=True)
        self.pages.setWindowFlag(Qt.WindowType.Window)
        self.pages.setWindowTitle("Demiurge Help")
        self.pages.resize(680, 620)
        self.pages.addAction(action(self, "Close", self.pages.close, key="Esc"))
        self.commands = [
            action(self, "&Guide to This World", lambda: self.show(WORLD), key="F1"),
            action(self, "&Parameters, Metrics and Words", lambda: self.show("Parameters")),
            action(self, "The &Window and Its Keys", lambda: self.show(GUIDE)),
            action(self, "Show the &Hints Again", show_hints),
            action(self, "&About Demiurge", lambda: self.show(ABOUT)),
        ]
        self.pages.currentChanged.connect(self._focus_page)

    def show(self, title: str) -> None:
        self.pages.show()
        self.refill()
        titles = [self.pages.tabText(index) for index in range(self.pages.count())]
        self.pages.setCurrentIndex(titles.index(title) if title in titles else 0)
        self._focus_page()
        self.pages.raise_()
        self.pages.activateWindow()

    def _focus_page(self) -> None:
        if page := self.pages.currentWidget():
            page.setFocus()

    def refill(self) -> None:
        if self.pages.isVisible():
            while page := self.pages.widget(0):
                self.pages.removeTab(0)
                page.deleteLater()
            for title, text in self._texts().items():
                self.pages.addTab(_page(title, text, self._simple_view()), title)

    def _simple_view(self) -> SimpleView | None:
        view = self._session.frame.view if self._session.is_open else None
        return view if isinstance(view, SimpleView) else None

    def _texts(self) -> dict[str, str]:
        session, texts = self._session, {}
        if session.is_open:
            guide = _guide(LISTINGS[session.world.name], self._simple_view())
            texts[WORLD] = _scenario(session.origin.briefing) + guide
            texts["Parameters"] = parameter_tables(session.world)
            texts["Metrics"] = metric_table(session.world)
            texts["Genome"] = word_tables(session.world)
        keys = [
            (
                plain(each.iconText()),
                plain(each.shortcut().toString(QKeySequence.SequenceFormat.NativeText)),
            )
            for each in dict.fromkeys(_actions(self._window.menuBar().actions()))
            if each.isVisible() and not each.shortcut().isEmpty()
        ]
        texts[GUIDE] = f"{_help_text('window')}\n## Keys\n\n{table(('Action', 'Key'), keys)}"
        texts[ABOUT] = f"# Demiurge {app_version()}\n\n{_help_text('about')}"
        return texts


def _scenario(briefing: Briefing) -> str:
    """The open scenario's own text, to go before the guide, which is about the plain world.

    A lesson's is left out, since its panel has it, and the tour would pass for its steps.
    """
    if briefing.handout:
        return "*This page is about the world with its default settings, not the open lesson.*\n\n"
    if not (briefing.title or briefing.text):
        return ""
    paragraphs = briefing.text.split("\n\n")
    title = f"# This scenario: {plain(briefing.title)}" if briefing.title else "# This scenario"
    note = "*The rest of this page is about the world with its default settings.*"
    return "\n\n".join([title, *map(plain, paragraphs), note, ""])


def _guide(world: InstalledWorld, view: SimpleView | None) -> str:
    try:
        text = with_local_keys(world.help.read_text(encoding="utf-8-sig", errors="replace"))
    except OSError:
        text = f"# {plain(world.title)}\n\n{plain(world.blurb)}"
    text += f"\n\n{_key_text(view)}" if view else ""
    return f"{text}\n\nFrom the plug-in {plain(world.plugin)}." if world.plugin else text


def _help_text(name: str) -> str:
    return with_local_keys(resource("help", f"{name}.md").read_text(encoding="utf-8"))


def _actions(actions: list[QAction]) -> Iterator[QAction]:
    for each in actions:
        menu = QMenu.menuInAction(each)
        yield from _actions(menu.actions()) if menu else (each,)


class _Page(QTextBrowser):
    """A help page. It draws an image called `sprite:SHEET/POSE`, and `?3` enlarges its middle."""

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if (url := QUrl(name)).scheme() != "sprite":
            return None
        sheet, _, pose = url.path().rpartition("/")
        zoom, ratio = float(url.query() or 1), self.devicePixelRatioF()
        whole = sprites.portrait(sprites.Sprite(sheet, pose), round(SPRITE_SIDE * zoom), ratio)
        side = round(SPRITE_SIDE * ratio)
        margin = (whole.width() - side) // 2
        return whole.copy(margin, margin, side, side)


def _page(title: str, text: str, view: SimpleView | None) -> QTextBrowser:
    page = _Page(openLinks=False)
    page.setAccessibleName(title)
    document = page.document()
    document.setMarkdown(text)
    if view and title == WORLD:
        _add_key_pictures(document, view, SPRITE_SIDE, page.devicePixelRatioF())
    document.setDocumentMargin(18)
    block = document.begin()
    while block.isValid():
        if block.blockFormat().headingLevel():
            spaced = block.blockFormat()
            spaced.setTopMargin(14 if block.position() else 0)
            spaced.setBottomMargin(6)
            QTextCursor(block).setBlockFormat(spaced)
        block = block.next()
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            style = frame.format()
            style.setBorderCollapse(True)
            style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            style.setBorderBrush(QColor(theme.current().line))
            style.setCellPadding(5)
            style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
            frame.setFormat(style)
    page.moveCursor(QTextCursor.MoveOperation.Start)
    return page


def _key_text(view: SimpleView) -> str:
    """Write the default scene's key as Markdown. `_add_key_pictures` supplies its images."""
    meanings = [kind.name for kind in view.kinds]
    meanings += [f"{view.layer.name}, from none to full"] if view.layer else []
    rows = [(f"![picture](key:{row})", plain(sentence(text))) for row, text in enumerate(meanings)]
    return f"## Key\n\n{table(('Picture', 'Meaning'), rows)}\n\n" if rows else ""


def _add_key_pictures(document: QTextDocument, view: SimpleView, side: int, ratio: float) -> None:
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

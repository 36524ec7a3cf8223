"""The base class for drawing a world. `ui/worlds/<name>/scene.py` holds its `SCENE`.

A scene draws frames and turns gestures into edits. It holds no state of the simulation.
"""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QColor, QImage, QPixmap
from PySide6.QtWidgets import QGraphicsScene, QPlainTextEdit, QWidget

from sandbox.catalog import LISTINGS
from sandbox.kit.edits import Release
from sandbox.kit.report import Event, Inspection
from sandbox.kit.simple_view import SimpleView
from sandbox.kit.world import AnyWorld

from ..common import theme
from ..common.drag_data import DragData
from ..common.widgets import column
from ..session.frame import Frame
from ..session.session import Session
from ..session.speed import Speed
from ..session.window_state import Saved


@dataclass(frozen=True)
class Clip:
    """One part of an animation. `draw` is called with its progress from 0 to 1, last with 1."""

    stage: str  # one of the scene's `stages`, or "" outside a step
    caption: str  # a sentence on what is happening
    seconds: float
    draw: Callable[[float], object] = lambda share: None


# Code between two clips runs when the first ends. If it is cut short, the generator is closed.
Animation = Generator[Clip, None, None]


class Drag:
    """One drag with the left button. The run waits until it ends."""

    def move(self, at: QPointF) -> None:
        pass

    def release(self, at: QPointF) -> None:
        pass

    def cancel(self) -> None:
        """Escape was pressed: remove any preview, and make no edit."""


@dataclass(frozen=True)
class Draggable:
    """An object under the pointer. A click selects it; a drag takes it to a dock or to `drop`."""

    id: int
    picture: Callable[[], QPixmap | None] = lambda: None


@dataclass(frozen=True)
class Tool:
    """A toolbar mode. While it is chosen, its `press` takes the place of the scene's."""

    title: str
    icon: str  # as `theme.icon` names it
    help: str
    press: Callable[[QPointF, Qt.KeyboardModifier], Drag | Draggable | None]
    key: str = ""  # a letter; the window keeps V, F, N and S
    in_toolbar: bool = True  # or else the world's palette has its button


COLOUR_BY, MAP = "Colour by", "Map"


@dataclass(frozen=True)
class Choice:
    """A menu of the toolbar. `choose` is given an option's name, or "" for the first option."""

    options: Mapping[str, str]  # the help of each, by name
    choose: Callable[[str], object]
    titles: Mapping[str, str] = field(default_factory=dict)  # where they differ from the names


@dataclass(frozen=True)
class KeyEntry:
    """A line of the key under an exported picture."""

    pictures: tuple[QImage, ...]
    name: str
    alive: int | None = None  # in the picture


@dataclass(frozen=True)
class Shade:
    """A range of steps to tint behind the plots."""

    first: float
    last: float
    colour: QColor


class GenomeView(QWidget):
    """The Inspector's picture of one genome, updated several times a second.

    The Inspector is about 290 px wide, and scrolls up and down.
    """

    def show_inspection(self, inspection: Inspection) -> None:
        raise NotImplementedError


class GenomeText(GenomeView):
    def __init__(self) -> None:
        super().__init__()
        self._text = QPlainTextEdit(readOnly=True)
        self._text.setFont(theme.fixed_font())
        self._text.setAccessibleName("Genome")
        self.setLayout(column(self._text))

    def show_inspection(self, inspection: Inspection) -> None:
        if self._text.toPlainText() != (inspection.genome or ""):
            self._text.setPlainText(inspection.genome or "")


class WorldScene(QGraphicsScene):
    """Draws one world, and supplies its tools, commands and panels.

    One is created for each run and on a change of theme. `session.frame` is set by then.
    Connect the session's signals to methods of the scene, not lambdas, so that they end with it.
    """

    # True for a large field, which opens on `home` and has a minimap. A board stays fitted to the
    # canvas, which is about 1050 × 540 px on a laptop, though it can be zoomed too.
    is_field: ClassVar[bool] = False
    paint_seconds = 0.0  # that the window took to paint it last
    # The names of the stages that `animate_step` shows. Empty if steps are not animated.
    stages: ClassVar[tuple[str, ...]] = ()
    introduction: ClassVar[str] = ""  # shown above the world, unless a scenario has its own text
    opening_speed: ClassVar[Speed] = Speed(5)  # with a tempo only if there are `stages`

    animation_requested = Signal(object)  # Clips to play now, with the run paused
    world_requested = Signal(str)  # a SOURCE to open in place of this run
    palette_requested = Signal()
    choosing_tool = Signal(str)  # a tool's title to switch to, or "" for the pointer
    tool_changed = Signal(str)  # the same, sent by the window once the tool is in use
    choosing_colours = Signal(str)  # an option of COLOUR_BY for the window to choose

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.guides: dict[str, float] = {}  # horizontal lines on the first plot, by title
        self.colour_ranges: dict[str, tuple[int, int]] = {}  # that a lesson gives, by gene
        self.setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.setBackgroundBrush(QColor(theme.current().stage))

    # Drawing

    @staticmethod
    def compile_kernels() -> None:
        """Call each kernel that drawing needs, and keep nothing that they write.

        It is called off the window's thread, before a run opens.
        """

    def update(self, *area: Any) -> None:
        """Have an area painted again, or with no area, all of the scene."""
        super().update(*area)
        # Qt only notes that a view is due a whole repaint, and forgets it if any part of the view
        # is painted first, such as that under the minimap. A paused world would then stay stale.
        for view in () if area else self.views():
            view.viewport().update()

    def show_frame(self, frame: Frame) -> None:
        """Draw this moment, whatever was drawn before, and keep `sceneRect` up to date.

        It is not called while clips play, and is called when they end or are cut short. The
        picture must be complete without `animate`, unless `session.playing`.
        """
        raise NotImplementedError

    def animate(self, seconds: float) -> None:
        """Advance decorative motion by `seconds` of real time. Also called while paused."""

    def animate_step(self, preview: Any) -> Animation:
        """Animate the world's `preview_step`. The real step is taken when the clips end."""
        yield from ()

    def demonstrate(self, genome: str) -> Animation | None:
        """Play one genome on the board, at tempo 1; None if this world has no board."""
        return None

    def announce(self, event: Event) -> None:
        """React to an event that has paused the run. The window already shows its text."""

    def look(self, visible: QRectF, scale: float, ratio: float) -> None:
        """Called when the visible area, the zoom or the device pixel ratio changes."""

    def home(self) -> QRectF:
        """The part of the scene to show first."""
        return self.sceneRect()

    def minimap(self, size: QSize) -> QImage | None:
        """Draw the whole of `sceneRect` in `size` device pixels."""
        return None

    def position_of(self, id: int) -> QPointF | None:
        """Where an object is drawn, for the view to follow."""
        return None

    # The mouse

    def press(self, at: QPointF, modifiers: Qt.KeyboardModifier) -> Drag | Draggable | None:
        """What the pointer tool grabs at this place. With None, a drag pans the view."""
        return None

    def hover(self, at: QPointF | None) -> str:
        """The pointer has moved to `at`, or has left. Return a tooltip's plain text, or ""."""
        return ""

    def drop(self, drag_data: DragData, at: QPointF) -> None:
        """Handle a drop from this canvas, the palette, the library or a file."""
        if drag_data.genome is not None:
            self.session.edit(Release(drag_data.genome), then=self.select_first)

    def take_file(self, path: Path) -> bool:
        """Try to use a dropped file. If this returns False, it is opened as a world or genome."""
        return False

    def select_first(self, ids: list[int]) -> None:
        if ids:
            self.session.selection.select(ids[0])

    # The rest of the window. Each is called once.

    def tools(self) -> list[Tool]:
        return []

    def commands(self) -> list[QAction]:
        """The actions for the World menu."""
        return []

    def buttons(self) -> list[QAction]:
        """Those of `commands` that the toolbar shows too, with their text."""
        return []

    def overlays(self) -> list[QAction]:
        """Checkable actions, which the toolbar's Map button lists under the maps."""
        return []

    def choices(self) -> dict[str, Choice]:
        """What creatures can be coloured by, under COLOUR_BY, and the land, under MAP."""
        return {}

    def panel(self) -> QWidget | None:
        """The Palette dock's content, about 220 px wide."""
        return None

    def saved(self) -> list[Saved]:
        """Values to save that are not part of the run, such as a board built by hand."""
        return []

    def genome_view(self) -> GenomeView:
        return GenomeText()

    # Asked as needed

    def portrait(self, genome: str | None, detail: Any, side: int, ratio: float) -> QPixmap | None:
        """A square picture of an inspected object, or of a genome alone if `detail` is None."""
        return None

    def key(self, side: int) -> list[KeyEntry]:
        """Explain what is in the area last given to `look`, with pictures of up to `side` px."""
        return []

    def headline(self, frame: Frame) -> str:
        """A word or two to follow the step in the toolbar, such as the season."""
        return ""

    def status(self, frame: Frame) -> str:
        """A few words for the status bar, such as the population."""
        return ""

    def shades(self, first: float, last: float) -> list[Shade]:
        """What to tint behind a plot of those steps. Return none if there would be too many."""
        return []


def _scene_class(world: AnyWorld, frame: Frame) -> type[WorldScene]:
    """Find the world's scene class. A plug-in gets the default one."""
    has_own = not LISTINGS[world.name].plugin and not isinstance(frame.view, SimpleView)
    module = import_module(f"..worlds.{world.name if has_own else 'default'}.scene", __package__)
    found: type[WorldScene] = module.SCENE
    return found


def compile_scene(world: AnyWorld, frame: Frame) -> None:
    _scene_class(world, frame).compile_kernels()


def scene_for(session: Session) -> WorldScene:
    """The open world's scene, showing its current frame."""
    scene = _scene_class(session.world, session.frame)(session)
    scene.show_frame(session.frame)
    return scene

"""The preview of a maze that is read from a picture."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from sandbox.errors import SandboxError
from sandbox.util.file_choices import with_choices
from sandbox.util.pictures import WHITE
from sandbox.util.text import counted
from sandbox.worlds.maze.grid import NO_ROUTE, Maze, flood
from sandbox.worlds.maze.layouts.ends import with_joined_ends
from sandbox.worlds.maze.layouts.picture import Reading, read_drawing

from ...view.file_preview import PANE, Controls, Outcome, Preview, thumbnail
from . import colour_scheme, symbols
from .ground import NEAR, draw_near, image_of, whole

TITLE = "Open a Picture of a Maze"
LEAST_MARK = 30  # pixels


class MazePreview(Preview[Path]):
    """Shows the maze that a picture makes. Its result is the path, with how to read it."""

    title, accept, result_title = TITLE, "Open the Maze", "The maze"
    level_title, level_help = "Threshold", "The shade between the walls and the passages"
    invert_help = "The walls are light, and the passages dark"
    levels = range(WHITE + 1)

    def __init__(self, path: Path) -> None:
        self.path, self._drawing, self.original = path, read_drawing(path), thumbnail(path)
        certain = None
        with suppress(SandboxError):  # another threshold may yet find a grid
            certain = self._drawing.certain_reading()
        walls, threshold = certain or self._drawing.usual_reading("dark")
        self.first = Controls(threshold, invert=walls == "light")
        self.advice = (
            "Move the threshold if walls are missing. Green marks the start, and red the target."
            if certain
            else "Either shade could be the walls. Tick Invert if they are the light one."
        )

    def usual_level(self, controls: Controls) -> int:
        return self._drawing.usual_reading(_reading(controls).walls).threshold

    def outcome(self, controls: Controls) -> Outcome[Path]:
        reading = _reading(controls)
        maze = with_joined_ends(self._drawing.plan(reading))
        steps = int(flood(maze)[maze.target])
        route = (
            "No route joins its ends"
            if steps == NO_ROUTE
            else f"Its shortest route has {counted(steps, 'step')}"
        )
        summary = f"A maze of {maze.columns:,} × {maze.rows:,} cells. {route}."
        return Outcome(_drawn(maze), summary, with_choices(self.path, reading._asdict()))


def _reading(controls: Controls) -> Reading:
    return Reading("light" if controls.invert else "dark", controls.level)


def _drawn(maze: Maze) -> QImage:
    """The maze with its ends, at twice a pane's size so that it is sharp on any screen."""
    cell = max(min(2 * PANE.width() // maze.columns, 2 * PANE.height() // maze.rows), 1)
    size = QSize(maze.columns, maze.rows) * cell
    image = image_of(maze.grid).scaled(size, mode=Qt.TransformationMode.FastTransformation)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(cell, cell)
        if cell >= 2 * NEAR:
            painter.fillRect(whole(maze), QColor(colour_scheme.current().floor))
            draw_near(painter, maze.grid)
        for end, symbol in ((maze.start, symbols.start), (maze.target, symbols.target)):
            symbols.put(painter, maze.point(end), symbol, max(LEAST_MARK / cell, 1))
    return image


PREVIEW = MazePreview

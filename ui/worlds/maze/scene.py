"""The Maze scene: the maze, with its ranked population beside or below it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from sandbox import SandboxError
from sandbox.kit.edits import Edit, SetParams
from sandbox.util import pictures
from sandbox.util.elevation import is_elevation
from sandbox.util.files import write
from sandbox.worlds.maze.edits import (
    ClearDeadEnds,
    MoveStart,
    MoveTarget,
    NewMaze,
    NewPopulation,
    Tile,
)
from sandbox.worlds.maze.genome import FORM
from sandbox.worlds.maze.grid import BOMB, DEAD_END, FREE, Maze
from sandbox.worlds.maze.layouts.plain import write_maze
from sandbox.worlds.maze.preview import StepPreview
from sandbox.worlds.maze.view import MazeView, trace
from sandbox.worlds.maze.walking import PLACED_BOMBS

from ...common import theme
from ...common.dialogs import choose_open, choose_save
from ...common.keys import with_local_keys
from ...common.widgets import action
from ...session.frame import Frame
from ...session.session import Session
from ...session.speed import FULL, Speed
from ...view.board.cards import HEADING, Card, Ranking
from ...view.file_preview import preview_file
from ...view.painting import square_picture
from ...view.scene import Animation, Drag, Draggable, GenomeView, Tool, WorldScene
from .animation import STAGES, GenerationAnimation, drawn, play_walk
from .board import Board, heat_image
from .drags import MoveDrag, PaintDrag
from .file_preview import TITLE
from .genome_view import StepsView
from .ground import Ground
from .panel import panel
from .population import BOLD, RANKED, PopulationWalks, draw_thumbnail

WIDTH, HEIGHT, PADDING = 830, 430, 12
BESIDE = (450, HEIGHT - 2 * PADDING - HEADING)  # room for the maze, with the ranking beside it
ABOVE = (WIDTH - 2 * PADDING, 226)  # or below it
TITLE_WIDTH = 300
SMALLEST_EDITABLE = 3  # pixels a cell; below it a plain drag pans
QUICKEST_DRAWN = 5  # generations a second up to which the best walks are animated
REDRAW_SECONDS = 0.1  # the least time between redraws while the run is fast
FULL_SPEED_REDRAW_SECONDS = 0.25  # drawing takes time from the run
MOST_HIGHLIGHTED = 20

Modifiers = Qt.KeyboardModifier


class MazeScene(WorldScene):
    stages = STAGES
    opening_speed = Speed(tempo=1)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._view: MazeView = session.frame.view
        maze = self._view.maze
        self._population = PopulationWalks(maze, self._view.population)
        self.ground, self.board = Ground(maze), Board(maze)
        self.ranking = Ranking(session, QRectF(), self._paint_card)
        for item in (self.ground, self.board, self.ranking):
            self.addItem(item)
        self.title = self.addSimpleText("", theme.font(13, bold=True))
        self.title.setPos(PADDING - 3, PADDING - 4)
        self.setSceneRect(0, 0, WIDTH, HEIGHT)
        self._lay_out(maze)
        self._zoom = 1.0
        self._waiting: MazeView | None = None  # a frame that came too soon after the last
        self._since_drawn = 0.0
        self._reveal = 1.0  # how much of the best three has been drawn
        self._animating = False
        self._make_actions()
        self._offer_to_go_on(session.frame)
        session.selection.changed.connect(self._redraw)
        session.selection.highlight_changed.connect(self._redraw)

    # Drawing

    def show_frame(self, frame: Frame) -> None:
        self._offer_to_go_on(frame)
        rate, self._animating = self.session.pace.rate, False
        if rate * REDRAW_SECONDS > 1 and not self._redraw_due:
            self._waiting = frame.view
            return
        if not 0 < rate <= QUICKEST_DRAWN:
            self._reveal = 1
        elif frame.step != self._view.step:
            self._reveal = 0
        self._show(frame.view)

    def animate(self, seconds: float) -> None:
        self._since_drawn += seconds
        if self._waiting and self._redraw_due:
            self._show(self._waiting)
        if self._reveal < 1:
            self._reveal = min(self._reveal + seconds * 1.5 * max(self.session.pace.rate, 1), 1)
            self._redraw()

    def animate_step(self, preview: StepPreview) -> Animation:
        return self._as_animation(GenerationAnimation(preview, self.board, self.ranking).clips())

    def demonstrate(self, genome: str) -> Animation:
        return self._as_animation(play_walk(self.board, trace(self._view.maze, FORM.parse(genome))))

    def look(self, visible: QRectF, scale: float, ratio: float) -> None:
        self._zoom = scale

    def position_of(self, id: int) -> QPointF | None:
        slot = self._population.walkers.slot(id)
        return None if slot is None else self.board.centre_of(self._population.walk(slot).end)

    @property
    def _redraw_due(self) -> bool:
        full = self.session.pace == FULL
        return self._since_drawn >= (FULL_SPEED_REDRAW_SECONDS if full else REDRAW_SECONDS)

    def _as_animation(self, clips: Animation) -> Animation:
        if self._waiting:
            self._show(self._waiting)
        self._animating = True
        yield from clips

    def _show(self, view: MazeView) -> None:
        maze, old = view.maze, self._view.maze
        self._view, self._waiting, self._since_drawn = view, None, 0
        self._population, self.board.maze = PopulationWalks(maze, view.population), maze
        self.ground.show_maze(maze)
        if (maze.columns, maze.rows) != (old.columns, old.rows):
            self._lay_out(maze)
        colours, shortest = theme.current(), view.shortest
        route = "no route to the target" if shortest is None else f"shortest route {shortest:,}"
        self.title.setText(f"{maze.columns:,} × {maze.rows:,} · {route}")
        self.title.setBrush(QColor(colours.bad if shortest is None else colours.muted))
        self.ranking.show_cards(self._population.ranked_cards(), RANKED, view.params.population)
        self._redraw()

    def _redraw(self) -> None:
        view, population, board = self._view, self._population, self.board
        board.route = view.maze.points(view.route) if self.show_route.isChecked() else None
        board.heat = heat_image(view.heat) if self.show_heat.isChecked() else None
        colours, selection, ids = theme.current(), self.session.selection, population.ids
        slots = [slot for slot, id in enumerate(ids) if id in selection.highlighted]
        board.picked = [population.stroke(slot, colours.warn) for slot in slots[:MOST_HIGHLIGHTED]]
        if selection.id in ids:
            chosen = population.stroke(ids.index(selection.id), colours.accent, "•")
            board.picked.append(replace(chosen, width=1.5 * BOLD))
        if not self._animating:
            picture = population.picture(everyone=self.show_walks.isChecked())
            board.picture = replace(picture, strokes=drawn(picture.strokes, self._reveal))
        board.update()

    def _lay_out(self, maze: Maze) -> None:
        beside, above = (min(w / maze.columns, h / maze.rows) for w, h in (BESIDE, ABOVE))
        scale = max(beside, above)
        area = QRectF(PADDING, PADDING + HEADING, maze.columns * scale, maze.rows * scale)
        for layer in (self.ground, self.board):
            layer.fit(maze, area)
        corner = QPointF(max(area.right(), TITLE_WIDTH) + 1.5 * PADDING, PADDING - 4)
        if above > beside:
            corner = QPointF(PADDING - 3, area.bottom() + PADDING - 2)
        self.ranking.area = QRectF(corner, QPointF(WIDTH - 6, HEIGHT - 4))
        self.ranking.aspect = min(max(maze.columns / maze.rows, 1), 2.2)

    def _paint_card(self, painter: QPainter, area: QRectF, card: Card) -> None:
        population, slot = card.subject
        draw_thumbnail(painter, area, self.ground, population.walk(slot))

    # The mouse

    def press(self, at: QPointF, modifiers: Modifiers) -> Drag | Draggable | None:
        point, maze = self.board.point_at(at), self._view.maze
        if point is None:
            return self._draggable(at)
        if modifiers & Modifiers.ControlModifier:
            return MoveDrag(self.session, self.board, MoveTarget, point)
        if modifiers & Modifiers.ShiftModifier:
            return self._toggle(at, "bomb")
        if self.board.scale() * self._zoom < SMALLEST_EDITABLE:
            return None
        if (cell := maze.cell(*point)) in (maze.start, maze.target):
            return self._move(at, MoveStart if cell == maze.start else MoveTarget)
        return self._toggle(at, "wall")

    def hover(self, at: QPointF | None) -> str:
        point = None if at is None else self.board.point_at(at)
        if point != self.board.hovered:
            self.board.hovered = point
            self.board.update()
        if at is not None and (card := self.ranking.card_at(at)):
            population, slot = card.subject
            return f"Walk {card.id}\n{population.walk(slot).outcome}"
        if point and self.board.maze.tiles[self.board.maze.cell(*point)] == DEAD_END:
            return f"The best walk was stuck at {point}, so a bomb was placed here."
        return ""

    def _draggable(self, at: QPointF) -> Draggable | None:
        """The card under the pointer. If it is only in the animation, finish that generation."""
        draggable, step = self.ranking.draggable_at(at), self._view.step

        def finish(now: int) -> None:
            if now == step:
                self.session.step()

        if draggable and draggable.id not in self._population.ids:
            self.session.ask(lambda timeline: timeline.step, finish)
        return draggable

    def _toggle(self, at: QPointF, tile: Tile) -> Drag | Draggable | None:
        """Paint `tile`, or clear cells if the drag starts on such a tile."""
        point, maze = self.board.point_at(at), self._view.maze
        if point is None:
            return self._draggable(at)
        there = maze.tiles[maze.cell(*point)]
        clears = there in (BOMB, DEAD_END) if tile == "bomb" else there != FREE
        return PaintDrag(self.session, self.board, "free" if clears else tile, point)

    def _move(self, at: QPointF, edit: type[MoveStart | MoveTarget]) -> Drag | Draggable | None:
        point = self.board.point_at(at)
        return MoveDrag(self.session, self.board, edit, point) if point else self._draggable(at)

    # The rest of the window

    def tools(self) -> list[Tool]:
        walls = "Click or drag to block free cells, or to clear blocked ones"
        bombs = with_local_keys(
            "Click or drag to place bombs, or to remove them; Shift+click does too"
        )
        start = "Click to move the start"
        target = with_local_keys("Click to move the target; Ctrl+click does too")
        pan = "Drag to move the view without changing the maze"
        return [
            Tool("Walls", "wall", walls, lambda at, _: self._toggle(at, "wall"), "W"),
            Tool("Bombs", "bomb", bombs, lambda at, _: self._toggle(at, "bomb"), "B"),
            Tool("Start", "ray-start-arrow", start, lambda at, _: self._move(at, MoveStart), "A"),
            Tool("Target", "bullseye", target, lambda at, _: self._move(at, MoveTarget), "T"),
            Tool("Pan", "hand-back-right-outline", pan, lambda at, _: self._draggable(at), "P"),
        ]

    def commands(self) -> list[QAction]:
        return [self.go_on, *self._commands, self._open_picture]

    def take_file(self, path: Path) -> bool:
        """If the file is a picture, preview the maze that it makes, and offer to open it."""
        if not pictures.is_picture(path) or is_elevation(path):
            return False
        window, open_world = self.views()[0].window(), self.world_requested.emit
        preview_file(window, self.session, "maze", path, lambda chosen: open_world(str(chosen)))
        return True

    def buttons(self) -> list[QAction]:
        return [self.go_on]

    def overlays(self) -> list[QAction]:
        return [self.show_route, self.show_heat, self.show_walks]

    def panel(self) -> QWidget:
        return panel(self._commands)

    def genome_view(self) -> GenomeView:
        return StepsView()

    def portrait(self, genome: str | None, detail: Any, side: int, ratio: float) -> QPixmap | None:
        try:
            walk = detail or trace(self._view.maze, FORM.parse(genome or ""))
        except SandboxError:
            return None
        paint = partial(draw_thumbnail, ground=self.ground, walk=walk)
        return square_picture(side, ratio, paint, margin=1)

    def headline(self, frame: Frame) -> str:
        if frame.metrics["solved"]:
            return f"Solved in {frame.metrics['path_length']:,} moves"
        return "No route" if frame.metrics["shortest"] < 0 else ""

    def status(self, frame: Frame) -> str:
        killed = f", {frame.metrics['killed']:,} killed" if frame.metrics["killed"] else ""
        return f"{len(frame.view.population.records):,} walks{killed}"

    def export(self, path: Path) -> None:
        with self.session.reporting_errors():
            write(path, write_maze(self._view.maze))
            self.session.show_status(f"Exported the maze to {path.name}")

    def _ask_to_export(self) -> None:
        name = self.session.origin.briefing.title or "maze"
        if path := choose_save(self.views()[0], "Export Maze", name, {"Plain maze": ".txt"}):
            self.export(path)

    def _offer_to_go_on(self, frame: Frame) -> None:
        self.go_on.setVisible(bool(frame.params.stop_at_target and frame.metrics["solved"]))

    def _go_on(self) -> None:
        session = self.session
        session.edit(
            SetParams({"stop_at_target": False}),
            then=lambda _: session.refresh(lambda _: session.play()),
        )

    def _play_champion(self) -> None:
        walk = trace(self._view.maze, self._view.champion.genome(0), PLACED_BOMBS)
        step = self._view.champion_step
        whose = f"The best ever, from generation {step:,}. Bombs on dead ends do not harm it."
        self.animation_requested.emit(self._as_animation(play_walk(self.board, walk, whose)))

    def _choose_picture(self) -> None:
        path = choose_open(self.views()[0], TITLE, "Pictures", list(pictures.SUFFIXES))
        if path and not self.take_file(path):
            self.world_requested.emit(str(path))

    def _make_actions(self) -> None:
        help = "See how a picture will be read as a maze, and open it"
        self._open_picture = action(self, f"{TITLE}…", self._choose_picture, help=help)
        self.show_route, self.show_heat, self.show_walks = (
            action(self, text, self._redraw, help=help, checked=checked)
            for text, help, checked in (
                ("Shortest Route", "The exact shortest route, as dots", True),
                ("Heat Map", "Where walks have ended: the warmer, the more often", False),
                ("Other Walks", "All walks but the best three, and where they end", True),
            )
        )

        go_on = "Turn off Stop at the target, and play on. Shorter solutions then win"
        self.go_on = action(self, "Keep Evolving", self._go_on, help=go_on, icon="fast-forward")

        def edit_action(text: str, edit: Edit, icon: str, help: str) -> QAction:
            return action(self, text, lambda: self.session.edit(edit), help=help, icon=icon)

        new_maze = "Generate another maze, and keep the population"
        new_population = "Start again in this maze, with random walks"
        clear = "Remove the bombs that the algorithm placed"
        play, export = "Walk the best genome found so far", "Write the maze as plain text"
        self._commands = [
            edit_action("New Maze", NewMaze(), "dice-multiple-outline", new_maze),
            edit_action("New Population", NewPopulation(), "restart", new_population),
            edit_action("Clear Dead-End Bombs", ClearDeadEnds(), "bomb-off", clear),
            action(
                self, "Play the Best Ever", self._play_champion, help=play, icon="trophy-outline"
            ),
            action(self, "Export Maze…", self._ask_to_export, help=export, icon="export"),
        ]


SCENE = MazeScene

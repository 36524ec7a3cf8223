"""Maze as a `World`: what the rest of the program calls."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.errors import SandboxError
from sandbox.kit.capabilities import (
    Best,
    Editable,
    HasFitness,
    HasKnockouts,
    HasLayoutFiles,
    HasPreview,
)
from sandbox.kit.edits import Edit
from sandbox.kit.ga.population import check_no_place
from sandbox.kit.params import changed
from sandbox.kit.report import Event, Inspection, Knockout, Population, Report
from sandbox.kit.report_buffer import close_buffer, open_buffer
from sandbox.kit.world import Score, Setup, World
from sandbox.util.elevation import is_elevation

from .breeding import shuffle
from .edits import EDITS, apply, first_state, retune
from .evolution import NOTE, evolve
from .generators import new_maze, resized
from .genome import FORM
from .grid import Maze, find_route, flood, route_length
from .layouts import FORMS, is_maze_file, read_maze, read_maze_file, read_scenario_maze
from .layouts.ends import regions_of
from .layouts.plain import write_maze
from .metrics import EVENT_KINDS, METRICS, MILESTONE, NO_ROUTE_EVENT, PLOTS, measure
from .params import MazeParams, config_of, suited_gene_size
from .preview import preview_step
from .reporting import NO_ROUTE_NOTICE, ending, events, final_inspection
from .saved import SavedMaze, dump, load
from .stagnation import lay_bomb
from .state import CAUSES, OPERATORS, MazeState
from .view import inspect, knockouts, population, trace, view
from .walking import is_solved

# These bound a call's time and its report buffer.
WORK_PER_CALL = 2**22  # in steps of genomes, and cells of mazes searched
BIRTHS_PER_CALL = 2**16


class MazeWorld(
    World[MazeParams, MazeState, SavedMaze],
    Editable[MazeParams, MazeState],
    HasFitness[MazeParams, MazeState],
    HasKnockouts[MazeParams, MazeState],
    HasPreview[MazeParams, MazeState],
    HasLayoutFiles,
):
    name = "maze"
    step_name = "generation"
    default_steps = MazeParams().generation_limit
    params = MazeParams
    saved = SavedMaze
    genome = FORM
    metrics = METRICS
    plots = PLOTS
    operators = OPERATORS
    causes = CAUSES
    edits = EDITS
    event_kinds = EVENT_KINDS
    milestone = MILESTONE
    file_forms = FORMS

    recognises = staticmethod(is_maze_file)
    declines = staticmethod(is_elevation)
    apply = staticmethod(apply)
    retune = staticmethod(retune)
    ending = staticmethod(ending)
    view = staticmethod(view)
    preview_step = staticmethod(preview_step)
    dump = staticmethod(dump)
    load = staticmethod(load)

    def create(self, params: MazeParams, rng: Generator, layout: str) -> tuple[MazeState, Report]:
        given = read_scenario_maze(layout) if layout.strip() else None
        maze = _fitted(given, params, rng) if given else new_maze(params, rng)
        state, report = first_state(maze, params, rng)
        if state.route[-1] != maze.target:
            report = replace(report, events=(Event(0, NO_ROUTE_EVENT, NO_ROUTE_NOTICE),))
        return state, report

    def advance(self, state: MazeState, params: MazeParams, rng: Generator, steps: int) -> Report:
        config, before = config_of(params), state.population
        born = config.population + max(config.newcomers, 1)
        work = born * config.gene_size + config.auto_mutate * len(state.maze.tiles)
        room = min(WORK_PER_CALL // work, BIRTHS_PER_CALL // born, state.generations_left(params))
        steps = min(steps, max(room, 1))
        buffer = open_buffer(
            rows=steps,
            metrics=len(METRICS),
            births=steps * born,
            genes=steps * born * config.gene_size,
            deaths=steps * born + len(before.records),
        )
        notes = np.zeros(steps, NOTE)
        champion, solved = int(state.champion.records["id"][0]), is_solved(before)
        state.route, state.population, state.champion = evolve(
            state.maze,
            state.route,
            before,
            state.champion,
            state.heat,
            state.tally,
            config,
            rng,
            buffer,
            notes,
        )
        report = close_buffer(buffer)
        return replace(
            report,
            events=tuple(events(state, report.metrics, notes, champion, solved)),
            last_record=final_inspection(state.maze, before, report),
        )

    def check_edit(self, state: MazeState, params: MazeParams, edit: Edit) -> None:
        check_no_place(self.name, edit)

    def still_holds(self, state: MazeState, params: MazeParams, event: Event) -> bool:
        return event.kind != NO_ROUTE_EVENT or state.route[-1] != state.maze.target

    def measure(self, state: MazeState, params: MazeParams) -> NDArray[np.float64]:
        row = np.empty(len(METRICS))
        measure(row, state.maze, state.route, state.population, state.champion, state.tally)
        return row

    def inspect(self, state: MazeState, params: MazeParams, id: int) -> Inspection | None:
        return inspect(state, id)

    def population(self, state: MazeState, params: MazeParams) -> Population:
        return population(state.population)

    def living(self, state: MazeState, params: MazeParams) -> NDArray[np.int64]:
        return state.population.records["id"].copy()

    def call_rare_kernels(self, state: MazeState, params: MazeParams, rng: Generator) -> None:
        shuffle(state.population.ranking, rng)
        flood(state.maze)
        regions_of(state.maze)
        lay_bomb(state.maze, state.route, state.maze.start)

    def setup(self, state: MazeState, params: MazeParams) -> Setup:
        return Setup(changed(params), write_maze(state.maze))

    def read_layout(self, text: str) -> Setup:
        return _setup_for(read_maze(text))

    def read_layout_file(self, path: Path) -> Setup:
        return _setup_for(read_maze_file(path))

    def score(self, state: MazeState, params: MazeParams, genome: str) -> Score:
        walk = trace(state.maze, FORM.parse(genome))
        return {"fitness": walk.fitness, "solved": walk.solved}

    def champion(self, state: MazeState, params: MazeParams) -> Best:
        """The best walk so far. It is scored without the bombs that were put on dead ends."""
        genome, fitness = state.champion.genome(0), state.champion.records["fitness"][0]
        return Best(FORM.text(genome), float(fitness), int(state.tally["champion_step"][0]))

    def knockouts(self, state: MazeState, params: MazeParams, genome: str) -> list[Knockout]:
        return knockouts(state.maze, FORM.parse(genome))


def _setup_for(maze: Maze) -> Setup:
    shortest = route_length(find_route(maze), maze.target)
    gene_size = suited_gene_size(maze.columns, maze.rows, shortest)
    params = {"columns": maze.columns, "rows": maze.rows, "gene_size": gene_size}
    return Setup(params, write_maze(maze))


def _fitted(maze: Maze, params: MazeParams, rng: Generator) -> Maze:
    """Resize a scenario's maze to the size that the parameters give, if that differs."""
    if (maze.columns, maze.rows) == (params.columns, params.rows):
        return maze
    # What a scenario that gives no size gets. Not read from the defaults: replays depend on it.
    if (params.columns, params.rows) == (20, 20):
        raise SandboxError(
            f"the layout is {maze.columns:,} × {maze.rows:,}; set columns and rows to match"
        )
    return resized(maze, params, rng)


WORLD = MazeWorld()

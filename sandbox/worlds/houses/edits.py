"""Create the first population, and apply edits and new parameters. Its size never changes."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from sandbox.errors import SandboxError
from sandbox.kit.edits import Edit, Release, Remove, Rewrite
from sandbox.kit.ga.population import check_release
from sandbox.kit.report import EDITED, NOBODY, RELEASED, REMOVED, REWRITTEN, Report
from sandbox.kit.report_buffer import ReportBuffer, close_buffer

from .breeding import Recipes, blank_recipes, pave_entry, scatter
from .evolution import cull, rank, register, score
from .genome import read_layout
from .params import HousesParams, Puzzle, config_of
from .reporting import buffer_for, record_event, report_of
from .state import NO_FITNESS, REPLACED, HousesState, Pool
from .streets import Layout, fitness_of


def create(params: HousesParams, rng: Generator, layout: str) -> tuple[HousesState, Report]:
    """Create the state at step 0."""
    state = HousesState(Pool.empty(params), params.width)
    buffer, recipes = buffer_for(params), blank_recipes(state.pool)
    scatter(state.pool, 0, recipes, params.puzzle, rng)
    _add_layouts(state, 0, recipes, params.puzzle, buffer)
    return state, close_buffer(buffer)


def apply(state: HousesState, params: HousesParams, edit: Edit, rng: Generator) -> Report:
    pool, puzzle = state.pool, params.puzzle
    before, buffer, recipes = pool.copy(), buffer_for(params), blank_recipes(pool)
    match edit:
        case Release(genome=genome, count=count):
            check_release(count, params.population)
            layout = _paved(genome, puzzle)
            first = _remove(state, pool.ranking[-count:].tolist(), REPLACED, buffer)
            pool.layouts[first:], recipes["operator"], recipes["parent"] = layout, RELEASED, NOBODY
        case Rewrite(id=id, genome=genome):
            layout = _paved(genome, puzzle)
            first = _remove(state, [pool.slot_of(id)], REWRITTEN, buffer)
            pool.layouts[first:], recipes["operator"], recipes["parent"] = layout, EDITED, id
        case Remove(ids=ids):
            first = _remove(state, [pool.slot_of(id) for id in ids], REMOVED, buffer)
            scatter(pool, first, recipes, puzzle, rng)
        case _:
            raise SandboxError(f"Houses has no edit {type(edit).__name__}")
    _reset_progress(state, params)
    _add_layouts(state, first, recipes, puzzle, buffer)
    report, best = report_of(buffer, before, puzzle), pool.total("record")
    if best > before.total("record"):
        return replace(report, events=(record_event(state.step, best, pool.total("record_id")),))
    return report


def retune(state: HousesState, old: HousesParams, new: HousesParams, rng: Generator) -> Report:
    """Apply new parameters. If the puzzle has changed, rescore the layouts and the champion."""
    pool = state.pool
    if new.puzzle != old.puzzle:
        _reset_progress(state, new)
        pool.tally["record"] = fitness_of(pool.champion, new.puzzle)
        score(pool, 0, new.puzzle)
        rank(pool, state.step)
    elif config_of(new) != config_of(old):
        _renew_limit(state, new)
    return Report()


def _add_layouts(
    state: HousesState, first: int, recipes: Recipes, puzzle: Puzzle, buffer: ReportBuffer
) -> None:
    """Score, register and rank the new layouts in the slots from `first` on."""
    score(state.pool, first, puzzle)
    register(state.pool, first, state.step, recipes, puzzle, buffer)
    rank(state.pool, state.step)


def _paved(genome: str, puzzle: Puzzle) -> Layout:
    layout = read_layout(genome, puzzle)
    pave_entry(layout, puzzle)
    return layout


def _remove(state: HousesState, slots: list[int], cause: int, buffer: ReportBuffer) -> int:
    stays = np.ones(len(state.pool.ids), bool)
    stays[slots] = False
    return cull(state.pool, stays, state.step, cause, buffer)


def _reset_progress(state: HousesState, params: HousesParams) -> None:
    """Restart the count towards the next restart, and renew a generation limit that was reached."""
    state.pool.tally["peak"] = NO_FITNESS
    _renew_limit(state, params)


def _renew_limit(state: HousesState, params: HousesParams) -> None:
    if state.generations_left(params) <= 0:
        state.renewed = state.step

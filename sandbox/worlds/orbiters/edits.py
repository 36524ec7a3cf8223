"""Create the first Waves, and apply edits and new parameters. There are always `waves` Waves."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Annotated

import msgspec
import numpy as np
from msgspec import structs
from numpy.random import Generator
from numpy.typing import NDArray

from sandbox.errors import SandboxError
from sandbox.kit.edits import Edit, Release, Remove, Rewrite
from sandbox.kit.ga.population import absent, check_release
from sandbox.kit.report import EDITED, RELEASED, REMOVED, REWRITTEN, Report

from .arithmetic import square
from .breeding import Offspring, Turnover, founders
from .evolution import turn_over, update_champion
from .genome import ANGLE, SPREAD, read_genes
from .params import OrbitersParams
from .presets import preset
from .reporting import announcement, report_of
from .scoring import champion_of, meets_goal, rescored, score_waves
from .state import LEFT_BEHIND, MOVED, NOT_SELECTED, SWALLOWED, OrbitersState, Waves
from .system import (
    MAX_BODIES,
    MAX_GM,
    Body,
    Gm,
    Point,
    Radius,
    System,
    Target,
    TargetRadius,
    usual_gm,
)

BodyNumber = Annotated[int, msgspec.Meta(ge=0, lt=MAX_BODIES)]


class AddBody(Edit, frozen=True, tag="add_body"):
    """Add a body. Without `gm`, it has the usual mass for its size."""

    at: Point
    radius: Radius
    gm: Gm | None = None


class MoveBody(Edit, frozen=True, tag="move_body"):
    body: BodyNumber
    to: Point


class ResizeBody(Edit, frozen=True, tag="resize_body"):
    """Resize a body. Without `gm`, its mass changes in proportion to its area."""

    body: BodyNumber
    radius: Radius
    gm: Gm | None = None


class RemoveBody(Edit, frozen=True, tag="remove_body"):
    """Remove a body. Each later body's number goes down by one."""

    body: BodyNumber


class PlaceGun(Edit, frozen=True, tag="place_gun"):
    at: Point


class PlaceTarget(Edit, frozen=True, tag="place_target"):
    """Move the target. Without `radius`, it keeps its size."""

    at: Point
    radius: TargetRadius | None = None


class SetSystem(Edit, frozen=True, tag="set_system"):
    """Replace the bodies, the gun and the target, and start again with new Waves."""

    system: System


class NewWaves(Edit, frozen=True, tag="new_waves"):
    """Replace every Wave with a random one."""

    def __str__(self) -> str:
        return "New Waves"


EDITS = (AddBody, MoveBody, ResizeBody, RemoveBody, PlaceGun, PlaceTarget, SetSystem, NewWaves)


def edited(system: System, edit: Edit, portable: bool) -> System:
    """The system as `edit` would leave it."""
    bodies = list(system.bodies)
    match edit:
        case MoveBody() | ResizeBody() | RemoveBody() if edit.body >= len(bodies):
            raise SandboxError(f"there is no body {edit.body}; bodies are numbered from 0")
        case AddBody() if len(bodies) == MAX_BODIES:
            raise SandboxError(f"a system is limited to {MAX_BODIES} bodies")
        case AddBody((x, y), radius, gm):
            bodies.append(Body(x, y, radius, usual_gm(radius, portable) if gm is None else gm))
        case MoveBody(number, (x, y)):
            bodies[number] = structs.replace(bodies[number], x=x, y=y)
        case ResizeBody(number, radius, gm):
            body = bodies[number]
            scaled = min(body.gm * square(radius / body.radius, portable), MAX_GM)
            bodies[number] = structs.replace(body, radius=radius, gm=scaled if gm is None else gm)
        case RemoveBody(number):
            del bodies[number]
        case PlaceGun(at):
            system.check_open("the gun", *at)
            return structs.replace(system, gun=at)
        case PlaceTarget(at, size):
            system.check_open("the target", *at)
            return structs.replace(system, target=Target(*at, size or system.target.radius))
        case SetSystem():
            return edit.system
    return structs.replace(system, bodies=tuple(bodies))


def create(params: OrbitersParams, rng: Generator, layout: str) -> tuple[OrbitersState, Report]:
    system = preset(params.system, rng)
    offspring = founders(params.waves, system, params, rng)
    ids = np.arange(1, params.waves + 1)
    born = score_waves(ids, ids, offspring.genes, system, params)
    waves = born.ranked()
    state = OrbitersState(0, system, waves, champion_of(waves, 0), len(ids) + 1, len(ids))
    return state, report_of(Turnover(born[:0], NOT_SELECTED, offspring), born, 0, params)


def apply(state: OrbitersState, params: OrbitersParams, edit: Edit, rng: Generator) -> Report:
    match edit:
        case Release():
            turnover = _release(state, params, edit)
        case Rewrite():
            wave = _with_ids(state.waves, [edit.id])
            genes = _launchable(read_genes(edit.genome), state.system, params)
            turnover = Turnover(wave, REWRITTEN, Offspring(np.array([genes]), EDITED, wave))
        case Remove():
            turnover = _removal(_with_ids(state.waves, edit.ids), state.system, params, rng)
        case NewWaves():
            turnover = _removal(state.waves, state.system, params, rng)
        case _:
            return _edit_system(state, params, edit, rng)
    report = turn_over(state, params, turnover)
    return replace(report, events=update_champion(state, params))


def retune(
    state: OrbitersState, old: OrbitersParams, new: OrbitersParams, rng: Generator
) -> Report:
    if new.artillery:
        state.system = _uncovered(state.system, rng)
    surplus, state.waves = state.waves[new.waves :], state.waves[: new.waves]
    moved = (old.goal, old.speed) != (new.goal, new.speed)
    state.disturbed |= moved
    scoring = attrgetter("orbiters", "max_steps", "portable_math")
    changed = moved or scoring(old) != scoring(new)
    scored = _score_again(state, new, _displaced(state, new, rng)) if changed else Report()
    newcomers = founders(new.waves - len(state.waves), state.system, new, rng)
    resized = turn_over(state, new, Turnover(surplus, NOT_SELECTED, newcomers))
    return scored.followed_by(replace(resized, events=update_champion(state, new)))


def _edit_system(
    state: OrbitersState, params: OrbitersParams, edit: Edit, rng: Generator
) -> Report:
    system = edited(state.system, edit, params.portable_math)
    if params.artillery:
        system.check_artillery()
    state.system, state.disturbed = system, not isinstance(edit, SetSystem)
    if state.disturbed:
        return _score_again(state, params, _displaced(state, params, rng))
    report = turn_over(state, params, _removal(state.waves, system, params, rng))
    state.champion = champion_of(state.waves, state.step)
    return report


def _score_again(state: OrbitersState, params: OrbitersParams, displaced: Turnover) -> Report:
    """Score every Wave again, and the champion too if its launch place is still valid."""
    old = state.champion
    staying = state.waves.without(displaced.leaving)
    state.waves = rescored(staying, state.system, params)
    state.evaluations += len(staying)
    report = turn_over(state, params, displaced)
    state.champion = champion_of(state.waves, state.step)
    if not _cannot_launch(old.orbiter, state.system, params).any():
        again = replace(old, orbiter=rescored(old.orbiter, state.system, params))
        state.champion = max(again, state.champion, key=lambda champion: champion.fitness)
    if meets_goal(state.champion.flight, params) and not meets_goal(old.flight, params):
        return replace(report, events=(announcement(state, params),))
    return report


def _cannot_launch(waves: Waves, system: System, params: OrbitersParams) -> NDArray[np.bool_]:
    places = [(x, y) for x, y, *_ in waves.genes.tolist()]
    if params.artillery:
        return np.array([place != system.gun for place in places])
    return np.array([system.body_at(*place) is not None for place in places])


def _displaced(state: OrbitersState, params: OrbitersParams, rng: Generator) -> Turnover:
    """In artillery, move Waves to the gun. Otherwise replace those that a body now covers."""
    stranded = state.waves[_cannot_launch(state.waves, state.system, params)]
    if not params.artillery:
        return Turnover(stranded, SWALLOWED, founders(len(stranded), state.system, params, rng))
    genes = stranded.genes.copy()
    genes[:, :ANGLE], genes[:, SPREAD] = state.system.gun, params.first_spread
    return Turnover(stranded, LEFT_BEHIND, Offspring(genes, MOVED, stranded))


def _uncovered(system: System, rng: Generator) -> System:
    """Move the gun and the target out of any body that covered them during endurance."""
    gun, target = system.gun, system.target
    if system.body_at(*gun) is not None:
        gun = system.open_place(rng)
    if system.body_at(target.x, target.y) is not None:
        target = Target(*system.open_place(rng), target.radius)
    return System(system.bodies, gun, target)


def _removal(waves: Waves, system: System, params: OrbitersParams, rng: Generator) -> Turnover:
    return Turnover(waves, REMOVED, founders(len(waves), system, params, rng))


def _release(state: OrbitersState, params: OrbitersParams, edit: Release) -> Turnover:
    """Replace the worst Waves with copies of a genome."""
    check_release(edit.count, params.waves)
    genes = read_genes(edit.genome)
    if edit.at is not None:
        genes = (*edit.at, *genes[ANGLE:])
    copies = np.tile(_launchable(genes, state.system, params), (edit.count, 1))
    return Turnover(state.waves[-edit.count :], NOT_SELECTED, Offspring(copies, RELEASED))


def _launchable(genes: Sequence[float], system: System, params: OrbitersParams) -> list[float]:
    x, y = system.gun if params.artillery else genes[:ANGLE]
    system.check_open("a launch", x, y)
    return [x, y, *genes[ANGLE:]]


def _with_ids(waves: Waves, ids: Sequence[int]) -> Waves:
    if missing := set(ids) - set(waves.ids.tolist()):
        raise absent("Wave", min(missing))
    return waves[np.isin(waves.ids, ids)]

"""The tracked groups of a run, as metrics beside the world's own."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import SandboxError, unknown
from ..kit.ecosystem.capability import Ecosystem, deaths_in_words
from ..kit.ecosystem.field_guide import HasFieldGuide
from ..kit.edits import Place, Track
from ..kit.metrics import Metric
from ..kit.report import Event, Population, Report
from ..kit.world import AnyWorld
from ..records.groups import Bearers, Box, Present, Region, read_genotype
from ..records.tracking import (
    FIRST_PARENT_LINE,
    GROUP_ENDED,
    WHOLE,
    Counts,
    TrackedGroup,
    ancestry_metric,
    running_count,
)


class Tracking(Present, Protocol):
    """What this module needs of a `Simulation`."""

    tracks: dict[str, TrackedGroup]
    first_parent_lines: tuple[str, ...]

    def living(self) -> NDArray[np.int64]: ...


def has_ancestry(run: Tracking, name: str) -> bool:
    """Whether a tracked group has a second metric, for its share of the ancestry of the living."""
    return run.tracks[name].is_family and name not in run.first_parent_lines


def tracked_metrics(run: Tracking) -> Iterator[Metric]:
    for name, group in run.tracks.items():
        if has_ancestry(run, name):
            yield Metric(name, name, "Its founders and their descendants, through either parent.")
            help = "The share of the ancestry of the living that is its founders', from 0 to 1."
            yield Metric(ancestry_metric(name), f"{name}, share of ancestry", help, whole=False)
        elif group.is_family:
            help = "Its founders and their descendants through first parents only, like a surname."
            yield Metric(name, f"{name} ({FIRST_PARENT_LINE})", help)
        else:
            yield Metric(name, name, f"{definition(run.world, group)}.")


def design_colours(run: Tracking) -> dict[str, str]:
    """The colour of each released family that has a species of its name."""
    names = [name for name, group in run.tracks.items() if group.design]
    if not (names and isinstance(run.world, HasFieldGuide) and isinstance(run.world, Ecosystem)):
        return {}
    colours = run.world.species_colours(run.state, run.params)
    return {name: colours[name] for name in names if name in colours}


def definition(world: AnyWorld, group: TrackedGroup) -> str:
    """Say in words who belongs to a group that is not a family."""
    parts = [
        f"have {group.rule}" if group.rule else "",
        f"are {world.where(group.place)}" if group.place and isinstance(world, Ecosystem) else "",
        "are in that part of the map" if group.box else "",
    ]
    return f"All that {' and '.join(filter(None, parts))}"


def measure_tracks(run: Tracking) -> Iterator[float]:
    """Give the present value of each of `tracked_metrics`."""
    living = len(run.living()) if any(has_ancestry(run, name) for name in run.tracks) else 0
    for name, group in run.tracks.items():
        yield len(group.members)
        if has_ancestry(run, name):
            yield group.total_ancestry / WHOLE / living if living else np.nan


def follow_tracks(
    run: Tracking, report: Report, steps: Counts
) -> tuple[list[NDArray[Any]], list[Event]]:
    """Update the groups after the steps or the edit that gave `report`.

    Returns each of `tracked_metrics` at each step, and an event for each family that has ended.
    A report does not say who has moved, so with a place among the groups it must be of one step.
    """
    if not run.tracks:
        return [], []
    world, columns, events = run.world, list[NDArray[Any]](), []
    fates = world.fates if isinstance(world, Ecosystem) else ()
    ignored = [each.name for each in fates if not each.is_death]
    causes = tuple("" if cause in ignored else cause for cause in world.causes)
    population = run.population() if any(each.is_place for each in run.tracks.values()) else None
    living = None
    for name, group in run.tracks.items():
        if group.is_place:
            assert population is not None
            group.members = _members(run, group, population)
            columns.append(np.full(len(steps), len(group.members)))
            continue
        if not group.is_family:
            columns.append(group.follow_rule(report, steps, world))
            continue
        was_going, both_parents = group.ended is None, has_ancestry(run, name)
        sizes, totals = group.follow_family(
            report, steps, world.gestation, causes, not both_parents
        )
        columns.append(sizes)
        if both_parents:
            living = _living_at(run, report, steps) if living is None else living
            columns.append(totals / WHOLE / np.where(living, living, np.nan))
        if was_going and group.ended is not None:
            who = f"“{name}”" if both_parents else f"The {FIRST_PARENT_LINE} of “{name}”"
            text = f"{who} has died out: {deaths_in_words(world, group.deaths)}"
            events.append(Event(group.ended, GROUP_ENDED, text.removesuffix(": ")))
    return columns, events


def group_for(run: Tracking, track: Track) -> TrackedGroup:
    """Find the present members of the group that an edit describes."""
    by_test = any(each is not None for each in (track.rule, track.place, track.box))
    if by_test + (track.individual is not None) + (track.individuals is not None) != 1:
        raise SandboxError("track either individuals, or a rule or a place")
    if track.rule and (genotype := read_genotype(track.rule, run.world)):
        genotype.check(run)
    if by_test:
        group = TrackedGroup(set(), track.rule, place=_point_of(run, track.place), box=track.box)
        if group.box and not (group.box[0] < group.box[2] and group.box[1] < group.box[3]):
            raise SandboxError("a box is [left, top, right, bottom], with y growing downwards")
        population = run.population()
        if group.box and not {"x", "y"} <= population.columns.keys():
            raise SandboxError(f"{run.world.name}'s individuals have no places on a map")
        group.members = _members(run, group, population)
        return group
    members = set(track.individuals or ()) if track.individual is None else {track.individual}
    if missing := members.difference(run.living().tolist()):
        raise SandboxError(f"no living individual has the id {min(missing)}")
    if track.ancestry and len(track.ancestry) != len(track.individuals or ()):
        raise SandboxError("ancestry needs one share for each of the individuals")
    shares = zip(track.individuals or (), track.ancestry, strict=False)
    return TrackedGroup(
        members, ancestry={id: round(WHOLE * part) for id, part in shares if part < 1}
    )


def _point_of(run: Tracking, place: str | Place | None) -> Place | None:
    """Turn a region's name into a point, because an island is renamed when it joins another."""
    world = run.world
    if place is None:
        return None
    if not (isinstance(world, Ecosystem) and world.region):
        raise SandboxError(f"{world.name} has no islands, so `place` has no meaning in it")
    if not isinstance(place, str):
        return place
    points = world.regions(run.state, run.params)
    for name, point in points.items():
        if name.casefold() == place.strip().casefold():
            return point
    raise SandboxError(unknown(world.region, place, points))


def _members(run: Tracking, group: TrackedGroup, population: Population) -> set[int]:
    """Find those who are in all of the group's places, and have its rule."""
    chosen = np.ones(len(population.ids), np.bool_)
    if group.place:
        chosen &= Region(group.place).holds(population, run)
    if group.box:
        chosen &= Box(*group.box).holds(population, run)
    if group.rule is not None:
        genomes = population.genomes.select(chosen)
        chosen[chosen] = Bearers(group.rule).among(genomes, run.world)
    return set(population.ids[chosen].tolist())


def _living_at(run: Tracking, report: Report, steps: Counts) -> Counts:
    born, died = report.births["step"], report.deaths["step"]
    return running_count(len(run.living()) - len(born) + len(died), born, died, steps)

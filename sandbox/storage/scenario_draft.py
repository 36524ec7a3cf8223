"""A scenario made from a run: from the world as it stands, or from the run's own beginning."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from ..catalog import load_world
from ..engine.lesson import Lesson
from ..engine.origin import AnyOrigin, Briefing, EditGroup
from ..engine.ramps import remainders
from ..engine.simulation import Simulation
from ..engine.timed_edits import added_metrics
from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..kit.ecosystem.capability import Ecosystem
from ..kit.edits import Track
from ..kit.params import as_dict, changed
from ..kit.report import Population
from ..kit.world import AnyWorld
from ..lessons.checks import with_lesson
from ..lessons.review import attributed_edits
from ..lessons.variants import as_handed_out, own_start
from ..records.tracking import WHOLE
from ..util.files import MEGABYTE, StrPath, write
from .scenario import MAX_SCENARIO, scenario_text
from .sources import configured, launch, origin_of


@dataclass(frozen=True)
class ScenarioDraft:
    start: AnyOrigin  # its schedule holds only step 0
    timed: list[EditGroup[Any]]  # for the user to choose among
    untracked: tuple[str, ...] = ()  # lines of descent whose members it does not place
    has_population: bool = True  # False if each seed draws another
    is_seeded: bool = False  # whether it keeps its seed, unless the user says otherwise
    for_any_seed: tuple[EditGroup[Any], ...] = ()  # timed edits that were written without one


def draft_from_state(timeline: Timeline) -> ScenarioDraft:
    """A draft whose step 0 is the current state. Later edits keep their distance from it."""
    simulation, now = timeline.simulation, timeline.step
    setup = timeline.world.setup(simulation.state, simulation.params)
    start = origin_of(timeline.world.name, setup)
    start = replace(start, seed=simulation.seed, params=changed(simulation.params) | start.params)
    has_lines = any(group.is_family for group in simulation.tracks.values())
    # An ecosystem places everyone, and may be slow to start.
    is_placed = isinstance(timeline.world, Ecosystem) and not has_lines
    ids = {} if is_placed else _new_ids(simulation, start)
    tracks = _tracks(simulation, ids)
    first = [EditGroup(0, (each,)) for each in (*tracks, *remainders(simulation.ramps, now))]
    start = replace(start, schedule=(*start.schedule, *first))
    kept = [each.name for each in tracks]
    ahead = [edit_group for edit_group in timeline.origin.schedule if edit_group.step > now]
    ahead += timeline.journal[timeline.moment.edit_groups : timeline.end.edit_groups]
    timed = _in_order(replace(each, step=each.step - now) for each in ahead)
    untracked = tuple(name for name in simulation.tracks if name not in kept)
    return ScenarioDraft(start, timed, untracked, ids is not None)


def draft_from_origin(timeline: Timeline) -> ScenarioDraft | None:
    """The run's own origin, with the user's edits as timed ones; None if it began mid-run.

    From any run of a lesson it is the whole lesson, and not the variant that is open.
    """
    origin, handout = timeline.origin, timeline.origin.briefing.handout
    by_hand = timeline.journal[: timeline.end.edit_groups]
    if handout:
        origin = configured(as_handed_out(origin), None, own_start(origin))
        origin = replace(origin, seed=timeline.origin.seed)
        by_hand = [edit_group for edit_group, step in attributed_edits(timeline) if not step]
    if origin.snapshot:
        return None
    placed = tuple(edit_group for edit_group in origin.schedule if edit_group.step == 0)
    later = tuple(edit_group for edit_group in origin.schedule if edit_group.step > 0)
    is_seeded = not handout or handout.seed is not None
    return ScenarioDraft(
        replace(origin, schedule=placed),
        _in_order([*later, *by_hand]),
        is_seeded=is_seeded,
        for_any_seed=() if is_seeded else later,
    )


def scenario_from_draft(
    world: AnyWorld,
    start: AnyOrigin,
    timed: Iterable[EditGroup[Any]],
    briefing: Briefing,
    seed: int | None,
) -> AnyOrigin:
    """Make a scenario's origin from a draft's start and what its user has chosen."""
    schedule = tuple(_in_order([*start.schedule, *timed]))
    known = {"step", *(metric.name for metric in world.metrics), *added_metrics(schedule)}
    plots = tuple(plot for plot in briefing.plots if known.issuperset(plot.metrics))
    shown = replace(briefing, plots=plots, handout=None)
    origin = replace(start, seed=seed, schedule=schedule, briefing=shown)
    if handout := start.briefing.handout:
        stop_at = start.briefing.stop_at
        return with_lesson(origin, _stopping_at(handout.lesson, stop_at, briefing.stop_at))
    return origin


def _stopping_at(lesson: Lesson, old: int | None, new: int | None) -> Lesson:
    """Return the lesson with each step that ran to the old `stop_at` running to the new one."""
    if not (old and new):
        return lesson
    steps = (replace(step, run_to=new) if step.run_to == old else step for step in lesson.steps)
    return replace(lesson, steps=tuple(steps))


def write_scenario(origin: AnyOrigin, path: StrPath) -> None:
    """Write the scenario, if it opens. It states every parameter, so defaults may change later."""
    defaults = as_dict(load_world(origin.world).params())
    origin = replace(origin, params=defaults | origin.params)
    text = scenario_text(origin).encode()
    if len(text) > MAX_SCENARIO:
        limit = MAX_SCENARIO // MEGABYTE
        raise SandboxError(f"a scenario is limited to {limit} MB; save this as a world instead")
    launch(origin)
    write(path, text)


def _tracks(simulation: Simulation, ids: dict[int, int] | None) -> list[Track]:
    """Edits that track the same groups in a new run, in which the living have these ids."""
    tracks = []
    for name, group in simulation.tracks.items():
        if not group.is_family:
            tracks.append(Track(name, group.rule, place=group.place, box=group.box))
        elif ids is not None:
            members = sorted(group.members, key=ids.__getitem__)
            shares = [group.ancestry.get(id, WHOLE) / WHOLE for id in members if group.ancestry]
            tracks.append(
                Track(name, individuals=tuple(ids[id] for id in members), ancestry=tuple(shares))
            )
    return tracks


def _new_ids(simulation: Simulation, start: AnyOrigin) -> dict[int, int] | None:
    """Each living individual's id in a run from `start`; None if the seed decides who lives."""
    other_seed = simulation.seed ^ 1
    old = _ids_by_genome_and_place(simulation.population())
    new = _ids_by_genome_and_place(launch(start, other_seed).simulation.population())
    if any(len(ids) != len(new[key]) for key, ids in old.items()):
        return None
    return {was: now for key in old for was, now in zip(old[key], new[key], strict=True)}


def _ids_by_genome_and_place(population: Population) -> dict[object, list[int]]:
    place = [population.columns[name].tolist() for name in "xy" if name in population.columns]
    groups: dict[object, list[int]] = defaultdict(list)
    for id, *key in zip(population.ids.tolist(), population.genomes, *place, strict=True):
        groups[tuple(key)].append(id)
    return groups


def _in_order(edit_groups: Iterable[EditGroup[Any]]) -> list[EditGroup[Any]]:
    return sorted(edit_groups, key=lambda edit_group: edit_group.step)

"""Begin a draft from a run: from the world as it stands, or from the run's own beginning."""

from collections import defaultdict
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...engine.origin import AnyOrigin, Briefing, EditGroup
from ...engine.ramps import remainders
from ...engine.simulation import Simulation
from ...engine.timed_edits import added_metrics
from ...engine.timeline import Timeline
from ...kit.ecosystem.capability import Ecosystem
from ...kit.edits import Track
from ...kit.params import changed
from ...kit.report import Population
from ...lessons.checks import with_lesson
from ...lessons.review import attributed_edits
from ...lessons.variants import as_handed_out, own_start
from ...records.tracking import WHOLE
from ...util.formulas import all_read
from ..sources import configured, launch, origin_of
from .draft import Draft


class Standing(NamedTuple):
    """A world as it stands, as the start of a scenario."""

    start: AnyOrigin
    untracked: tuple[str, ...]  # lines of descent whose members it does not place
    has_population: bool  # False if each seed draws another


def as_it_stands(timeline: Timeline) -> Standing:
    """Make a start whose step 0 is the current state. Later edits keep their distance from it."""
    simulation, now, briefing = timeline.simulation, timeline.step, timeline.origin.briefing
    setup = timeline.world.setup(simulation.state, simulation.params)
    start = origin_of(timeline.world.name, setup)
    start = replace(start, seed=simulation.seed, params=changed(simulation.params) | start.params)
    has_lines = any(group.is_family for group in simulation.tracks.values())
    # An ecosystem places everyone, and may be slow to start.
    is_placed = isinstance(timeline.world, Ecosystem) and not has_lines
    ids = {} if is_placed else _new_ids(simulation, start)
    tracks = _tracks(simulation, ids)
    first = [EditGroup(0, (each,)) for each in (*tracks, *remainders(simulation.ramps, now))]
    ahead = [edit_group for edit_group in timeline.origin.schedule if edit_group.step > now]
    ahead += timeline.journal[timeline.moment.edit_groups : timeline.end.edit_groups]
    later = sorted((replace(each, step=each.step - now) for each in ahead), key=_step_of)
    schedule = (*start.schedule, *first, *later)
    known = {"step", *(each.name for each in timeline.world.metrics), *added_metrics(schedule)}
    plots = tuple(
        plot for plot in briefing.plots if known.issuperset(all_read(plot.metrics, known))
    )
    shown = Briefing(briefing.title, briefing.text, briefing.stop_at, briefing.paused, plots)
    kept = [each.name for each in tracks]
    untracked = tuple(name for name in simulation.tracks if name not in kept)
    return Standing(replace(start, schedule=schedule, briefing=shown), untracked, ids is not None)


def from_its_beginning(timeline: Timeline) -> Draft:
    """Open a run's own origin, which has no snapshot, with the user's edits as timed ones.

    From any run of a lesson it is the whole lesson, and not the variant that is open.
    """
    origin, handout = timeline.origin, timeline.origin.briefing.handout
    by_hand = timeline.journal[: timeline.end.edit_groups]
    if handout:
        origin = configured(as_handed_out(origin), None, own_start(origin))
        origin = with_lesson(replace(origin, seed=timeline.origin.seed), handout.lesson)
        by_hand = [edit_group for edit_group, step in attributed_edits(timeline) if not step]
    draft = Draft.of(origin, is_seeded=not handout or handout.seed is not None)
    draft.is_seed_chosen = handout is not None
    for edit_group in by_hand:
        draft.add_change(edit_group)
    return draft


def _step_of(edit_group: EditGroup[Any]) -> int:
    return edit_group.step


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

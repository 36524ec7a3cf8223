"""An individual's line of descent, as the Lineage panel lists it."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from ...engine.origin import Moment
from ...engine.timeline import Progress, Timeline
from ...errors import SandboxError
from ...kit.genome import GenomeForm
from ...records.lineage import Individual
from ..genomes.changes import distance, leaps

MAX_STAGES, MAX_LEAPS = 12, 6
MAX_COMPARED = 500  # ancestors; in a longer line, they are taken at even gaps


@dataclass(frozen=True)
class Birth:
    individual: Individual
    forebear: Individual | None  # the one listed before it; None for a founder
    folded: int = 0  # the generations on record between the two

    @property
    def changed(self) -> bool:
        return self.forebear is None or self.forebear.genome != self.individual.genome


def births(ancestry: list[Individual], *, every: bool) -> list[Birth]:
    """List a line's births, the latest first. Unless `every`, unchanged ancestors are left out."""
    listed, folded = [], 0
    for forebear, individual in zip([None, *ancestry], ancestry, strict=False):
        birth = Birth(individual, forebear, folded)
        if every or birth.changed or individual.after_gap or individual is ancestry[-1]:
            listed.append(birth)
            folded = 0
        else:
            folded += 1
    return listed[::-1]


def main_births(
    ancestry: list[Individual], form: GenomeForm, also: Collection[int] = ()
) -> list[Birth]:
    """Choose a few ancestors, the latest first, by the changes that have lasted.

    Each is a step nearer to the last genome than the one before, or two steps from it any way.
    The first births at which a gene made a lasting leap, as when fins appear, are among them.
    Those whose ids are in `also` are listed too, with their parents.
    """
    changed = births(ancestry, every=False)
    if len(changed) <= MAX_STAGES:
        return changed
    places = {each.id: at for at, each in enumerate(ancestry)}
    line = [birth.individual for birth in changed[:: -(len(changed) // MAX_COMPARED + 1)]]
    left = [distance(form, each.genome, ancestry[-1].genome) for each in line]
    step = max(left[0], 1) / MAX_STAGES
    while len(ids := _stages(line, left, step, form)) >= MAX_STAGES:
        step *= 1.2
    ids += islice(_lasting_leaps(ancestry, form), MAX_LEAPS)
    chosen = {len(ancestry) - 1, *(places[id] for id in ids)}
    chosen |= {max(places[id] - back, 0) for id in also if id in places for back in (0, 1)}
    stages = sorted(chosen)
    later = [Birth(ancestry[at], ancestry[old], at - old - 1) for old, at in pairwise(stages)]
    return [*later[::-1], Birth(ancestry[0], None)]


def _stages(line: list[Individual], left: list[float], step: float, form: GenomeForm) -> list[int]:
    """`left` is each one's distance from the end of the line."""
    chosen = [0]
    for at, each in enumerate(line):
        is_nearer = left[at] < left[chosen[-1]] - step
        if is_nearer or distance(form, line[chosen[-1]].genome, each.genome) > 2 * step:
            chosen.append(at)
    return [line[at].id for at in chosen]


def _lasting_leaps(ancestry: list[Individual], form: GenomeForm) -> Iterator[int]:
    """Yield the id of each birth at which a gene leapt, and ends far from where it leapt from."""
    for parent, young in pairwise(ancestry):
        leapt = set() if young.after_gap else leaps(form, parent.genome, young.genome)
        if leapt and leapt & leaps(form, parent.genome, ancestry[-1].genome):
            yield young.id


def source_of(part: str, listed: list[Birth], parts: Callable[[bytes], list[str]]) -> int:
    """The place in `listed` of the birth since which the line has always had `part`."""
    return next(
        place
        for place, birth in enumerate(listed)
        if birth.forebear is None or part not in parts(birth.forebear.genome)
    )


def mate_has(timeline: Timeline, individual: Individual, part: str) -> bool | None:
    """Whether an individual's second parent has a part. None if that parent is not on record."""
    mate = timeline.run_log.lineage.find(individual.mate)
    return None if mate is None else part in timeline.world.genome.parts(mate.genome)


def is_on_record(timeline: Timeline, individual: Individual) -> bool:
    """Whether this birth is still recorded. Another future gives the same ids to others."""
    found = timeline.run_log.lineage.find(individual.id)
    return found is not None and all(
        getattr(found, field) == getattr(individual, field)
        for field in ("step", "parent", "genome")
    )


def go_to_birth(timeline: Timeline, individual: Individual, progress: Progress) -> None:
    """Go to the moment of a birth, before any later edit of the same step."""
    moment = _moment_of(timeline, individual)
    if individual.step < timeline.first.step:
        first = f"{timeline.world.step_name} {timeline.first.step:,}"
        raise SandboxError(f"It was born before {first}, which is as far back as this run can go.")
    if moment > timeline.end or not is_on_record(timeline, individual):
        raise SandboxError("That birth was in another future, or has been undone.")
    timeline.go(moment, progress)
    # A save does not say which edit made a birth, but the replay that going back began does.
    if (exact := _moment_of(timeline, individual)) != moment:
        timeline.go(exact, progress)


def _moment_of(timeline: Timeline, individual: Individual) -> Moment:
    recorded = timeline.run_log.lineage.find(individual.id) or individual
    earlier = sum(edit_group.step < individual.step for edit_group in timeline.journal)
    edit_groups = max(earlier, recorded.tick - individual.step, timeline.first.edit_groups)
    return Moment(individual.step, edit_groups)

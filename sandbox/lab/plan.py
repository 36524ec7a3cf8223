"""Check a user's request for a sweep, and turn it into a plan whose settings all start."""

import dataclasses
import hashlib
import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from ..catalog import LISTINGS, code_digest, load_world
from ..engine.baseline import added, in_effect
from ..engine.edit_fields import find_setting, is_edit_field, short_name
from ..engine.origin import AnyOrigin, Briefing
from ..engine.schedule import clashes, inexact_edits
from ..engine.timed_edits import added_metrics
from ..engine.timeline import Timeline
from ..engine.until import Until, read_until
from ..errors import SandboxError, blaming, quoted
from ..kit.capabilities import Best, HasFitness
from ..kit.edits import MAX_SEED
from ..kit.params import Parameter, Value, typed
from ..kit.world import AnyWorld
from ..records.tracking import ancestry_metric
from ..storage.scenario import SUFFIX, scenario_path
from ..storage.sources import SAVE_SUFFIX, Overrides, check_effect, launch, resolve, whole
from ..util.files import StrPath
from ..util.numerals import range_values
from ..util.text import counted, is_name
from .design import Design, Setting, Treatment
from .late_edits import check_late_edits
from .measures import Measure
from .task import restored_once

USUAL_SEEDS = 10
MAX_SETTINGS = 1_000
MAX_RUNS = 100_000
MAX_ROWS = 1_000_000  # in one run's series
USUAL_ROWS = 1_000
MAX_NAME = 60

Sources = StrPath | Sequence[StrPath] | Mapping[str, StrPath]
Varied = Iterable[tuple[str, Iterable[object]]]


@dataclass(frozen=True)
class Plan:
    """A checked sweep, with everything that is needed to run it."""

    design: Design
    origins: Mapping[str, AnyOrigin]  # by treatment
    seeds: Sequence[int]
    notes: tuple[str, ...] = ()  # where a source's later edits and the request disagree
    populations: bool = True  # whether to keep each run's last population
    saves: bool = False  # and a save of it
    measures: tuple[Measure, ...] = ()
    restored: Mapping[str, Timeline] = field(default_factory=dict)  # each save, opened once


def plan_sweep(
    origins: Mapping[str, AnyOrigin],
    vary: Varied,
    params: Overrides,
    *,
    seeds: int | Iterable[int],
    steps: int | None,
    first_seed: int = 1,
    every: int | None = None,
    populations: bool = True,
    saves: bool = False,
    until: str | None = None,
    measures: tuple[Measure, ...] = (),
) -> Plan:
    """Check a request for a sweep, start each setting once, and return the plan."""
    world = one_world(origins)
    varied, range_notes = _varied(origins, vary)
    declared = ((setting_in(origins, name), value) for name, value in params.items())
    fixed = {parameter.name: parameter.read(value) for parameter, value in declared}
    if both := repeated(map(short_name, [*varied, *fixed])):
        raise SandboxError(f"{both[0]} is both varied and set")
    if steps is None:
        starts = ((it, it.snapshot.step if it.snapshot else 0) for it in origins.values())
        steps = max(usual_steps(*each) for each in starts)
    steps = whole("the number of steps", steps)
    seeds = _seeds(seeds, first_seed)
    for name, wanted in (("populations", populations), ("saves", saves)):
        if wanted not in (True, False):
            raise SandboxError(f"{name} must be True or False, not {quoted(wanted)}")
    _check_size(len(origins) * math.prod(map(len, varied.values())), len(seeds))

    notes = [f"{name}: {it}" for name, origin in origins.items() for it in _notes(origin, steps)]
    # A new seed begins a future without the edits that lay ahead of a rewound save.
    origins = {name: replace(origin, pending=()) for name, origin in origins.items()}
    treatments = tuple(
        _treatment(number, name, origin)
        for number, (name, origin) in enumerate(origins.items(), start=1)
    )
    metrics = [metric.name for metric in world.metrics]
    for origin in origins.values():
        for name, group in (origin.snapshot.tracks if origin.snapshot else {}).items():
            has_ancestry = group.is_family and name not in origin.first_parent_lines
            metrics += [name, ancestry_metric(name)] if has_ancestry else [name]
        metrics += added_metrics(origin.schedule)
    condition = None if until is None else read_until(until, metrics)
    design = Design(
        world.name,
        treatments,
        varied,
        fixed,
        steps,
        _spacing(steps, every),
        tuple(dict.fromkeys(metrics)),
        milestone_column(world),
        code_digest(world),
        _best_columns(world, [*metrics, *varied]),
        str(condition or ""),
        {measure.name: measure.digest for measure in measures},
    )
    if own := [it for it in repeated([*design.columns, "value"]) if it in design.measures]:
        raise SandboxError(f"a sweep has a column {own[0]!r}; give the measure another name")
    if taken := repeated(design.columns):
        raise SandboxError(f"a tracked count is called {taken[0]!r}, as a column of a sweep is")
    notes += check_late_edits(design, origins)
    restored = {name: run for name, each in origins.items() if (run := restored_once(each))}
    plan = Plan(design, origins, seeds, (), populations, saves, measures, restored)
    for setting in design.settings():
        found = _check_starts(plan, setting, condition)
        notes += [f"{setting.treatment}: {note}" for note in found]
    check_effect([(origins[each.treatment], design.overrides(each)) for each in design.settings()])
    return dataclasses.replace(plan, notes=(*range_notes, *dict.fromkeys(notes)))


def origins_of(sources: Sources) -> dict[str, AnyOrigin]:
    """Read each source as a treatment, under the name that a mapping gives it or else its own."""
    if isinstance(sources, Mapping):
        return named_origins(sources.items())
    listed = (
        sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    )
    return named_origins((None, source) for source in listed)


def named_origins(sources: Iterable[tuple[str | None, StrPath]]) -> dict[str, AnyOrigin]:
    origins = {}
    for name, source in sources:
        origin = resolve(source)
        name = _own_name(source) if name is None else name
        if name in origins:
            raise SandboxError(f"two treatments are called {quoted(name)}; give each its own name")
        origins[name] = origin
    return origins


def usual_steps(origin: AnyOrigin, step: int) -> int:
    """The steps from this one to a scenario's `stop_at`, or else its world's usual number."""
    to_stop = (origin.briefing.stop_at or 0) - step
    return to_stop if to_stop > 0 else load_world(origin.world).default_steps


def milestone_column(world: AnyWorld) -> str:
    return f"steps_to_{world.milestone.name}" if world.milestone else ""


def repeated(things: Iterable[Value]) -> list[Value]:
    """The values that occur more than once."""
    return [thing for thing, times in Counter(things).items() if times > 1]


def spelled_out(
    name: str, listed: Iterable[object], most: int, whole: bool = False
) -> tuple[list[object], list[str]]:
    """Expand each FIRST:LAST:STEP in a list. Also return a note on each that stops short."""
    values: list[object] = []
    notes = []
    for each in listed:
        if isinstance(each, str) and ":" in each:
            with blaming(name):
                numbers, lands = range_values(each, most, whole)
            values += numbers
            notes += [] if lands else [f"{name}: the steps of {each} stop at {numbers[-1]}."]
        else:
            values.append(each)
        if len(values) > most:
            raise SandboxError(f"{name} is limited to {most:,} values")
    return values, notes


def values_of(parameter: Parameter, listed: Iterable[object]) -> tuple[list[object], list[str]]:
    """Expand the ranges among a parameter's values, as `spelled_out` does."""
    if parameter.choices:  # whose names may hold a colon
        return list(islice(listed, len(parameter.choices) + 1)), []
    return spelled_out(parameter.name, listed, MAX_SETTINGS, parameter.kind is int)


def _seeds(seeds: int | Iterable[int], first_seed: int) -> Sequence[int]:
    """Check a count or a list of seeds, and return the seeds."""
    if isinstance(seeds, str | bytes) or not np.iterable(seeds):
        number = whole("the number of seeds", seeds, 1, MAX_RUNS)
        first = whole("the first seed", first_seed, 0, MAX_SEED - number + 1)
        return range(first, first + number)
    if first_seed != 1:
        raise SandboxError("a first seed goes with a number of seeds, not with a list of them")
    listed = [whole("a seed", seed) for seed in islice(seeds, MAX_RUNS + 1)]
    if not 1 <= len(listed) <= MAX_RUNS:
        raise SandboxError(f"a list of seeds needs from 1 to {MAX_RUNS:,} of them")
    if twice := repeated(listed):
        raise SandboxError(f"the seed {twice[0]} is listed twice")
    return listed


def _best_columns(world: AnyWorld, taken: list[str]) -> tuple[str, ...]:
    names = [f"best_{name}" for name in Best._fields] if isinstance(world, HasFitness) else []
    return tuple(f"{name}_so_far" if name in taken else name for name in names)


def _own_name(source: StrPath) -> str:
    name = os.fspath(source).strip()
    return (
        name.lower()
        if name.lower() in LISTINGS or scenario_path(name)
        else Path(name).stem[:MAX_NAME]
    )


def one_world(origins: Mapping[str, AnyOrigin]) -> AnyWorld:
    """The world that all the treatments share. Raise SandboxError if they differ."""
    worlds = list(dict.fromkeys(origin.world for origin in origins.values()))
    if not worlds:
        raise SandboxError("a sweep needs a source")
    if len(worlds) > 1:
        raise SandboxError(f"treatments must be of one world, not of {' and '.join(worlds)}")
    return load_world(worlds[0])


def setting_in(origins: Mapping[str, AnyOrigin], name: str) -> Parameter:
    """Find a parameter, or a field of a named edit, which every treatment must then have."""
    one_world(origins)
    for treatment, origin in reversed(list(origins.items())):
        with blaming(treatment) if is_edit_field(name) else nullcontext():
            parameter = find_setting(origin, name)
    return parameter


def _varied(
    origins: Mapping[str, AnyOrigin], vary: Varied
) -> tuple[dict[str, tuple[Value, ...]], list[str]]:
    """Check each parameter's values. Return them, with a note on each range that stops short."""
    varied, notes = dict[str, tuple[Value, ...]](), []
    for given, listed in vary:
        parameter = setting_in(origins, str(given))
        name = parameter.name
        if short_name(name) in map(short_name, varied):
            raise SandboxError(f"{name} is varied twice; give all its values at once")
        if isinstance(listed, str) and ":" in listed:
            listed = [listed]
        if isinstance(listed, str) or not isinstance(listed, Iterable):
            raise SandboxError(f"{name} needs a list of values, not {quoted(listed)}")
        every_value, stopping_short = values_of(parameter, listed)
        values = varied[name] = tuple(map(parameter.read, every_value))
        if not values:
            raise SandboxError(f"{name} is varied, but has no values")
        if twice := repeated(values):
            raise SandboxError(f"{name} has the value {typed(twice[0])} twice")
        notes += stopping_short
    return varied, notes


def _notes(origin: AnyOrigin, steps: int) -> list[str]:
    start = origin.snapshot.step if origin.snapshot else 0
    notes = []
    if pending := [group for group in origin.pending if group.step <= start + steps]:
        notes.append(
            f"It was rewound, and the runs leave out {counted(len(pending), 'later edit')}, "
            f"starting with “{pending[0]}” at step {pending[0].step:,}."
        )
    return notes


def _check_size(settings: int, seeds: int) -> None:
    if settings > MAX_SETTINGS:
        raise SandboxError(f"a sweep is limited to {MAX_SETTINGS:,} settings, not {settings:,}")
    if settings * seeds > MAX_RUNS:
        raise SandboxError(f"a sweep is limited to {MAX_RUNS:,} runs, not {settings * seeds:,}")


def _spacing(steps: int, every: int | None) -> int:
    """The steps between recorded rows: `every`, or by default a round number."""
    if every is None:
        rounds = (digit * 10**power for power in count() for digit in (1, 2, 5))
        return next(each for each in rounds if steps <= each * USUAL_ROWS)
    every = whole("every", every, low=1)
    if steps > every * MAX_ROWS:
        least = -(-steps // MAX_ROWS)
        raise SandboxError(
            f"a series is limited to {MAX_ROWS:,} rows; every must be {least:,} or more"
        )
    return every


def _treatment(number: int, name: str, origin: AnyOrigin) -> Treatment:
    if not (isinstance(name, str) and len(name.strip()) <= MAX_NAME and is_name(name)):
        raise SandboxError(f"a treatment needs a name of 1 to {MAX_NAME} printable characters")
    file = f"sources/{number}{SAVE_SUFFIX if origin.snapshot else SUFFIX}"
    return Treatment(name, file, source_digest(origin))


def source_digest(origin: AnyOrigin) -> str:
    """Hash everything in a source that affects a sweep's runs."""
    if snapshot := origin.snapshot:  # a parameter added since does not make it another source
        params = in_effect(origin.world, snapshot.params, added(origin.world))
        origin = replace(origin, snapshot=replace(snapshot, params=params))
    origin = replace(origin, seed=None, briefing=Briefing(), first_parent_lines=())
    rules = msgspec.json.encode(origin, order="sorted")
    return hashlib.sha256(rules).hexdigest()


def _check_starts(plan: Plan, setting: Setting, until: Until | None) -> list[str]:
    """Check that a setting can start, and return a note on whatever would surprise its user."""
    values = (f"{name}={typed(value)}" for name, value in setting.values.items())
    design, overrides = plan.design, plan.design.overrides(setting)
    with blaming(", ".join([setting.treatment, *values])):
        origin = design.edited(plan.origins[setting.treatment], setting)
        timeline = launch(origin, plan.seeds[0], overrides, plan.restored.get(setting.treatment))
        simulation = timeline.simulation
        # A change of parameters can renew a limit, so only the changed settings would go on.
        if origin.snapshot and design.steps and simulation.ending:
            raise SandboxError(f"its runs would take no step. {simulation.ending}")
    start, last = simulation.step, simulation.step + design.steps
    notes = clashes(origin, overrides.keys(), True, (start, last))
    notes += inexact_edits(origin.schedule, simulation, last)
    if timeline.meets(until):
        notes.append(f"“{until}” can hold at the start, and such a run takes no step.")
    if setting.number == 1 and not simulation.ending:
        simulation.advance(1)  # compiles the rules once, and not in every process
    return notes

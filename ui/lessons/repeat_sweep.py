"""Run a lesson's repeats as a sweep, and turn the results into lines."""

import dataclasses

from msgspec.structs import replace

from sandbox.engine.lesson import Repeat
from sandbox.engine.origin import AnyOrigin, Briefing
from sandbox.lab.loaded_runs import LoadedRuns
from sandbox.lab.plan import Plan, plan_sweep
from sandbox.lab.run_lines import RunLines, run_lines
from sandbox.lessons.variants import handout_of, variant_origin

REPEAT_ROWS = 300


def plan_repeat(origin: AnyOrigin, repeat: Repeat) -> Plan:
    """Plan runs of the lesson's world and of the variants beside it, on seeds 1, 2, 3 and so on."""
    names = dict.fromkeys((repeat.variant or handout_of(origin).lesson.name, *repeat.beside))
    origins = {name: replace(variant_origin(origin, name), briefing=Briefing()) for name in names}
    steps = repeat.run_to or origin.briefing.stop_at or 0
    every = max(1, steps // REPEAT_ROWS)
    return plan_sweep(
        origins, (), {}, seeds=repeat.times, steps=steps, every=every, populations=False
    )


def repeat_lines(loaded_runs: LoadedRuns, repeat: Repeat) -> RunLines:
    """Make a group of lines for each metric and variant."""
    found = [run_lines(loaded_runs, *measure, repeat.axis) for measure in repeat.measures]
    if len(found) == 1:
        return found[0]
    titles = repeat.titles or [metric for metric, _ in repeat.measures]
    settings = {
        f"{title}, {label}" if repeat.beside else title: lines
        for title, each in zip(titles, found, strict=True)
        for label, lines in each.settings.items()
    }
    unit = "Per cent" if found[0].is_share else "Value"
    return dataclasses.replace(
        found[0], column=unit.lower(), axis=repeat.axis or unit, settings=settings
    )

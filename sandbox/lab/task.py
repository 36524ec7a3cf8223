"""One run of a sweep. It needs no file, so it can run in any process on any machine."""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ..analysis.genomes.best import best_so_far
from ..analysis.groups.population_table import population_table
from ..catalog import LISTINGS, Fingerprint, fingerprint
from ..engine.milestone import first_reached
from ..engine.origin import AnyOrigin
from ..engine.repeats import Repeatable
from ..engine.schedule import check_made, refusal
from ..engine.timeline import Timeline
from ..engine.until import read_until
from ..errors import SandboxError
from ..kit.edits import Reseed, SetParams
from ..kit.params import Value
from ..records.history import MetricRows
from ..storage import savefile
from ..storage.document import Document
from ..storage.sources import launch
from ..storage.tables import CsvWriter, SeriesWriter
from ..util.threads import using_threads
from .design import Design, Outcome, Setting
from .measures import Measure, take_measures
from .populations import packed, renamed, types_of

MAX_CAUSE = 300


@dataclass(frozen=True)
class Task:
    design: Design
    setting: Setting
    seed: int
    origin: AnyOrigin
    rules: Fingerprint  # of the process that planned it, which the one that runs it must share
    population: bool = True  # whether to return its last population
    save: bool = False
    fork: bool = True  # as `start_run` takes it
    measures: tuple[Measure, ...] = ()
    restored: Timeline | None = None  # as `launch` takes it
    # If given, the run repeats this future's edits, and goes on past one that the world refuses.
    # It is not recorded, so it needs no digest.
    future: Repeatable | None = None

    def bare(self) -> "Task":
        """The same run, for its digest and metrics alone."""
        return replace(self, population=False, save=False, measures=())


@dataclass(frozen=True)
class TaskResult:
    outcome: Outcome
    series: str = ""  # as CSV
    totals: str = ""  # as CSV, if the series leaves out steps
    population: bytes = b""  # as gzipped CSV
    population_types: dict[str, str] = field(default_factory=dict)
    save: bytes = b""
    has_refused: bool = False  # one of the edits of the task's `future`


def run_task(task: Task, is_cancelled: Callable[[], bool] = lambda: False) -> TaskResult:
    """Run the task. Any error is returned as its outcome."""
    try:
        with using_threads(1):  # the sweep's other runs have the other cores
            return _run_task(task, is_cancelled)
    except SandboxError as error:
        return failure(task, str(error))
    except Exception as error:
        return failure(task, f"{type(error).__name__}: {error}")


def failure(task: Task, cause: str) -> TaskResult:
    return TaskResult(
        Outcome(task.setting.number, task.seed, error=" ".join(cause.split())[:MAX_CAUSE])
    )


def restored_once(origin: AnyOrigin) -> Timeline | None:
    """Restore an origin's snapshot, if it has one, for many tasks to copy.

    A plug-in's World need not pickle, so each of its runs restores the snapshot for itself.
    """
    return Timeline.begin(origin) if origin.snapshot and not LISTINGS[origin.world].plugin else None


def start_run(
    origin: AnyOrigin,
    seed: int,
    overrides: dict[str, Value],
    fork: bool,
    restored: Timeline | None = None,
) -> Timeline:
    """Start a sweep's run. Without `fork`, a save is reseeded as sweeps did before version 0.3."""
    if fork or not origin.snapshot:
        return launch(origin, seed, overrides, restored=restored)
    timeline = launch(origin)
    timeline.edit(Reseed(seed), *([SetParams(overrides)] if overrides else []))
    return timeline


def _run_task(task: Task, is_cancelled: Callable[[], bool]) -> TaskResult:
    design = task.design
    if (found := fingerprint(design.world)) != task.rules:
        whose = "Demiurge's" if found.plugin == task.rules.plugin else "the plug-in's"
        return failure(task, f"{whose} code is not what this sweep began with; restart Demiurge")
    if task.future:
        timeline = task.future.begin(task.seed, task.restored)
    else:
        overrides = design.overrides(task.setting)
        timeline = start_run(task.origin, task.seed, overrides, task.fork, task.restored)
    start, milestone, text = timeline.step, timeline.world.milestone, io.StringIO()
    out = CsvWriter(text, [*design.leading, "step", *design.metrics])
    series = SeriesWriter(
        out, design.metrics, design.every, [*task.setting.cells.values(), task.seed]
    )
    sums = io.StringIO()
    totals = SeriesWriter(CsvWriter(sums, ["step", *design.totals]), design.totals, design.every)

    def record(rows: MetricRows, always: bool = False) -> None:
        if due := rows.where(always | (rows.steps % design.every == 0)).under(design.metrics):
            series.add(due, always=always)
            if design.every > 1:
                flat = due.sums().reshape(len(due), -1)
                totals.add(MetricRows(design.totals, due.steps, flat), always=always)

    record(rows := timeline.latest, always=True)
    reached, has_refused = first_reached(milestone, rows), False
    until = read_until(design.until, design.metrics) if design.until else None
    for step_result in timeline.play(design.steps, until):
        assert step_result.rows is not None
        if is_cancelled():
            return failure(task, "it was stopped")
        if task.future:
            has_refused |= bool(refusal(step_result.events))
        else:
            check_made(step_result.events)
        record(rows := step_result.rows)
        if math.isnan(reached):
            reached = first_reached(milestone, step_result.rows)
    simulation = timeline.simulation
    record(rows.where(slice(-1, None)), always=True)
    measures, measure_error = take_measures(task.measures, timeline)
    outcome = Outcome(
        task.setting.number,
        task.seed,
        simulation.step,
        simulation.ending is not None,
        reached - start,
        simulation.values(),
        digest="" if task.future else simulation.digest(),
        best=best_so_far(timeline) if design.best else None,
        until=simulation.step - start if timeline.meets(until) else math.nan,
        measures=measures,
        measure_error=measure_error,
    )
    living = renamed(population_table(timeline), design.leading) if task.population else {}
    return TaskResult(
        outcome,
        text.getvalue(),
        sums.getvalue() if design.every > 1 else "",
        packed(task.setting.cells | {"seed": task.seed}, living) if living else b"",
        types_of(living) if living and len(living["id"]) else {},
        savefile.encode(Document(timeline)) if task.save else b"",
        has_refused,
    )

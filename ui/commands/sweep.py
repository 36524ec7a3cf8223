"""`demiurge sweep`: every setting over many seeds."""

import os
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sandbox import SandboxError
from sandbox.errors import blaming, quoted
from sandbox.kit.params import assignments, find
from sandbox.kit.world import AnyWorld
from sandbox.lab.dispatch import SweepProgress, executor_for, run_plan
from sandbox.lab.folder import RUNS
from sandbox.lab.plan import MAX_RUNS, named_origins, one_world, plan_sweep, spelled_out
from sandbox.util.file_choices import split_choices
from sandbox.util.files import path_of
from sandbox.util.numerals import WITH_COMMAS, listed_values

from ..common.signals import stopping_on_signals
from .options import FirstSeed, Settings, number, print_note, progress_bar

if TYPE_CHECKING:
    from rich.progress import Progress

SOME_FAILED = 1
LOG_SECONDS = 10  # between lines of progress, where there is no terminal for a bar
MAX_FAILURES = 10


def sweep(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...", help="Several are compared as treatments; NAME=SOURCE names one."
        ),
    ],
    seeds: Annotated[
        str,
        typer.Option(metavar="N|A,B,C", help="How many runs at each setting, or a list of seeds."),
    ],
    steps: Annotated[int, number("Counted from the source's current step.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B,C", help="Try each of these values, or FIRST:LAST:STEP."),
    ] = None,
    settings: Settings = None,
    first_seed: FirstSeed = 1,
    every: Annotated[
        int | None,
        number("Record every Nth step. By default, up to 1,000 steps a run."),
    ] = None,
    populations: Annotated[bool, typer.Option(help="Keep each run's last population.")] = True,
    saves: Annotated[bool, typer.Option("--saves", help="Keep a save of each run.")] = False,
    jobs: Annotated[int | None, number("Use N processes.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")
    ] = None,
) -> None:
    """Run every setting over many seeds. The same command goes on where it stopped."""
    make_executor = executor_for(jobs, scheduler)
    origins = named_origins(map(_treatment, sources))
    plan = plan_sweep(
        origins,
        [_values(one_world(origins), text) for text in vary or ()],
        assignments(settings or ()),
        seeds=_seeds(seeds),
        steps=steps,
        first_seed=first_seed,
        every=every,
        populations=populations,
        saves=saves,
    )
    for note in plan.notes:
        print_note(note)
    with stopping_on_signals() as stop, progress_bar(timed=False) as bar:
        sweep_progress = run_plan(plan, out, make_executor, _ProgressDisplay(bar), stop)
    if sweep_progress.notice:
        print_note(sweep_progress.notice)
    for failure in sweep_progress.failures[:MAX_FAILURES]:
        print_note(f"Setting {failure.setting}, seed {failure.seed} failed: {failure.error}")
    if sweep_progress.done < sweep_progress.total:
        print_note(f"Interrupted at {sweep_progress}. The same command goes on from here.")
        raise typer.Exit(stop.status)
    earlier = f" ({sweep_progress.found:,} from before)" if sweep_progress.found else ""
    print_note(f"{sweep_progress}{earlier}: {out / RUNS}")
    if sweep_progress.failures:
        raise typer.Exit(SOME_FAILED)


class _ProgressDisplay:
    def __init__(self, bar: "Progress") -> None:
        self._bar, self._task, self._last_logged = bar, bar.add_task("Starting"), time.monotonic()

    def __call__(self, sweep_progress: SweepProgress) -> None:
        self._bar.update(
            self._task,
            description=str(sweep_progress),
            completed=sweep_progress.done,
            total=sweep_progress.total,
        )
        if self._bar.disable and time.monotonic() - self._last_logged > LOG_SECONDS:
            self._last_logged = time.monotonic()
            print_note(str(sweep_progress))


def _treatment(text: str) -> tuple[str | None, str]:
    """Split NAME=SOURCE. An existing file whose name has an equals sign is left whole."""
    name, equals, source = text.partition("=")
    file, _ = split_choices(path_of(text))
    is_named = equals and not os.path.exists(file)  # noqa: PTH110 (Path's own raises on some names)
    return (name.strip(), source) if is_named else (None, text)


def _seeds(text: str) -> int | list[int]:
    """Read `--seeds`. A single number means that many seeds. For seed 7 alone, write `7,`."""
    text = text.strip()
    if re.fullmatch(r"[-+]?\d{1,30}", digits := text.replace(",", "")):
        has_thousands = re.fullmatch(WITH_COMMAS, text)
        if digits == text or (has_thousands and ",0" in text):
            return int(digits)
        if has_thousands and int(digits) <= MAX_RUNS:
            raise SandboxError(
                f"--seeds {text} could be a count or two seeds. Write {digits} for that many, "
                f"or put a comma at the end of the list: {text},"
            )
    parts = [part.strip() for part in re.split(r"[,;]", text) if part.strip()]
    listed, notes = spelled_out("--seeds", parts, MAX_RUNS, whole=True)
    if not all(re.fullmatch(r"0|[1-9]\d{0,29}", str(each)) for each in listed):
        raise SandboxError(
            f"--seeds takes a count, or whole numbers such as 3,7 or 10:50:10, not {quoted(text)}"
        )
    for note in notes:
        print_note(note)
    return [int(str(each)) for each in listed]


def _values(world: AnyWorld, text: str) -> tuple[str, list[str]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise SandboxError(f"--vary takes KEY=A,B,C, not {quoted(text)}")
    parameter = find(world.params, name)
    with blaming(parameter.name):
        return name, listed_values(values, parameter.high)

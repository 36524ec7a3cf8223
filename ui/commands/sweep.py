"""`demiurge sweep`: every setting over many seeds."""

import os
import re
import runpy
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sandbox import Run, SandboxError
from sandbox.engine.origin import AnyOrigin
from sandbox.errors import blaming, quoted, unknown
from sandbox.kit.params import assignments
from sandbox.lab.dispatch import SweepProgress, executor_for, run_plan
from sandbox.lab.folder import RUNS
from sandbox.lab.folder_writer import new_folder
from sandbox.lab.measures import Measure, measures_of
from sandbox.lab.plan import (
    MAX_RUNS,
    USUAL_SEEDS,
    named_origins,
    plan_sweep,
    setting_in,
    spelled_out,
)
from sandbox.util.file_choices import split_choices
from sandbox.util.files import path_of
from sandbox.util.numerals import WITH_COMMAS, listed_values

from ..common.signals import stopping_on_signals
from .options import FirstSeed, Settings, UntilText, number, print_note, progress_bar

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
    ] = str(USUAL_SEEDS),
    steps: Annotated[int | None, number("Counted from the source's current step.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the results. By default, a new folder.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B,C",
            help="Try these values, or FIRST:LAST:STEP. KEY is a parameter, or EDIT.FIELD.",
        ),
    ] = None,
    settings: Settings = None,
    until: UntilText = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE.py:FUNCTION",
            help="Record what this function gives for each run. NAME=FILE.py:FUNCTION names it.",
        ),
    ] = None,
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
    """Run every setting over many seeds. With the same --out, it goes on where it stopped."""
    make_executor = executor_for(jobs, scheduler)
    origins = named_origins(map(_treatment, sources))
    plan = plan_sweep(
        origins,
        [_values(origins, text) for text in vary or ()],
        assignments(settings or ()),
        seeds=_seeds(seeds),
        steps=steps,
        first_seed=first_seed,
        every=every,
        populations=populations,
        saves=saves,
        until=until,
        measures=_measures(measure or []),
    )
    for note in plan.notes:
        print_note(note)
    if out is None:
        out = new_folder(plan.design.world)
        print_note(f'Writing a new folder. To go on with it later, add --out "{out}"')
    with stopping_on_signals() as stop, progress_bar(timed=False) as bar:
        sweep_progress = run_plan(plan, out, make_executor, _ProgressDisplay(bar), stop)
    for notice in filter(None, (sweep_progress.notice, sweep_progress.measure_notice)):
        print_note(notice)
    for failure in sweep_progress.failures[:MAX_FAILURES]:
        print_note(f"Setting {failure.setting}, seed {failure.seed} failed: {failure.error}")
    if sweep_progress.done < sweep_progress.total:
        print_note(f"Interrupted at {sweep_progress}. The same command goes on from here.")
        raise typer.Exit(stop.status)
    earlier = f" ({sweep_progress.found:,} from before)" if sweep_progress.found else ""
    print_note(f"{sweep_progress}{earlier}: {out / RUNS}")
    if sweep_progress.failures or sweep_progress.unmeasured:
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


def _measures(texts: list[str]) -> tuple[Measure, ...]:
    """Run each file of `--measure` once, as Python would run a script, and pack its functions."""
    functions, files = {}, dict[str, dict[str, object]]()
    for text in texts:
        named, _, function = text.rpartition(":")
        if not (named and function.isidentifier()):
            raise SandboxError(f"--measure takes FILE.py:FUNCTION, not {quoted(text)}")
        name, file = _treatment(named)
        if file not in files:
            files[file] = _names_in(path_of(file))
        if function not in files[file]:
            raise SandboxError(f"{file}: {unknown('function', function, files[file])}")
        if (name or function) in functions:
            raise SandboxError(f"two measures are called {quoted(name or function)}")
        functions[name or function] = files[file][function]
    return measures_of(functions, Run)


def _names_in(path: Path) -> dict[str, object]:
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on some names)
        raise SandboxError(f"{path}: no such file")
    sys.path.insert(0, folder := str(path.resolve().parent))  # for the files beside it
    try:
        return runpy.run_path(str(path))
    except Exception as error:
        raise SandboxError(f"{path} cannot be run: {type(error).__name__}: {error}") from None
    finally:
        sys.path.remove(folder)


def _values(origins: dict[str, AnyOrigin], text: str) -> tuple[str, list[str]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise SandboxError(f"--vary takes KEY=A,B,C, not {quoted(text)}")
    parameter = setting_in(origins, name)
    with blaming(parameter.name):
        return name, listed_values(values, parameter.high)

"""`demiurge plot` and `demiurge summary`: compare the runs in a folder."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox import SandboxError
from sandbox.lab.alignment import aligned
from sandbox.lab.comparison import Comparison, compare, read_window
from sandbox.lab.loaded_runs import files_read, load_runs
from sandbox.lab.response import response
from sandbox.lab.rows import pupil_rows, run_rows, setting_rows
from sandbox.lab.run_lines import run_lines
from sandbox.lab.summary import footnote, summary_table
from sandbox.storage.tables import write_rows
from sandbox.util.files import path_of

from ..common.file_formats import FIGURE_KINDS, check_table_names, kind_of
from .options import Json, check_outputs, check_unread, output, print_json, print_note, print_table

Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="A sweep's folder, or one of saved worlds.")
]
MetricName = Annotated[
    str, typer.Option(metavar="NAME", help="A metric, a measure, reached or steps_to_until.")
]
Aligned = Annotated[bool, typer.Option("--aligned", help="Count steps from each run's start.")]
WindowText = Annotated[
    str | None,
    typer.Option(
        metavar="FIRST:LAST", help="Take each run's mean over these steps, not its last value."
    ),
]
Only = Annotated[
    str | None,
    typer.Option(metavar="SETTINGS", help="Keep only a treatment, or those with KEY=VALUE."),
]


def plot(
    folder: Folder,
    metric: MetricName,
    out: Annotated[Path, output("A .png or .svg figure, or its numbers as .csv.")],
    window: WindowText = None,
    only: Only = None,
    log: Annotated[bool, typer.Option("--log", help="Use a logarithmic scale.")] = False,
    each: Annotated[bool, typer.Option("--each", help="Draw a line for each run.")] = False,
    share_of: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Draw each run as a percentage of this other metric."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Draw each run's value against this one."),
    ] = None,
    align: Aligned = False,
) -> None:
    """Draw a median and a band for each setting, and the runs side by side."""
    kind_of(out, FIGURE_KINDS)
    if (each := each or share_of is not None) and (window, against) != (None, None):
        extra = "--window" if against is None else "--against"
        raise SandboxError(f"a line for each run shows every step, so leave out {extra}")
    _check_outputs(folder, out)
    comparison = _compare(folder, metric, window, only, align)
    shown = comparison if against is None else response(comparison, against)
    if missing := comparison.loaded_runs.missing_caveat:  # a table of numbers has no caption
        print_note(missing)

    from ..common.application import application
    from ..plots.figure import save_figure
    from ..plots.outcomes import comparison_figure
    from ..plots.runs import runs_figure

    application(offscreen=True)
    if each:
        save_figure(runs_figure(run_lines(comparison.loaded_runs, metric, share_of), log=log), out)
    else:
        save_figure(comparison_figure(shown, log), out)


def summary(
    folder: Folder,
    metric: MetricName,
    window: WindowText = None,
    control: Annotated[
        str | None,
        typer.Option(
            metavar="SETTING", help="Its number, name or KEY=VALUE. By default, the first."
        ),
    ] = None,
    only: Only = None,
    align: Aligned = False,
    json: Json = False,
    csv: Annotated[Path | None, output("Write a row for each setting.")] = None,
    runs: Annotated[Path | None, output("Write a row for each run.")] = None,
    pupils: Annotated[
        Path | None, output("Write a row for each hand-in, with its answers and marks.")
    ] = None,
) -> None:
    """Print each setting's figures, and its difference from a control."""
    _check_outputs(folder, csv, runs, pupils)
    check_table_names(csv, runs, pupils)
    comparison = _compare(folder, metric, window, only, align, control, needs_runs=pupils is None)
    if pupils:
        write_rows(pupils, pupil_rows(comparison.loaded_runs))
    if csv:
        write_rows(csv, setting_rows(comparison))
    if runs:
        write_rows(runs, run_rows(comparison.loaded_runs, comparison))
    if json:
        facts: dict[str, object] = {"metric": comparison.metric.name, "window": comparison.window}
        facts |= {} if comparison.window or comparison.step is None else {"step": comparison.step}
        chosen = comparison.control.setting.number
        if comparison.caveat:
            print_note(comparison.caveat)
        print_json(facts | {"control": chosen, "settings": setting_rows(comparison)})
    else:
        print_table(summary_table(comparison))
        print(f"\n{footnote(comparison)}")


def _check_outputs(folder: Path, *paths: Path | None) -> None:
    check_outputs(*paths)
    if any(paths):
        check_unread(paths, files_read(path_of(folder)))


def _compare(
    folder: Path,
    metric: str,
    window: str | None,
    only: str | None,
    align: bool,
    control: str | None = None,
    *,
    needs_runs: bool = True,
) -> Comparison:
    span = None if window is None else read_window(window)
    loaded_runs = aligned(load_runs(folder)) if align else load_runs(folder)
    for problem in loaded_runs.unread:
        print_note(f"Left out {problem}")
    comparison = compare(
        loaded_runs if only is None else loaded_runs.only(only), metric, span, control
    )
    if needs_runs and not any(group.outcomes for group in comparison.groups):
        raise SandboxError(f"{folder} holds no finished run yet")
    return comparison

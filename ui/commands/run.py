"""`demiurge run`: a run with no window."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from sandbox import savefile
from sandbox.params import assignments
from sandbox.scenario import tracked_names
from sandbox.sources import open_source, whole
from sandbox.tables import Series, table
from sandbox.timeline import Timeline

from .options import (
    INTERRUPTED,
    Json,
    Seed,
    Settings,
    Source,
    catching_ctrl_c,
    check_outputs,
    output,
    print_figures,
    print_json,
    progress_bar,
    tell,
)


def run(
    source: Source,
    seed: Seed = None,
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="Counted from where the source stands.")
    ] = None,
    settings: Settings = None,
    json: Json = False,
    save: Annotated[Path | None, output("Save the world at the end.")] = None,
    csv: Annotated[Path | None, output("Write the metrics of every step.")] = None,
    every: Annotated[int, typer.Option(metavar="N", help="Write only every Nth step.")] = 1,
    png: Annotated[Path | None, output("Draw the world at the end.")] = None,
) -> None:
    """Run a world with no window, and print its metrics. Ctrl+C keeps what has been reached."""
    whole("--every", every, low=1)
    steps = None if steps is None else whole("--steps", steps)
    check_outputs(save, csv, png)
    timeline = open_source(source, seed, assignments(settings or ()))
    if timeline.notice:
        tell(timeline.notice)
    steps = _usual_steps(timeline) if steps is None else steps

    with catching_ctrl_c() as interrupted:
        with ExitStack() as stack:
            series = stack.enter_context(_series(timeline, csv, every)) if csv else None
            bar = stack.enter_context(progress_bar())
            task = bar.add_task(f"{timeline.world.name}, seed {timeline.present.seed}", total=steps)
            for passage in timeline.play(steps):
                assert passage.rows is not None
                bar.advance(task, len(passage.rows))
                if series:
                    series.add(passage.rows)
                if interrupted.is_set():
                    break
        if save:
            savefile.save(timeline, save)
    if png:
        from ..picture import Studio, save_png

        save_png(Studio(timeline).picture(), png)
    _report(timeline, json)
    if interrupted.is_set():
        tell(f"Interrupted at {timeline.world.step_name} {timeline.step:,}.")
        raise typer.Exit(INTERRUPTED)


def _usual_steps(timeline: Timeline) -> int:
    to_stop = (timeline.origin.briefing.stop_at or 0) - timeline.step
    return to_stop if to_stop > 0 else timeline.world.default_steps


@contextmanager
def _series(timeline: Timeline, path: Path, every: int) -> Iterator[Series]:
    first = timeline.present.measure()
    later = tracked_names(
        (*timeline.origin.schedule, *timeline.journal[timeline.moment.gestures :])
    )
    names = list(dict.fromkeys([*first.names, *later]))
    with table(path, ["step", *names]) as out:
        series = Series(out, names, every)
        series.add(first, always=True)
        yield series
        series.add(timeline.present.measure(), always=True)


def _report(timeline: Timeline, json: bool) -> None:
    present = timeline.present
    if present.ending:
        tell(present.ending)
    facts = {
        "world": timeline.world.name,
        "seed": present.seed,
        "step": present.step,
        "finished": present.ending is not None,
        "digest": present.digest(),
    }
    if json:
        print_json(facts | {"metrics": present.values()})
    else:
        print_figures(facts | present.values())

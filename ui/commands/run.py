"""`demiurge run`: a run with no window."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sandbox import SandboxError
from sandbox.analysis.descent.phylogeny import phylogeny
from sandbox.analysis.descent.species_table import species_table
from sandbox.analysis.exports.tree_sequence import (
    TREES_SUFFIX,
    check_tree_sequence,
    tree_sequence_file,
)
from sandbox.analysis.exports.vcf import VCF_SUFFIX, check_vcf, write_vcf
from sandbox.analysis.genomes.best import best_so_far
from sandbox.analysis.groups.population_table import population_table
from sandbox.engine.run_log import EDIT, SCHEDULED
from sandbox.engine.schedule import refusal
from sandbox.engine.timeline import StepResult, Timeline
from sandbox.engine.until import Until, read_until
from sandbox.kit.params import assignments
from sandbox.lab.design import REACHED, UNTIL
from sandbox.lab.plan import usual_steps
from sandbox.storage.document import Document
from sandbox.storage.overwriting import save_without_loss
from sandbox.storage.sources import check_save_name, locate, open_document, whole
from sandbox.storage.tables import SeriesWriter, table, write_columns
from sandbox.util.files import check_suffix

from ..common.file_formats import (
    FIGURE_KINDS,
    check_phylogeny_name,
    check_population_name,
    check_table_names,
    frame_spacing,
    kind_of,
)
from ..common.signals import StopRequest, stopping_on_signals
from .options import (
    Json,
    Seed,
    Settings,
    Source,
    UntilText,
    check_outputs,
    check_unread,
    number,
    output,
    print_json,
    print_note,
    print_values,
    progress_bar,
)
from .outputs import Outputs

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

FAILED = 1


def run(
    source: Source,
    seed: Seed = None,
    steps: Annotated[int | None, number("Counted from the source's current step.")] = None,
    until: UntilText = None,
    settings: Settings = None,
    threads: Annotated[int | None, number("The most to use. By default, one a core.")] = None,
    json: Json = False,
    save: Annotated[Path | None, output("Save the world at the end.")] = None,
    csv: Annotated[Path | None, output("Write the metrics of every step taken.")] = None,
    every: Annotated[int, number("Write only every Nth step.")] = 1,
    png: Annotated[Path | None, output("Draw the world at the end, as .png.")] = None,
    plot: Annotated[Path | None, output("Draw a page of plots, as .png, .svg or .csv.")] = None,
    page: Annotated[
        str | None, typer.Option(metavar="NAME", help="The page to draw, as the window names it.")
    ] = None,
    video: Annotated[Path | None, output("Record a video, as .mp4 or .gif.")] = None,
    frame_every: Annotated[
        int | None, number("Record every Nth step. By default, 300 frames.")
    ] = None,
    population: Annotated[
        Path | None, output("Write the living at the end, as .csv or .vcf.")
    ] = None,
    species: Annotated[Path | None, output("Write every species that has lived, as .csv.")] = None,
    tree: Annotated[
        Path | None,
        typer.Option(
            "--phylogeny",
            metavar="FILE",
            help="Write every birth as .csv, one tree as .nwk, or a tree sequence as .trees.",
        ),
    ] = None,
) -> None:
    """Run a world with no window, and print its metrics. Ctrl+C keeps the results so far."""
    whole("--every", every, low=1)
    threads = None if threads is None else whole("--threads", threads, low=1)
    steps = None if steps is None else whole("--steps", steps)
    frame_every = None if frame_every is None else whole("--frame-every", frame_every, low=1)
    if (page is not None and not plot) or (frame_every and not video):
        raise SandboxError("--page goes with --plot, and --frame-every with --video")
    check_outputs(save, csv, png, plot, video, population, species, tree)
    # A save may replace its own source.
    check_unread([csv, png, plot, video, population, species, tree], [locate(source)])
    if save:
        check_save_name(save)
    check_suffix(png, ".png")
    check_table_names(csv, species)
    check_population_name(population)
    check_phylogeny_name(tree)
    document = open_document(source, seed, assignments(settings or ()))
    timeline = document.timeline
    timeline.threads = threads
    condition = None if until is None else read_until(until, timeline.metric_names)
    if species:
        species_table(timeline.simulation)  # a world that has none is refused before it runs
    if as_vcf := _ends_in(population, VCF_SUFFIX):
        check_vcf(timeline.simulation)
    if as_tree_sequence := _ends_in(tree, TREES_SUFFIX):
        check_tree_sequence(timeline.simulation)
    if document.notice:
        print_note(document.notice)
    if timeline.step == 0:
        for event in timeline.events:
            if event.kind not in (EDIT, SCHEDULED):
                print_note(event.text)
    steps = usual_steps(timeline.origin, timeline.step) if steps is None else steps
    if png or plot or video:
        from ..export import drawing
    if plot:
        kind_of(plot, FIGURE_KINDS)
        draw = drawing.page_of(document, page)
    chunk = frame_spacing(video, steps, frame_every) if video else steps

    refused, start = "", timeline.step
    with stopping_on_signals() as stop:
        with progress_bar() as bar, Outputs() as files:
            series = files.open(_series(timeline, csv, every)) if csv else None
            add_to_tree = None
            if tree:
                replaying = partial(_show_replay, bar, bar.add_task("replay", visible=False), stop)
                tree_file = tree_sequence_file if as_tree_sequence else phylogeny
                add_to_tree = files.open(tree_file(timeline, tree, print_note, replaying))
            add_frame = files.open(drawing.camera(timeline, video)) if video else lambda: None
            task = bar.add_task(
                f"{timeline.world.name}, seed {timeline.simulation.seed}", total=steps
            )
            try:
                for step_result in _in_chunks(timeline, steps, chunk, add_frame, stop, condition):
                    assert step_result.rows is not None
                    bar.advance(task, len(step_result.rows))
                    if series:
                        series.add(step_result.rows)
                    if add_to_tree:
                        add_to_tree(step_result.reports)
                    if refused := refusal(step_result.events):
                        break
            except (SandboxError, OSError):  # an output has failed, but the world can be saved
                if save:
                    _save(document, save)
                raise
            if save:
                files.add(partial(_save, document, save), first=True)
            if population and as_vcf:
                files.add(lambda: write_vcf(timeline.simulation, timeline.future.name, population))
            elif population:
                files.add(lambda: write_columns(population, population_table(timeline)))
            if species:
                files.add(lambda: write_columns(species, species_table(timeline.simulation)))
            if png:
                files.add(partial(drawing.save_picture, timeline, png))
            if plot:
                files.add(partial(drawing.save_plot, timeline, draw, plot))
            files.finish()
        _report(timeline, json, condition, start)
    if refused:
        print_note(f"The run stopped {refused}")
        raise typer.Exit(FAILED)
    if stop.is_set():
        print_note(f"Interrupted at {timeline.world.step_name} {timeline.step:,}.")
        raise typer.Exit(stop.status)


def _ends_in(path: Path | None, suffix: str) -> bool:
    return path is not None and path.suffix.lower() == suffix


def _show_replay(bar: "Progress", task: "TaskID", stop: StopRequest, done: int, total: int) -> None:
    """Show how far the replay of a save's past has come, and give it up on Ctrl+C."""
    bar.update(task, completed=done, total=total, visible=done < total)
    if stop.is_set():
        print_note("Interrupted while the past was replayed, so nothing is written.")
        raise typer.Exit(stop.status)


def _save(document: Document, path: Path) -> None:
    for notice in save_without_loss(document, path):
        print_note(notice)


def _in_chunks(
    timeline: Timeline,
    steps: int,
    chunk: int,
    between: Callable[[], None],
    stop: threading.Event,
    until: Until | None,
) -> Iterator[StepResult]:
    """Play, and call `between` at the start, after every `chunk` steps, and at the end."""
    goal = timeline.step + steps
    between()
    while timeline.step < goal and not timeline.simulation.ending and not stop.is_set():
        if timeline.meets(until):
            break
        for step_result in timeline.play(min(chunk, goal - timeline.step), until):
            yield step_result
            if stop.is_set():
                break
        between()


@contextmanager
def _series(timeline: Timeline, path: Path, every: int) -> Iterator[SeriesWriter]:
    names = timeline.metric_names
    with table(path, ["step", *names]) as out:
        series = SeriesWriter(out, names, every)
        series.add(timeline.simulation.measure(), always=True)
        yield series
        series.add(timeline.simulation.measure(), always=True)


def _report(timeline: Timeline, json: bool, until: Until | None, start: int) -> None:
    simulation = timeline.simulation
    if simulation.ending:
        print_note(simulation.ending)
    facts: dict[str, object] = {
        "world": timeline.world.name,
        "seed": simulation.seed,
        "step": simulation.step,
        "finished": simulation.ending is not None,
        "digest": simulation.digest(),
    }
    if until:
        is_met = timeline.meets(until)
        facts |= {REACHED: is_met, UNTIL: simulation.step - start if is_met else math.nan}
    if json:
        best = best_so_far(timeline)
        print_json(facts | {"metrics": simulation.values(), "best": best and best._asdict()})
    else:
        print_values(facts | simulation.values())

"""What `demiurge run` and a script draw. Qt is loaded only when one of these is asked for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from sandbox import SandboxError
from sandbox.analysis.charts.changes import changes_of
from sandbox.analysis.charts.clock import clock_of
from sandbox.analysis.groups.frequencies import genetic_survey
from sandbox.analysis.groups.traits import survey
from sandbox.engine.timed_edits import tracked_names
from sandbox.engine.timeline import Timeline
from sandbox.engine.tracks import design_colours
from sandbox.kit.capabilities import HasSpecies
from sandbox.kit.metrics import MAX_CURVES, Curve, Plot
from sandbox.kit.traits import HasTraits
from sandbox.lab.loaded_runs import metric_named, unknown_among
from sandbox.lessons.runs import control_curves
from sandbox.records.loci import is_diploid
from sandbox.storage.document import Document

from ..common import theme
from ..panels.descent.muller import PAGE as GENOTYPES
from ..panels.descent.muller import genotype_history, muller_figure
from ..panels.plots.genetics import PAGE as GENETICS
from ..panels.plots.genetics import genetics_figure
from ..panels.plots.population import PAGE as POPULATION
from ..panels.plots.population import population_data, population_figure
from ..panels.plots.traits import PAGE as TRAITS
from ..panels.plots.traits import traits_figure
from ..plots.figure import Figure, save_figure, with_times
from ..plots.history import ChartData, OtherRun, history_figure, kept_curves, plots_of
from ..view.offscreen import OffscreenRenderer, save_png
from ..view.scene import WorldScene
from .video import writing_video
from .world_picture import captioned_picture

DrawPage = Callable[[WorldScene], Figure]


def page_of(document: Document, page: str | None) -> DrawPage:
    """Return a function that draws one of the window's pages of plots: by default, the first."""
    timeline, world = document.timeline, document.timeline.world
    later = (*timeline.origin.schedule, *timeline.journal[timeline.moment.edit_groups :])
    tracked = list(dict.fromkeys([*timeline.simulation.tracks, *tracked_names(later)]))
    plots = plots_of(world, timeline.origin, tracked, design_colours(timeline.simulation))
    pages = list(dict.fromkeys(plot.page.lower() for plot in plots))
    by_species = [POPULATION.lower()] if isinstance(world, HasSpecies) else []
    pages = by_species + pages
    pages += [GENOTYPES.lower()] if world.census_every else []
    pages += [TRAITS.lower()] if isinstance(world, HasTraits) else []
    pages += [GENETICS.lower()] if is_diploid(timeline.simulation) else []
    wanted = pages[0] if page is None else str(page).strip().lower()
    if wanted not in pages:
        raise SandboxError(unknown_among("page", wanted, pages))
    on_page = [plot for plot in plots if plot.page.lower() == wanted]

    def draw(scene: WorldScene) -> Figure:
        if wanted in by_species and (numbers := population_data(timeline)):
            return population_figure(world, timeline.simulation.seed, numbers)
        if wanted == TRAITS.lower() and not on_page and (found := survey(timeline, None)):
            return traits_figure(world, timeline.simulation.seed, found)
        if wanted == GENETICS.lower() and not on_page and (counted := genetic_survey(timeline)):
            return genetics_figure(world, timeline.simulation.seed, counted)
        if not on_page:
            return muller_figure(genotype_history(timeline))
        control = control_curves(timeline)
        behind = OtherRun(*control) if control else kept_curves(document.window)
        chart_data = ChartData(
            timeline.history, timeline.step, timeline.events, behind, shades=scene.shades
        )
        guided = replace(chart_data, guides=scene.guides)
        charts = [(plot, guided if plot is world.plots[0] else chart_data) for plot in on_page]
        handout = timeline.origin.briefing.handout
        variant = handout.variant if handout else None
        return history_figure(world, timeline.simulation.seed, charts, variant)

    return lambda scene: with_times(draw(scene), clock_of(timeline), changes_of(timeline))


def metrics_figure(
    timeline: Timeline, scene: WorldScene, metrics: Sequence[str], log: bool
) -> Figure:
    """Make a figure with one chart of these metrics, like those on the window's pages."""
    world, history = timeline.world, timeline.history
    names = list(dict.fromkeys(metric_named(world, history.names, each).name for each in metrics))
    if len(names) > MAX_CURVES:
        raise SandboxError(f"a plot holds {MAX_CURVES} metrics, not {len(names)}")
    titles = [metric_named(world, history.names, name).title for name in names]
    curves = tuple(
        Curve(name, colour, dashed=at >= len(theme.SERIES))
        for at, (name, colour) in enumerate(zip(names, cycle(theme.SERIES)))
    )
    plot = Plot(", ".join(titles), titles[0] if len(names) == 1 else "", curves, log=log)
    chart_data = ChartData(history, timeline.step, timeline.events, shades=scene.shades)
    return history_figure(world, timeline.simulation.seed, [(plot, chart_data)])


def save_plot(timeline: Timeline, draw: DrawPage, path: Path) -> None:
    save_figure(draw(OffscreenRenderer(timeline).scene), path)


def save_picture(timeline: Timeline, path: Path) -> None:
    save_png(captioned_picture(OffscreenRenderer(timeline).scene), path)


@contextmanager
def camera(timeline: Timeline, path: Path) -> Iterator[Callable[[], None]]:
    """Open a video, and yield a function that adds the world as it is now."""
    renderer = OffscreenRenderer(timeline)
    with writing_video(path) as video_writer:
        yield lambda: video_writer.add_frame(renderer.scene, renderer.refresh())

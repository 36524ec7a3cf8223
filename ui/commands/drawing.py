"""What `demiurge run` draws. Qt is loaded only when one of these is asked for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from sandbox import SandboxError
from sandbox.errors import unknown
from sandbox.metrics import Curve, Plot
from sandbox.timeline import Timeline

from .. import theme
from ..chart import Story
from ..docks.plots import TRACKED_PAGE
from ..lab.figures import save_figure
from ..lab.film import filming
from ..lab.history_figure import HistoryFigure
from ..picture import Studio, save_png


def page_of(timeline: Timeline, page: str | None, metrics: list[str]) -> list[Plot]:
    """The plots under one of the window's tabs: by default, the first."""
    tracked = metrics[len(timeline.world.metrics) :]
    counts = Plot(TRACKED_PAGE, "Individuals", tuple(map(Curve, tracked, cycle(theme.SERIES))))
    every = (*timeline.origin.briefing.plots, *timeline.world.plots, counts)
    plots = [plot for plot in every if plot.curves]
    pages = list(dict.fromkeys(plot.page.lower() for plot in plots))
    wanted = pages[0] if page is None else page.strip().lower()
    if wanted not in pages:
        raise SandboxError(f"{unknown('page', wanted, pages)} There are: {', '.join(pages)}")
    return [plot for plot in plots if plot.page.lower() == wanted]


def save_plots(timeline: Timeline, plots: list[Plot], path: Path) -> None:
    scene = Studio(timeline).scene
    rows, events = timeline.history, timeline.events
    charts = []
    for plot in plots:
        guides = scene.guides if plot is timeline.world.plots[0] else {}
        charts.append((plot, Story(rows, timeline.step, events, None, guides, scene.shades)))
    save_figure(HistoryFigure(timeline.world, timeline.present.seed, charts), path)


def save_picture(timeline: Timeline, path: Path) -> None:
    save_png(Studio(timeline).picture(), path)


@contextmanager
def camera(timeline: Timeline, path: Path) -> Iterator[Callable[[], None]]:
    """Gives a function that adds the world as it stands to a film."""
    studio = Studio(timeline)
    with filming(path) as film:
        yield lambda: film.shoot(studio.scene, studio.refresh())

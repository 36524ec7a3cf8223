"""The Muller plot: each common genotype's share through time, inside the one that it arose from."""

import zlib
from collections import Counter
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from sandbox.analysis.charts.stacking import genotype_shares
from sandbox.analysis.genomes.genome_diff import changes
from sandbox.engine.timeline import Timeline
from sandbox.kit.world import AnyWorld
from sandbox.records.census import NO_BAND, SAMPLE, GenotypeBand, GenotypeCounts
from sandbox.util.text import percent

from ...plots.chart import Table
from ...plots.figure import Figure, figure_of, run_title
from ...plots.stacked import Series, StackedChart
from ..context import colour_of

PAGE = "Genotypes"
MAX_CHANGES = 8  # in a tooltip


@dataclass(frozen=True)
class GenotypeHistory:
    """A copy of a run's census up to the step that is shown, safe to use on another thread."""

    world: AnyWorld
    seed: int
    bands: dict[bytes, GenotypeBand]
    counts: list[GenotypeCounts]


def genotype_history(timeline: Timeline) -> GenotypeHistory:
    census = timeline.run_log.census
    counts = [count for count in census.counts if count.step <= timeline.step]
    return GenotypeHistory(timeline.world, timeline.simulation.seed, dict(census.bands), counts)


def muller_figure(history: GenotypeHistory) -> Figure:
    chart = MullerChart(for_file=True)
    chart.show_history(history)
    return figure_of(run_title(history.world, history.seed, PAGE), [chart])


def genotype_name(world: AnyWorld, genome: bytes) -> str:
    """Name a genotype by its kind and four letters of a hash, the same in every run.

    Without a word before them, a spreadsheet would read letters such as 1e37 as a number.
    """
    kind = world.genome.label(genome) or "genotype"
    return f"{kind} {_hash(world, genome) & 0xFFFF:04x}".capitalize()


def genotype_colour(world: AnyWorld, genome: bytes) -> QColor:
    """Give a genotype its own shade of its kind's colour."""
    base, code = colour_of(world, world.genome.label(genome)), _hash(world, genome)
    hue = (max(base.hslHueF(), 0) + (code >> 16 & 0xFF) / 255 * 0.04 - 0.02) % 1
    return QColor.fromHslF(hue, min(base.hslSaturationF(), 0.6), 0.35 + (code >> 24) / 255 * 0.4)


def _is_sampled(count: GenotypeCounts) -> bool:
    return sum(count.bearers.values()) >= SAMPLE


def _hash(world: AnyWorld, genome: bytes) -> int:
    return zlib.crc32(world.genome.genotype(genome))


class MullerChart(StackedChart):
    """The Muller plot as a stacked chart. The key of a series is a genotype, or `NO_BAND`."""

    def __init__(self, for_file: bool = False) -> None:
        super().__init__("Share of the living (%)" if for_file else "Share (%)", 100, for_file)
        self.history: GenotypeHistory | None = None
        self.legend.setVisible(for_file)  # on the screen, the table beside it gives the colours

    def show_history(self, history: GenotypeHistory) -> None:
        if self.history and history.counts == self.history.counts:
            return
        self.history, world, shares = history, history.world, genotype_shares(history.counts)
        grey = QColor(self.view.colours.line)
        series = [Series(NO_BAND, "Never common", grey, 100 * shares[NO_BAND])]
        namesakes = Counter[str]()  # a name has only four letters, so two genotypes can share one
        for key, band in history.bands.items():
            name, colour = genotype_name(world, band.genome), genotype_colour(world, band.genome)
            namesakes[name] += 1
            name += f" ({namesakes[name]})" if namesakes[name] > 1 else ""
            series.append(Series(key, name, colour, 100 * shares[key], band.parent))
        self.show_series([count.step for count in history.counts], series, world.step_name)
        if self.for_file:
            self.set_caption(self._caption(history))
        else:
            every = f"{world.census_every:,} {world.step_name}s"
            wait = f"Play on: genotypes are counted every {every}, to show their rise and fall."
            self.show_message(wait if len(history.counts) < 2 else "")

    def latest(self, series: Series) -> str:
        return percent(series.values[-1] / 100) if series.values[-1] else "gone"

    def _caption(self, history: GenotypeHistory) -> str:
        caption = (
            "A band is a genotype with its rare descendants, inside the one that it arose from."
        )
        if history.counts:
            last = f"{self.step_name} {history.counts[-1].step:,}"
            caption += f" The legend gives the shares at {last}."
        if any(map(_is_sampled, history.counts)):
            caption += f" With {SAMPLE:,} or more alive, shares are those of a sample."
        return caption

    def table(self) -> Table:
        assert self.history
        shares = genotype_shares(self.history.counts)
        names: dict[object, str] = {each.key: each.name for each in self.series}
        rows = [
            (count.step, each.name, names.get(each.parent, ""), share)
            for key, each in zip((NO_BAND, *self.history.bands), self.series, strict=True)
            for count, share in zip(self.history.counts, shares[key].tolist(), strict=True)
            if share
        ]
        columns = np.array(rows, object).reshape(-1, 4).T
        return dict(zip(("step", "genotype", "arose_in", "share"), columns, strict=True))

    def describe_series(self, series: Series, index: int) -> str:
        assert self.history and isinstance(series.key, bytes)
        world, bands = self.history.world, self.history.bands
        whole = "a sample" if _is_sampled(self.history.counts[index]) else "the living"
        share = f"{percent(series.values[index] / 100)} of {whole}"
        share += f" at {world.step_name} {self.steps[index]:,.0f}"
        if series.key == NO_BAND:
            return f"Lines that have never been common: {share}"
        band, lines = bands[series.key], [f"{series.name}, with its rare descendants: {share}"]
        if parent := bands.get(band.parent):
            changed = changes(world.genome, parent.genome, band.genome)
            lines += [f"From {genotype_name(world, parent.genome)}:"]
            lines += [*map(str, changed[:MAX_CHANGES]), *["…"] * (len(changed) > MAX_CHANGES)]
        return "\n".join(lines)

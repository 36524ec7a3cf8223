"""Charts of one locus through time: its alleles, its genotypes, heterozygosity and F_ST."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPen, QResizeEvent

from sandbox.analysis.groups.diversity import Values, frequencies, hardy_weinberg, nei_fst
from sandbox.analysis.groups.frequencies import DNA_SAMPLE, GeneticSurvey
from sandbox.kit.ecosystem.genetics import Locus
from sandbox.records.loci import GENOTYPES

from ..common import theme
from ..common.genotype_colours import genotype_colours
from ..common.widgets import STRETCH, column, label
from .chart import Chart, Table, has_crossed
from .items import THEORY_WIDTH, pen_of, theory_pen
from .legend import LegendEntry
from .traits import DASHED, TALL

MAX_DOTS = 24  # with more censuses than this, a line does not mark each one
BOLD, THIN = 2.2, 1.4  # the widths of lines
EXPECTED = "Hardy–Weinberg"
SAMPLED = f"from a sample of at most {DNA_SAMPLE} of a group"
# The lines of a locus differ by more than colour. These are for none, one and two of allele 1.
STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DotLine, DASHED)


class Series(NamedTuple):
    """One line, with a value for each of the survey's steps."""

    title: str
    column: str  # its name in the table
    values: Values
    pen: QPen
    help: str
    key: str = ""  # the legend's entry for it, where several lines share one
    symbol: str = ""  # what the legend draws for it, if it is no line


def format_frequency(value: float) -> str:
    """Write a share to three places. Only none is 0, and only all is 1."""
    if np.isnan(value):
        return "–"
    text = f"{value:.3f}"
    return {"0.000": "<0.001", "1.000": ">0.999"}.get(text, text) if 0 < value < 1 else f"{value:g}"


class LocusChart(Chart):
    """Lines through the censuses, on an axis from 0 to 1. A click on the legend hides one."""

    def __init__(self, for_file: bool = False) -> None:
        super().__init__(for_file)
        self.survey: GeneticSurvey | None = None
        self.series: list[Series] = []
        self._counts: Table = {}  # what the shares are out of
        self._note = ""  # for the legend: how many are alive now
        self.y_title, self.step_name = "", "step"
        self.corner_title = label()  # names the time axis where there is no room below it
        self.corner_title.setStyleSheet("font-size: 11px; background: none; margin: 0 0 3px 16px")
        self.corner_title.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.view.setLayout(column(STRETCH, self.corner_title))

    def show_survey(self, survey: GeneticSurvey, locus: Locus, step_name: str) -> None:
        self.survey, self.step_name = survey, step_name
        self._prepare(survey, locus, survey.loci.index(locus))
        self.draw()

    def table(self) -> Table:
        assert self.survey
        lines = {each.column: each.values for each in self.series}
        return {"step": self.survey.steps, **self._counts, **lines}

    def describe(self, at: QPointF) -> str:
        if not self.survey:
            return ""
        index = int(np.abs(self.survey.steps - at.x()).argmin())
        lines = [f"{self.y_title} at {self.view.when(self.step_name, self.survey.steps[index])}"]
        known = [each for each in self.series if np.isfinite(each.values[index])]
        lines += [f"{each.title}: {format_frequency(each.values[index])}" for each in known]
        for name, counts in self._counts.items() if known else ():
            lines.append(f"{name.replace('_', ' ').capitalize()}: {counts[index]:,}")
        return "\n".join(lines)

    def draw(self) -> None:
        if not self.survey:
            return
        view, steps = self.view, self.survey.steps
        is_tall = self.for_file or self.height() >= TALL
        view.begin(self.step_name.capitalize() * is_tall, self.y_title, over_time=True)
        needs_title = not (is_tall or self.partner or view.clock)
        self.corner_title.setText(self.step_name.capitalize() * needs_title)
        last = steps[-1] if self.partner else self.survey.last  # the other may go further
        span = max(last - steps[0], 10)
        view.set_ranges((steps[0] - span / 150, steps[0] + span + span / 100), (-0.04, 1.04))
        view.y_axis.setTickSpacing(levels=[(0.25 if is_tall else 0.5, 0)])
        shown = [each for each in self.series if (each.key or each.title) not in self.legend.hidden]
        for each in sorted(shown, key=lambda each: each.pen.widthF() != THEORY_WIDTH):
            view.add_line(steps, each.values, each.pen)
            known, is_faint = np.pad(np.isfinite(each.values), 1), each.pen.widthF() == THEORY_WIDTH
            dotted = known[1:-1]
            if len(steps) > MAX_DOTS or is_faint:
                dotted = dotted & ~known[:-2] & ~known[2:]  # a lone value makes no line
            view.add_dots(steps[dotted], each.values[dotted], each.pen.color(), 5 + 5 * is_faint)
        entries = {
            each.key or each.title: LegendEntry(each.key, self._faint(), help=each.help)
            if each.key
            else LegendEntry(
                each.title, each.pen, format_frequency(each.values[-1]), each.help, each.symbol
            )
            for each in self.series
        }
        self.legend.show_entries(list(entries.values()), self._note)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if has_crossed(event, TALL):
            self.draw()

    def _prepare(self, survey: GeneticSurvey, locus: Locus, at: int) -> None:
        """Set the title, the series and the counts. `at` indexes the locus in the survey."""
        raise NotImplementedError

    def _faint(self, colour: str = "") -> QPen:
        """The pen for what theory expects."""
        return theory_pen(colour or self.view.colours.muted)

    def _now_only(self, value: float) -> Values:
        assert self.survey
        return np.append(np.full(len(self.survey.steps) - 1, np.nan), value)


def is_of_females(survey: GeneticSurvey, locus: Locus) -> bool:
    """Whether only the females have two copies of a locus."""
    return survey.has_sexes and locus.is_sex_linked


class AlleleChart(LocusChart):
    def _prepare(self, survey: GeneticSurvey, locus: Locus, at: int) -> None:
        copies, colours = survey.counts.alleles[:, at], genotype_colours(locus)
        self.y_title, self._note = "Allele frequency", f"n = {survey.counts.size[-1]:,} alive"
        self._counts = {"creatures": survey.counts.size, "copies": copies.sum(axis=1)}
        self.series = [
            Series(
                letter,
                f"frequency_{letter}",
                frequencies(copies)[:, allele],
                pen_of(colours[2 * letter], BOLD, STYLES[2 * allele]),
                f"The share of all the group's copies of {locus.name} that are {letter}",
            )
            for allele, letter in enumerate(locus.letters)
        ]


class GenotypeChart(LocusChart):
    def _prepare(self, survey: GeneticSurvey, locus: Locus, at: int) -> None:
        counts, colours = survey.counts.genotypes[:, at, :3], genotype_colours(locus)
        who = "females" if is_of_females(survey, locus) else "creatures"
        self.y_title = "Genotype frequency" + " in females" * is_of_females(survey, locus)
        self._counts = {who: counts.sum(axis=1)}
        observed, expected = (
            frequencies(counts),
            hardy_weinberg(survey.counts.paired_alleles[:, at]),
        )
        names = list(enumerate(map(locus.genotype, GENOTYPES[:3])))
        self.series = [
            Series(
                name,
                f"frequency_{name}",
                observed[:, kind],
                pen_of(colours[name], BOLD, STYLES[kind]),
                f"The share of the group's {who} that are {name} ({locus.phenotype(name)})",
            )
            for kind, name in names
        ]
        self.series += [
            Series(
                f"{name} expected",
                f"expected_{name}",
                expected[:, kind],
                self._faint(colours[name]),
                f"The faint bands are p², 2pq and q², from the alleles of those {who} at the time",
                EXPECTED,
            )
            for kind, name in names
        ]


class HeterozygosityChart(LocusChart):
    def _prepare(self, survey: GeneticSurvey, locus: Locus, at: int) -> None:
        counts, dna, colours = survey.counts, survey.dna, self.view.colours
        who = "females" if is_of_females(survey, locus) else "creatures"
        colour = genotype_colours(locus)[locus.letters]
        expected = f"{dna.expected:.3g} now" + f", {SAMPLED}" * dna.is_group_sampled
        self.y_title = "Heterozygosity"
        self.series = [
            Series(
                "Observed",
                "observed_heterozygosity",
                frequencies(counts.genotypes[:, at, :3])[:, 1],
                pen_of(colour, BOLD, STYLES[1]),
                f"The share of the group's {who} that are {locus.letters}",
            ),
            Series(
                "Expected",
                "expected_heterozygosity",
                hardy_weinberg(counts.paired_alleles[:, at])[:, 1],
                self._faint(colour),
                f"2pq, from the alleles of the group's {who}. Self-fertilisation, or a group made "
                "of parts that do not interbreed, leaves fewer heterozygotes than this",
            ),
            Series(
                "Neutral DNA",
                "dna_heterozygosity",
                counts.dna_heterozygosity,
                pen_of(colours.text, THIN),
                f"The mean share of the {dna.sites:,} neutral sites at which a member's two copies "
                "differ." + f" Hardy–Weinberg expects {expected}" * bool(counts.size[-1]),
            ),
        ]


class FstChart(LocusChart):
    def _prepare(self, survey: GeneticSurvey, locus: Locus, at: int) -> None:
        (one, other), dna, colours = survey.pair, survey.dna, self.view.colours
        self.y_title = "Fixation index, FST"
        self._note = f"n = {one.size[-1]:,} and {other.size[-1]:,}"
        self._counts = {"in_first_group": one.size, "in_second_group": other.size}
        about = (
            f"How far {one.title} differs from {other.title}, as (HT − HS) / HT: 0 if their "
            "allele frequencies are equal, and 1 if they share no allele. "
        )
        self.series = [
            Series(
                locus.name,
                f"fst_{locus.name}",
                nei_fst(one.alleles[:, [at]], other.alleles[:, [at]]),
                pen_of(theme.SERIES[2], BOLD),
                f"{about}It has no value while both have only the same one allele",
            ),
            Series(
                f"All {len(survey.loci)} loci",
                "fst_named_loci",
                nei_fst(one.alleles, other.alleles),
                pen_of(colours.muted, THIN, DASHED),
                f"{about}Over {', '.join(each.name for each in survey.loci)}",
            ),
            Series(
                "Neutral DNA, " + ("sampled now" if dna.is_pair_sampled else "now"),
                "fst_dna" + "_sampled" * dna.is_pair_sampled,
                self._now_only(dna.fst),
                pen_of(colours.text, THIN),
                f"{about}Over {dna.sites:,} neutral sites, for the present only"
                + f", {SAMPLED}" * dna.is_pair_sampled,
                symbol="●",
            ),
        ]


CHARTS = (AlleleChart, GenotypeChart, HeterozygosityChart, FstChart)

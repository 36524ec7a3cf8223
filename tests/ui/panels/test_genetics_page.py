"""The Genetics page: its curves and labels against the run's own table, and how it is reached."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

import sandbox
from sandbox.analysis.groups import frequencies
from sandbox.analysis.groups.population_table import living_table
from sandbox.records.groups import Genotype, Region, Species
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.plots.genetics import CHARTS, FstChart, format_frequency
from sandbox.ui.plots.items import Line
from sandbox.util.files import examples
from tests.support.runs import play
from tests.support.window import asked, run_to, until

SMALL = {"map": "plain", "width": 640, "height": 480, "founders": 60}


def share_of(letter, genotypes):
    return "".join(genotypes).count(letter) / len("".join(genotypes))


def legend_of(chart):
    return {entry.title: entry.value for entry in chart.legend.entries}


def drawn(qtbot, kind, timeline, name):
    found = frequencies.genetic_survey(timeline)
    qtbot.addWidget(chart := kind())
    chart.show_survey(found, next(each for each in found.loci if each.name == name), "turn")
    return chart


@pytest.mark.parametrize(("name", "one", "other"), [("blood", "A", "S"), ("eyes", "E", "e")])
def test_each_curve_is_what_a_teacher_would_work_out_from_the_table(qtbot, name, one, other):
    timeline = open_source("islands", 1, SMALL | {"genetics": "two sexes"})
    run, wanted = sandbox.Run(Document(timeline)), []
    for steps in (0, 500, 30):
        play(timeline, steps)
        table = pd.DataFrame(dict(run.population))
        paired = table[name][table[name].str.len() == 2]
        p, halves = share_of(one, paired), [table[table.y < 240], table[table.y >= 240]]
        north, south = (share_of(one, half[name]) for half in halves)
        mean = (north + south) / 2
        wanted.append(
            {letter: share_of(letter, table[name]) for letter in (one, other)}
            | {each: (paired == each).mean() for each in (2 * one, one + other, 2 * other)}
            | {f"{2 * one} expected": p**2, f"{2 * other} expected": (1 - p) ** 2}
            | dict.fromkeys((f"{one + other} expected", "Expected"), 2 * p * (1 - p))
            | {"Observed": (paired == one + other).mean()}
            | {"Neutral DNA": table.heterozygosity.mean()}
            | {name: np.var([north, south]) / (mean * (1 - mean))}
        )
    charts = [drawn(qtbot, kind, timeline, name) for kind in CHARTS]
    for title, values in pd.DataFrame(wanted).items():
        [(chart, series)] = [(c, each) for c in charts for each in c.series if each.title == title]
        assert chart.table()[series.column] == pytest.approx(values.to_numpy())
        lines = [each.yData for each in chart.view.drawn if isinstance(each, Line)]
        assert any(np.allclose(each, values) for each in lines)
        assert f"{title}: {format_frequency(values[1])}" in chart.describe(QPointF(490, 0))
        assert series.key or float(legend_of(chart)[title]) == pytest.approx(values[2], abs=6e-4)
    assert charts[0].table()[f"frequency_{other if name == 'blood' else one}"][-1] == pytest.approx(
        timeline.latest.under([f"{name}_frequency"]).values[0, 0]
    )
    assert ("females" in charts[1].y_title) == (name == "eyes")


def test_neutral_dna_is_read_in_full_or_says_that_it_is_a_sample(qtbot, monkeypatch):
    timeline = play(open_source("islands", 1, SMALL), 1000)
    living, world = timeline.simulation.population(), timeline.world
    dna = world.alleles_at_sites(living.genomes)[..., [each.kind == "dna" for each in world.sites]]
    is_north = living.columns["y"] < 240
    north, south, p = (dna[rows].mean(axis=(0, 1)) for rows in (is_north, ~is_north, ...))
    mean = (north + south) / 2
    fst = np.var([north, south], axis=0).sum() / (mean * (1 - mean)).sum()
    assert legend_of(drawn(qtbot, FstChart, timeline, "tail"))["Neutral DNA, now"] == f"{fst:.3f}"
    expected = frequencies.genetic_survey(timeline).dna.expected
    assert expected == pytest.approx((2 * p * (1 - p)).mean())
    monkeypatch.setattr(frequencies, "DNA_SAMPLE", 5)
    assert "Neutral DNA, sampled now" in legend_of(drawn(qtbot, FstChart, timeline, "tail"))


def test_an_allele_is_followed_on_one_island_and_exported(window, show):
    session, page = show("islands", **SMALL), window.plots.genetics
    founders = asked(session, lambda timeline: living_table(timeline.simulation))
    run_to(session, 20)
    session.selection.choose_locus("morph")
    assert window.plots.tabs.currentWidget() is page
    until(lambda: page.survey)
    window.activateWindow()
    page.locus_buttons["tail"].setFocus()
    until(page.locus_buttons["tail"].hasFocus)
    QTest.keyClick(page.locus_buttons["tail"], Qt.Key.Key_Space)
    assert session.selection.locus == "tail"
    (menu := page.chooser.regions.menu()).aboutToShow.emit()
    menu.actions()[0].trigger()
    until(lambda: page.survey.group)
    island = str(founders["island"][0])
    assert page.survey.group == Region(island)
    assert page.against.text() == "FST against everyone else ▾"
    page.row_buttons[1].click()
    assert [chart.isVisible() for chart in page.charts] == [False, False, True, True]
    figures = []
    window.plots.ask_figure(figures.append)
    until(lambda: figures)
    assert figures[0].title.endswith(f"Genetics of tail, {island}")
    assert figures[0].table()["frequency_t"][0] == pytest.approx(share_of("t", founders["tail"]))

    session.selection.select_group(Genotype("tail", "Tt"))
    until(lambda: "“tail = Tt” is known only for the present" in page.note.text())
    assert legend_of(page.charts[0]) == {"T": "0.500", "t": "0.500"}
    window.panels.tracking.begin()
    until(lambda: window.panels.tracking.rule.currentText() == "tail = Tt")
    session.selection.choose_locus("fur")
    until(lambda: window.plots.tabs.currentWidget() is window.plots.traits)
    assert window.plots.traits.gene == "fur"


def test_an_empty_world_has_empty_charts_and_a_haploid_one_has_no_page(window, show):
    session, plots = show("islands", **SMALL | {"founders": 0}), window.plots
    session.selection.choose_locus("tail")
    until(lambda: plots.genetics.note.text() == "Nobody is alive.")
    assert legend_of(plots.genetics.charts[0]) == {"T": "–", "t": "–"}
    show("islands", **SMALL, genetics="haploid")
    assert not plots.tabs.isTabVisible(plots.tabs.indexOf(plots.genetics))
    plots.tabs.setCurrentWidget(plots.traits)
    until(lambda: plots.traits.survey)
    page = plots.traits
    more = {each.text(): each for each in page.more_genes.menu().actions()}
    assert "fur" in page.gene_buttons
    assert list(more) == ["Jaw", "Coat shade", "Armour", "Fins", "Neck", "Wings"]
    more["Coat shade"].trigger()
    assert (page.histogram.trait.name, page.more_genes.text()) == ("coat", "Coat shade ▾")


def test_the_page_says_when_a_group_pools_several_species(window, show):
    [path] = [each for each in examples() if each.stem == "islands-evolved"]
    session, page = show(path, seed=None), window.plots.genetics
    table = pd.DataFrame(dict(sandbox.start(path).population))
    session.selection.choose_locus("tail")
    until(lambda: f"These are {table.species.nunique()} species" in page.note.text())
    by_island = table.groupby("island").species.nunique()
    assert 1 < by_island.max() < table.species.nunique()
    session.selection.select_group(Region(by_island.idxmax()))
    until(lambda: f"These are {by_island.max()} species" in page.note.text())
    session.selection.select_group(Species(table.species[0]))
    until(page.note.isHidden)

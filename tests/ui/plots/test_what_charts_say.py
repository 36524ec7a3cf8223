"""Each axis, legend, tooltip and column of a chart, checked against the run's own tables."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF

import sandbox
from sandbox.analysis.descent.family_tree import tree_of
from sandbox.analysis.groups.traits import survey
from sandbox.kit.capabilities import SpeciesHistory
from sandbox.kit.metrics import Curve, Plot
from sandbox.kit.report import Event
from sandbox.records import history, traits
from sandbox.records.columns import columns_of
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.panels.plots.population import SpeciesChart, species_history
from sandbox.ui.plots.history import ChartData, HistoryChart
from sandbox.ui.plots.items import Line
from sandbox.ui.plots.traits import Histogram, TraitHistory
from sandbox.util.text import percent
from tests.support.runs import play
from tests.support.species import merged_and_extinct
from tests.support.window import until

SMALL = {"map": "plain", "width": 640, "height": 480}


@pytest.fixture
def made(qtbot):
    def made(chart):
        qtbot.addWidget(chart)
        return chart

    return made


def legend_of(chart):
    return {entry.title: entry.value for entry in chart.legend.entries}


def csv_of(picture, tmp_path):
    picture.save(tmp_path / "plot.csv")
    return pd.read_csv(tmp_path / "plot.csv")


def trait_chart(chart, timeline):
    found = survey(timeline, None)
    chart.show_survey(found, next(each for each in found.traits if each.name == "fur"), "turn")
    return chart


@pytest.mark.parametrize("founders", [20, 400])
def test_the_founders_outline_is_as_high_as_their_share(made, founders):
    timeline = open_source("islands", 1, SMALL | {"founders": founders})
    fur = sandbox.Run(Document(timeline)).population["fur"]
    chart = trait_chart(made(Histogram()), play(timeline, 300))
    counts = np.histogram(fur, chart.edges)[0]
    *_, outline = [each.yData for each in chart.view.drawn if isinstance(each, Line)]
    assert np.nan_to_num(outline)[1:-1:2] == pytest.approx(100 * counts / founders)
    assert chart.view.viewRange()[1][1] > 100 * counts.max() / founders
    assert (chart.view.x_axis.labelText, chart.view.y_axis.labelText) == ("Fur", "% of all")
    assert f"Founders: {counts.max()}" in chart.describe(
        QPointF(chart.edges[counts.argmax()] + 0.1, 0)
    )


def test_figures_that_come_from_a_sample_say_so(made, monkeypatch):
    monkeypatch.setattr(traits, "FIRST_SAMPLE", 20)
    timeline = play(open_source("islands", 1, SMALL | {"founders": 60}), 2)
    assert legend_of(trait_chart(made(Histogram()), timeline)) == {"Founders (estimated)": "n = 60"}
    chart = trait_chart(made(TraitHistory()), timeline)
    assert chart.describe(QPointF(0, 0)).startswith("Mean fur at turn 0, from a sample of 20\n")
    assert chart.describe(QPointF(2, 0)).startswith("Mean fur at turn 2\n")
    assert chart.table()["sampled"][:2].tolist() == [20, len(timeline.simulation.living())]


@pytest.mark.parametrize(("year", "span"), [(1000, 25), (50, 50), (37, 75)])
def test_the_population_plot_says_which_turns_each_mean_is_of(made, year, span):
    timeline = play(open_source("islands", 1, SMALL | {"year_length": year}), 910)
    living, chart = sandbox.Run(Document(timeline)).history["creatures"], made(SpeciesChart())
    chart.show_history(species_history(timeline), "turn")
    totals = pd.DataFrame(chart.table()).groupby(["mean_from", "step"]).mean_count.sum()
    assert totals.tolist() == pytest.approx([living[a : b + 1].mean() for a, b in totals.index])
    assert [step for a, b in totals.index for step in range(a, b + 1)] == list(range(911))
    assert chart.view.y_axis.labelText == f"Mean count over {span} turns"
    told = chart.describe(QPointF(1.5 * span, 1))
    assert (
        f"a mean of {living[span : 2 * span].mean():.3g} over turns {span} to {2 * span - 1}"
        in told
    )
    assert f": {living[-1]:.0f} at turn 910" in chart.describe(QPointF(910, 1))


@pytest.mark.parametrize(("living", "note"), [(14, ""), (25, "and 5 more that are rarer now")])
def test_the_population_legend_names_the_living_before_the_great_extinct(made, living, note):
    counts = np.array([[1000, 0]] * 8 + [[0, 1 + at] for at in range(living)], float)
    names, chart = [f"S{at}" for at in range(len(counts))], made(SpeciesChart())
    chart.show_history(SpeciesHistory(names, ["#123456"] * 99, np.array([0, 10]), counts), "turn")
    commonest = {f"S{8 + at}": str(1 + at) for at in range(living)[-20:]}
    assert (legend_of(chart), chart.legend.note) == (commonest, note)


def test_the_population_plot_and_the_tree_of_life_tell_a_merger_from_an_extinction(
    window, show, tmp_path
):
    run = sandbox.Run(Document(merged_and_extinct()))
    run.save(tmp_path / "a.json")
    show(tmp_path / "a.json", seed=None)
    first, merged, extinct = run.species["name"].tolist()
    until(lambda: window.plots.population.series)
    assert legend_of(window.plots.population) == {first: "10", merged: "merged", extinct: "extinct"}
    window.plots.show_page("Tree of life")
    tree = window.plots.tabs.currentWidget()
    until(lambda: tree.tree.branches)
    assert (list(tree.arrows), list(tree.crosses)) == ([1], [2])
    assert list(legend_of(tree)) == ["Split", "Apart, not yet named", "Extinction", "Merger"]
    assert tree.describe(tree.arrows[1].p1()).endswith(f"on turn 60 into {first}.")
    branch = next(each for each in tree.tree.branches if each.species == 0)
    middle, thickness = (
        np.interp(60, branch.steps, each) for each in (branch.middle, branch.thickness)
    )
    assert abs(tree.arrows[1].y2() - middle) == pytest.approx(thickness / 2)
    assert tree.table()["label"].tolist() == run.species["label"].tolist()


def test_a_thinned_plot_says_which_turns_its_means_and_rates_cover(made, monkeypatch, tmp_path):
    whole = sandbox.start("islands", 1, **SMALL)
    whole.advance(400)
    every = whole.history
    monkeypatch.setattr(history, "MAX_ROWS", 100)
    run = sandbox.Run(Document(timeline := play(open_source("islands", 1, SMALL), 400)))
    means = csv_of(run.plot("creatures"), tmp_path)
    spans = zip(means.mean_from, means.step + 1, strict=True)
    assert means.creatures.tolist() == pytest.approx(
        [every["creatures"][a:b].mean() for a, b in spans]
    )
    rates = csv_of(run.plot(page="births and deaths"), tmp_path)[1:]
    births = every["births"][rates.step] - every["births"][rates.rate_from - 1]
    turns = rates.step - rates.rate_from + 1
    assert rates.births_per_100_steps.tolist() == pytest.approx((100 * births / turns).tolist())

    both = Plot("", "", (Curve("creatures", "red"), Curve("births", "blue", per="step")))
    chart = made(HistoryChart(both, timeline.world.metrics, "turn"))
    chart.show_data(ChartData(timeline.history, 400))
    assert chart.legend.note == "Lines are means over 4 or 8 turns"
    chart.describe(QPointF(200, 0))
    assert chart._pointer_label == "mean of turns 193 or 197 to 200"


def test_a_plot_s_table_has_the_faint_run_from_the_window_and_from_a_script(window, show, tmp_path):
    before = sandbox.Run(Document(earlier := play(open_source("islands", 1, SMALL), 30)))
    values = {"what_if": columns_of(earlier.history, 99), "what_if_name": "Drought"}
    run = sandbox.Run(Document(play(open_source("islands", 2, SMALL), 20), values))
    run.save(tmp_path / "a.json")
    show(tmp_path / "a.json", seed=None)
    window.plots.show_page("Diets")
    window.plots.ask_figure((figures := []).append)
    until(lambda: figures)
    scripted = csv_of(sandbox.start(tmp_path / "a.json").plot(page="diets"), tmp_path)
    for table in (pd.DataFrame(figures[0].table()), scripted):
        assert table.groupby("run").grazers.agg(list).to_dict() == {
            "Drought": before.history["grazers"].tolist(),
            "this run": run.history["grazers"].tolist(),
        }


def test_every_event_is_marked_and_each_kind_has_its_own_colour(made):
    timeline = play(open_source("islands", 1, SMALL), 400)
    plot = Plot("", "", (Curve("species", "red"),), marks=("new species", "extinction"))
    events = [Event(step, plot.marks[step % 2], f"event {step}") for step in range(400)]
    chart = made(HistoryChart(plot, timeline.world.metrics, "turn", for_file=True))
    chart.show_data(ChartData(timeline.history, 400, events))
    assert len({entry.pen.color().name() for entry in chart.legend.entries}) == 3
    assert "event 0" in chart.describe(QPointF(-4 * chart.view.box.viewPixelSize()[0], 0))


def test_an_ancestor_in_the_family_tree_is_alive_if_it_is_in_the_population():
    timeline = play(open_source("islands", 1, SMALL), 300)
    living, tree = set(timeline.simulation.living().tolist()), tree_of(timeline, None, 20)
    alive = {id for id, branch in tree.branches.items() if branch.alive}
    assert alive == living.intersection(tree.branches) and len(alive) > tree.rows == 20


def test_a_sweep_s_tables_say_which_steps_each_mean_covers(qapp, tmp_path):
    results = sandbox.sweep("houses", seeds=1, steps=25, every=10, out=tmp_path / "out")
    run = sandbox.start("houses", 1)
    run.advance(25)
    for picture, name in (
        (results.plot("mean"), "median"),
        (results.plot("mean", each=True), "mean"),
    ):
        table = csv_of(picture, tmp_path)
        spans = zip(table.mean_from, table.step + 1, strict=True)
        assert table[name].tolist() == pytest.approx(
            [run.history["mean"][a:b].mean() for a, b in spans]
        )


def test_a_genotype_s_name_is_never_a_number(qapp, tmp_path):
    run = sandbox.Run(Document(play(open_source("islands", 1, SMALL), 500)))
    shares = csv_of(run.plot(page="genotypes"), tmp_path)
    assert shares.genotype.str.fullmatch("Genotype [0-9a-f]{4}").all() and len(shares)


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_only_none_and_all_are_shown_as_0_and_100_per_cent(share, text):
    assert percent(share) == text

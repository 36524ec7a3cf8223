"""Each sentence about two futures, against the tables of those futures."""

import re
from collections import Counter

import numpy as np
import pytest
from msgspec.structs import replace

import sandbox
from sandbox.analysis.futures.differences import differences
from sandbox.analysis.futures.living import is_shared, shared_species
from sandbox.analysis.futures.wording import number, numbers_apart
from sandbox.catalog import LISTINGS
from sandbox.engine.follower import Follower
from sandbox.kit.edits import Release, Remove, SetParams
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.util.text import percent
from sandbox.worlds.islands.editing.edits import Members, Populate, Rename
from tests.support.futures import FIRST, beside_first, forked, samples_of
from tests.support.runs import play

COLD = SetParams({"warmth": -5})
GAP = r"(?:: |, | and )([^:(]+?) \(A (\S+), B (\S+?)\)"


def runs_of(timeline):
    """A script's view of both futures."""
    runs = [sandbox.Run(Document(timeline.copy())) for _ in range(2)]
    runs[1].switch(FIRST)
    return runs


def read(text):
    return pytest.approx(float(text.replace(",", "").replace("−", "-")), rel=5e-3)


def guests(timeline, x):
    """An edit that adds a species of its own."""
    genome = timeline.world.genome.text(timeline.simulation.population().genomes[0])
    return Populate((Members("Guests", 200, (genome,), (f"x={x} y=200 energy=300 age=9",)),))


@pytest.mark.parametrize("world", LISTINGS)
def test_the_numbers_are_those_that_differ_most_for_their_range(world):
    end = samples_of(world).STEPS // 2
    timeline = forked(world, *samples_of(world).EDITS[:3], fork=end // 3, end=end)
    found, (one, other) = differences(*beside_first(timeline)), runs_of(timeline)
    genes = tuple(f"_{trait.name}" for trait in getattr(timeline.world, "traits", ()))
    plotted = {curve.metric for plot in timeline.world.plots for curve in plot.curves}
    sizes, plotted = {}, plotted | {"creatures", "biots"}
    for metric in timeline.world.metrics:
        gap = abs(one.metrics[metric.name] - other.metrics[metric.name])
        if gap > 0 and metric.name in plotted and not metric.name.endswith(genes):
            seen = np.r_[0, one.history[metric.name], other.history[metric.name]]
            sizes[metric] = gap / (np.nanmax(seen) - np.nanmin(seen) + 10 * metric.whole)
    most = sorted(sizes, key=lambda metric: -sizes[metric])[:3]
    told = [(title, read(a), read(b)) for title, a, b in re.findall(GAP, found.sentences[1])]
    assert told == [(it.title, one.metrics[it.name], other.metrics[it.name]) for it in most]
    assert found.measure == most[0].name


def test_the_genes_are_those_whose_means_differ_most():
    timeline = forked("islands", COLD, fork=20, end=160)
    one, other = (run.population for run in runs_of(timeline))
    traits = [trait for trait in timeline.world.traits if trait.name in one]
    means = {it: (one[it.name].mean(), other[it.name].mean()) for it in traits}
    traits.sort(key=lambda it: -abs(np.subtract(*means[it])) / (it.high - it.low))
    told = re.findall(GAP, differences(*beside_first(timeline)).sentences[2])
    assert [(title, read(a), read(b)) for title, a, b in told] == [
        (it.title, *means[it]) for it in traits[:3]
    ]


@pytest.mark.parametrize("world", ["maze", "houses", "ice", "orbiters", "biots"])
def test_genotypes_and_parts_are_counted_among_the_living(world):
    timeline = forked(world, *samples_of(world).EDITS[:2], fork=2, end=10)
    form = timeline.world.genome
    who, _, genes = differences(*beside_first(timeline)).sentences
    sides = [[form.parse(text) for text in run.population["genome"]] for run in runs_of(timeline)]
    one, other = ({form.genotype(genome) for genome in side} for side in sides)
    counts = re.search(r"A has (\d+) genotypes? and B has (\d+), with (\w+) in common", who)
    assert counts.groups() == tuple(str(len(it) or "none") for it in (one, other, one & other))

    def share(side, place, text):
        parts = [form.parts(genome) for genome in side]
        return np.mean(
            [text in (it if world == "biots" else it[place : place + 1]) for it in parts]
        )

    parts = {part for genome in (*sides[0], *sides[1]) for part in enumerate(form.parts(genome))}
    shares = {part: [share(side, *part) for side in sides] for part in parts}
    most = max(np.ptp(each) for each in shares.values())
    true = [
        f"“{text}”{f' as part {place + 1} of the genome' * (world != 'biots')}: "
        f"{percent(one)} have it in A, and {percent(other)} in B."
        for (place, text), (one, other) in shares.items()
        if abs(one - other) == pytest.approx(most)
    ]
    assert genes.endswith(tuple(true) if most >= 0.2 else "frequency differs by 0.2 or more.")


def test_a_kind_that_only_one_future_has_is_named_with_its_number():
    timeline = forked("biots", fork=2, end=3)
    timeline.switch(FIRST)
    frogs = timeline.simulation.population()
    kind, count = Counter(frogs.columns["species"].tolist()).most_common(1)[0]
    timeline.switch(timeline.futures.rows()[1].name)
    living = timeline.simulation.population()
    timeline.edit(Remove(tuple(living.ids[living.columns["species"] == kind].tolist())))
    assert f"Only in B: {kind} ({count})." in differences(*beside_first(timeline)).sentences[0]


def test_the_species_of_each_side_are_those_of_its_table():
    timeline = forked("islands", COLD, fork=50, end=400, lifespan=400, mutation_rate=20)
    sentence = differences(*beside_first(timeline)).sentences[0]
    tables = [run.species for run in runs_of(timeline)]
    old = [set(it["name"][(it["born"] <= 50) & (it["count"] > 0)]) for it in tables]
    both = old[0] & old[1]
    assert sentence.startswith(f"{len(both) or 'No'} species live")
    for letter, table in zip("AB", tables, strict=True):
        rows = zip(table["name"], table["count"], strict=True)
        only = Counter({name: count for name, count in rows if count and name not in both})
        told = re.search(f"Only in {letter}: (.*?)\\.", sentence)[1]
        assert all(f"{name} ({count})" in told for name, count in only.most_common(2))
        assert told.endswith(f" and {len(only) - 2} more") == (len(only) > 2)


@pytest.mark.parametrize("later", [0, 1])
def test_two_species_that_arose_after_the_fork_differ_whatever_their_numbers_and_names(later):
    timeline = play(open_source("islands", 1, samples_of("islands").PARAMS), 5)
    fork = timeline.moment
    timeline.edit(COLD)
    play(timeline, later).edit(guests(timeline, 100))
    play(timeline, 2 - later).go(fork)
    timeline.edit(Rename(0, "Ancestor"))
    play(timeline, later).edit(guests(timeline, 300))
    one, other = beside_first(play(timeline, 2 - later))
    assert [run.species["name"][1] for run in runs_of(timeline)] == ["Guests"] * 2
    assert (shared_species(one, other), is_shared(one, other, "Guests")) == (1, False)
    assert differences(one, other).sentences[0] == (
        "1 species lives in both. Only in A: Guests (1). Only in B: Guests (1). "
        "The two called Guests arose separately, after the fork."
    )


def test_a_species_of_the_fork_s_own_step_is_shared_if_it_came_before_the_edit():
    one, other = beside_first(forked("islands", COLD, fork=0, end=5))
    assert is_shared(one, other, runs_of(one)[0].species["name"][0])
    assert differences(one, other).sentences[0] == "Both have the same species."


def test_futures_that_began_apart_share_no_species():
    timeline = play(open_source("islands", 1, samples_of("islands").PARAMS), 5)
    other = Follower(timeline.add_future(replace(timeline.origin, seed=2), "Other")).follow(
        timeline
    )
    assert shared_species(timeline, other) == 0
    assert "They began apart" in differences(timeline, other).sentences[0]


def test_it_says_when_they_have_not_parted_when_one_has_finished_and_when_one_is_empty():
    timeline = forked("houses", SetParams({"generations": 9}), fork=2, end=4, generations=4)
    found = differences(*beside_first(play(timeline, 2)))
    assert found.sentences[0].startswith("B finished at generation 4.")
    timeline.seek(1)
    found = differences(*beside_first(timeline))
    assert found.sentences == ["The two are the same until generation 2."]

    timeline = forked("biots", Release(samples_of("biots").GENOME), fork=1, end=2)
    timeline.edit(Remove(tuple(timeline.simulation.living().tolist())))
    assert differences(*beside_first(timeline)).sentences[0].endswith("Nothing is alive in A.")


def test_numbers_are_short_but_never_alike():
    assert [number(it) for it in (0, -0.0, 1234.5678, -0.012345, 99.96, 1e-7)] == [
        *("0", "0", "1,235", "−0.0123", "100", "1e-07")
    ]
    assert numbers_apart(100.01, 100.02) == ("100.01", "100.02")
    assert numbers_apart(2, 2) == ("2", "2")

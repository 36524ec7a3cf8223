"""The record of genotypes, and the arithmetic on it, against the run's own table of the living."""

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.analysis.groups import diversity
from sandbox.analysis.groups.frequencies import genetic_survey
from sandbox.kit.edits import Track, Untrack
from sandbox.records import loci
from sandbox.records.groups import GeneRange, Region, Species, Tracked, halves_of, read_group
from sandbox.storage.document import Document
from sandbox.storage.saved_loci import SavedLocusCounts, dump_loci, load_loci
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import Rename
from tests.support.runs import play, reopened

SMALL = {"map": "plain", "width": 640, "height": 480, "founders": 60}


def begun(genetics="two sexes", **params):
    return open_source("islands", 1, SMALL | {"genetics": genetics} | params)


def table_of(timeline):
    return pd.DataFrame(dict(sandbox.Run(Document(timeline)).population))


def recorded(timeline):
    return dump_loci(timeline.run_log.loci, timeline.step)


def test_expected_heterozygosity_agrees_with_scikit_allel():
    """The expected values are scikit-allel 1.3.13's, for these genotypes by site and genome."""
    genotypes = [
        [[0, 0], [0, 1], [0, 1], [1, 1], [1, 1], [0, 1], [1, 1]],
        [[0, 0], [0, 0], [0, 0], [0, 1], [0, 0], [0, 0], [0, 0]],
        [[0, 0], [0, 0], [0, 0], [0, 0], [1, 1], [1, 1], [1, 1]],
        [[0, 2], [2, 2], [1, 2], [0, -1], [1, 1], [0, 1], [1, -1]],
    ]
    alleles = np.transpose(genotypes, (1, 2, 0))
    one = diversity.allele_counts(alleles[:4], 3)
    assert diversity.expected_heterozygosity(one) == pytest.approx([0.5, 0.21875, 0, 4 / 7])


def test_the_textbook_fst_is_the_variance_of_p_over_pq():
    one, other = np.array([[20, 80]]), np.array([[7, 3]])
    assert diversity.nei_fst(one, other) == pytest.approx(np.var([0.2, 0.7]) / (0.45 * 0.55))
    assert diversity.nei_fst(one, 3 * one) == pytest.approx(0)
    assert np.isnan(diversity.nei_fst(one, 0 * one))
    assert np.isnan(diversity.nei_fst(np.array([[5, 0]]), np.array([[9, 0]])))
    assert diversity.hardy_weinberg(one)[0] == pytest.approx([0.04, 0.32, 0.64])


@pytest.mark.parametrize("genetics", ["diploid", "two sexes"])
def test_each_groups_past_is_what_the_table_of_the_living_held_then(genetics):
    timeline = begun(genetics)
    timeline.edit(Track("carriers", rule="tail = Tt"))
    tables = [table_of(timeline)] + [table_of(play(timeline, steps)) for steps in (500, 500, 20)]
    island, species = tables[0].island[0], tables[0].species[0]
    timeline.edit(Rename(0, "Renamed"))
    tests = {
        None: "id > 0",
        Region(island): f"island == {island!r}",
        Species("Renamed"): f"species == {species!r}",
        Tracked("carriers"): "tail == 'Tt'",
        halves_of(timeline.simulation)[1]: "y >= 240",
    }
    if genetics == "two sexes":
        tests[read_group("sex = male", timeline.simulation)] = "sex == 'male'"
    for group, test in tests.items():
        found = genetic_survey(timeline, group)
        assert found.steps.tolist() == [0, 500, 1000, 1020] and found.counts.size.any()
        for at, table in enumerate(tables):
            members = table.query(test)
            for locus, counts in zip(found.loci, found.counts.genotypes[at], strict=True):
                names = map(locus.genotype, loci.GENOTYPES)
                assert counts.tolist() == [(members[locus.name] == each).sum() for each in names]
            mean = members.heterozygosity.mean()
            assert found.counts.dna_heterozygosity[at] == pytest.approx(mean, nan_ok=True)
            assert not group or found.pair[1].size[at] == len(table) - len(members)


def test_a_group_that_no_census_counts_has_only_its_present():
    timeline, group = play(begun(), 510), GeneRange("age", high=100)
    found = genetic_survey(timeline, group)
    assert found.counts.size.tolist() == [0, 0, (table_of(timeline).age <= 100).sum()]
    assert found.uncounted == (group,)
    assert genetic_survey(begun("haploid")) is None and not recorded(begun("haploid"))


def test_a_name_that_is_tracked_again_does_not_inherit_the_old_groups_past():
    timeline = begun()
    timeline.edit(Track("mine", rule="sex = male"))
    play(timeline, 510).edit(Untrack("mine"), Track("mine", rule="sex = female"))
    sizes = genetic_survey(play(timeline, 500), Tracked("mine")).counts.size
    assert (sizes > 0).tolist() == [False, False, True, True]


def test_the_record_is_the_same_however_the_run_got_there():
    straight, winding = begun(), begun()
    play(straight, 600).edit(Track("mine", rule="tail = TT"))
    play(straight, 500)
    for steps in (7, 493, 1, 700):
        play(winding, steps)
    winding.seek(600)
    assert genetic_survey(winding).steps.tolist() == [0, 500, 600]
    winding.edit(Track("mine", rule="tail = TT"))
    assert recorded(play(winding, 500)) == recorded(straight)
    assert dump_loci(load_loci(recorded(straight), 1100), 1100) == recorded(straight)


@pytest.mark.parametrize("groups", [1, 3000])
def test_the_record_thins_out_to_fit_its_budget(groups):
    record = loci.LocusRecord()
    for step in range(0, 500_001, 500):
        record.add(loci.LocusCounts(step, ("",) * groups, {}, np.zeros(groups)))
    steps, most = [each.step for each in record.censuses], min(129, loci.MAX_ROWS // groups)
    assert (steps[0], steps[-1]) == (0, 500_000) and most // 2 <= len(steps) <= most
    assert np.diff(steps).max() <= 2.5 * 500_000 / most


@pytest.mark.parametrize("text", ["1 2 3", "1 2 3 4 x", "1 2 3 4 -1", f"1 2 3 4 {10**30}"])
def test_damaged_counts_are_named(text):
    with pytest.raises(SandboxError, match="at step 0, tail must be 5 counts"):
        load_loci([SavedLocusCounts(0, ["all"], {"tail": text}, "0")], 0)


@pytest.mark.parametrize(
    ("text", "column", "value"),
    [
        ("Tail=tT", "tail", "Tt"),
        ("tail == T/t", "tail", "Tt"),
        ("eyes = EE", "eyes", "EE"),
        ("eyes = E", "eyes", "E"),
        ("sex = Female", "sex", "female"),
    ],
)
def test_a_genotype_or_a_sex_selects_and_tracks_the_same_creatures(text, column, value):
    timeline = begun()
    timeline.edit(Track("mine", rule=text))
    table = table_of(play(timeline, 300))
    wanted = table.id[table[column] == value].tolist()
    assert read_group(text, timeline.simulation).living(timeline.simulation).tolist() == wanted
    assert table.id[table.mine].tolist() == wanted != []


@pytest.mark.parametrize(
    ("genetics", "text", "message"),
    [
        ("haploid", "tail = TT", "is haploid"),
        ("diploid", "sex = male", "hermaphrodites"),
        ("diploid", "tail = Dd", "'tail = TT', 'tail = Tt' or 'tail = tt'"),
        ("diploid", "tail > Tt", "expected"),
    ],
)
def test_a_genotype_that_nobody_could_have_is_explained(genetics, text, message):
    timeline = begun(genetics)
    with pytest.raises(SandboxError, match=message):
        read_group(text, timeline.simulation)
    with pytest.raises(SandboxError, match=message):
        timeline.edit(Track("mine", rule=text))


def test_a_save_keeps_the_record_and_goes_on_with_it():
    timeline = play(begun(), 600)
    opened = reopened(timeline)
    assert [each.step for each in recorded(opened)] == [0, 500]
    assert recorded(play(opened, 400)) == recorded(play(timeline, 400))
    opened.seek(520)
    assert recorded(opened) == recorded(timeline)[:2]

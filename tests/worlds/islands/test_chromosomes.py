"""Meiosis, dominance, defects, sexes and mate choice, and genomes that do not fit a world."""

import numpy as np
import pandas as pd
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.kit.ecosystem.genetics import ABSENT, FATHER, MOTHER
from sandbox.run import Run
from sandbox.storage.document import Document
from sandbox.worlds.islands.model.words import ANCESTOR
from sandbox.worlds.islands.world import WORLD
from tests.studies.genetics import errors_off, mendel_shares
from tests.support.runs import play

from .support import FREE, STILL, creature, living, put, put_many, share_of, world

MODES = ("haploid", "diploid", "two sexes")
SMALL = {"map": "plain", "width": 640, "height": 480, "founders": 30}
RICH = {"energy": 4_000}


def brood(mother, father, count=4_000, **params):
    genomes = (f"{each}; always -> rest".replace("; ", "\n") for each in (mother, father))
    return WORLD.cross(WORLD.params(mutation=False, **params), *genomes, count, 1)


def stillborn_share(mother, father, **params):
    young, stillborn = brood(mother, father, **params)
    return stillborn / (stillborn + len(young.ids))


def test_crosses_give_the_textbook_s_ratios():
    off = {name: errors_off(are, expected) for name, are, expected in mendel_shares(1, 4_000)}
    assert len(off) == 10
    assert max(map(abs, off.values())) < 4, off


def test_a_dominant_allele_shows_with_one_copy():
    young = pd.DataFrame(brood("morph: D/d", "morph: D/d", 100).young.columns)
    coats = young.groupby("morph")["coat"].unique().map(list)
    assert coats.to_dict() == {"DD": [85], "Dd": [85], "dd": [45]}


def test_the_four_loci_of_size_give_a_bell():
    sizes = brood("size: 80/120", "size: 80/120").young.columns["size"]
    assert set(sizes) == set(range(80, 121, 5))
    assert (sizes == 100).mean() == share_of(len(sizes), 70 / 256)


@pytest.mark.parametrize(
    ("mother", "father", "params", "share"),
    [
        ("defects: 7/none", "defects: 7/none", {}, 1 / 8),
        ("defects: 7/none", "defects: 8/none", {}, 0),
        ("defects: 7 200", "defects: 7 200", {}, 3 / 4),
        ("blood: A/S", "blood: A/S", {"malaria": 0.2, "anaemia": 1.0}, 0.05 + 0.25),
    ],
)
def test_only_what_is_on_both_copies_harms_a_young(mother, father, params, share):
    assert stillborn_share(mother, father, **params) == share_of(4_000, share)


@pytest.mark.parametrize("genetics", MODES[1:])
def test_each_copy_is_a_mosaic_of_one_parent_s_pair(genetics):
    timeline, rng = world(genetics=genetics), np.random.default_rng(1)
    for at in range(20):
        dna = "/".join(rng.bytes(128).hex() for _ in range(2))
        sex = ("sex: X/X; eyes: E/e; ", "sex: X/Y; ")[at % 2] * (genetics == "two sexes")
        put(timeline, f"{sex}dna: {dna}; size: 95/105{ANCESTOR}", 100 + 5 * at, 160, **RICH)
    lineage = play(timeline, 300).run_log.lineage
    born = [each for each in map(lineage.find, range(21, len(lineage) + 1)) if each]
    assert len(born) > 20
    places = tuple(np.array([(site.chromosome, site.place) for site in WORLD.sites]).T)
    for young in born:
        parents = [lineage.find(id).genome for id in (young.parent, young.mate or young.parent)]
        own, *theirs = WORLD.alleles_at_sites([young.genome, *parents])
        [sources] = WORLD.crossings(np.array([young.note], np.int64))
        for side in (MOTHER, FATHER):
            expected = np.where(sources[side][places], *theirs[side][::-1])
            assert (own[side] == expected).all()


def test_only_females_bear_young_and_sons_have_their_mother_s_x():
    run = sandbox.start("islands", 1, genetics="two sexes", **SMALL)
    run.advance(1_500)
    tree = pd.DataFrame(run.phylogeny).set_index("id")
    kinds = {id: WORLD.karyotype(WORLD.genome.parse(text)) for id, text in tree["genome"].items()}
    born = tree[tree["origin_time"] > 0]
    assert len(born) > 100
    assert {kinds[int(each[1:-1])].sex for each in born["ancestor_list"]} == {"female"}
    assert {kinds[each].sex for each in born["mate"]} == {"male"}
    for each in kinds.values():
        assert (each.alleles["eyes"][FATHER] == ABSENT) == (each.sex == "male")


def test_a_lone_hermaphrodite_fertilises_itself():
    timeline = world(growth=0)
    put(timeline, "tail: T/t; always -> split", 160, 160)
    seen = set()
    for _ in range(40):
        timeline.simulation.state.creatures["energy"] = 0
        creature(timeline, 1)["energy"] = 6_000
        seen |= set(living(play(timeline, 1))["tail"])
    assert seen == {"TT", "Tt", "tt"}


@pytest.mark.parametrize(("preference", "share"), [(0, 1 / 2), (100, 1), (10, 1 - 0.5**2 / 2)])
def test_a_preference_favours_the_larger_ornament(preference, share):
    chosen = []
    for seed in range(1, 9):
        timeline = world(("." * 60,) * 60, seed)
        places = [(x, y) for x in range(100, 1900, 340) for y in range(100, 1900, 340)]
        put_many(timeline, f"preference: {preference}; always -> mate", places, **RICH)
        put_many(timeline, "always -> rest", [(x - 10, y) for x, y in places], **RICH)
        far = [(x + 100, y) for x, y in places]
        crested = put_many(timeline, "ornament: 50; always -> rest", far, **RICH)
        [stride] = timeline.play(1)
        chosen += np.isin(stride.reports[0].births["mate"], crested).tolist()
    assert len(chosen) == 8 * 36
    assert np.mean(chosen) == share_of(len(chosen), share)


@pytest.mark.parametrize(("lure", "direction"), [(1.0, 1), (0.0, -1)])
def test_an_ornament_draws_a_hunter_from_afar(lure, direction):
    timeline = world(ornament_lure=lure, camouflage=0)
    hunter = put(timeline, "carnivory: 100; always -> chase stranger", 160, 160)
    put(timeline, STILL, 120, 160)
    put(timeline, f"ornament: 100; {STILL}", 220, 160)
    assert np.sign(living(play(timeline, 1)).loc[hunter, "x"] - 160) == direction


@pytest.mark.parametrize("gene", ["ornament", "preference"])
def test_an_ornament_and_a_preference_each_cost_upkeep(gene):
    timeline = world(**FREE | {"base_upkeep": 2})
    plain, costly = (put(timeline, f"{gene}: {each}; {STILL}", 160, 160) for each in (0, 100))
    energy = living(play(timeline, 10))["energy"]
    assert energy[costly] < energy[plain]


def test_diploid_founders_are_of_all_ages():
    ages = sandbox.start("islands", 1, founders=200).population["age"]
    assert np.histogram(ages, 4, (0, 550))[0].min() > 20


def test_a_world_of_males_dies_out_and_says_why():
    run = Run(Document(world(genetics="two sexes")))
    run.release("sex: X/Y" + ANCESTOR, 10)
    run.advance(3_000)
    assert (run.metrics["creatures"], run.metrics["births"]) == (0, 0)
    assert "Only males were left" in " ".join(event.text for event in run._timeline.events)


@pytest.mark.parametrize(
    ("genetics", "line", "message"),
    [
        ("diploid", "size: 90/100/110", "line 2.*size has 3 alleles"),
        ("diploid", "morph: DDd", "line 2.*morph has 3 alleles"),
        ("diploid", "morf: D/d", "line 2.*morf.*morph"),
        ("diploid", "morph: D/x", "line 2.*D or d"),
        ("diploid", "sex: X/Y", "line 2.*only a male has a Y"),
        ("two sexes", "eyes: E/e\nsex: X/Y", "line 2.*a male has one X"),
        ("haploid", "size: 90/110", "line 2.*two different alleles"),
        ("haploid", "morph: D", "line 2.*no locus morph"),
        ("haploid", "ornament: 5", "no .ornament. in a world whose genetics is haploid"),
    ],
)
def test_a_genome_that_does_not_fit_is_refused_and_changes_nothing(genetics, line, message):
    run = Run(Document(world(genetics=genetics)))
    before = run.digest
    with pytest.raises(SandboxError, match=message):
        run.release(f"speed: 100\n{line}\nalways -> rest", 1)
    assert run.digest == before


@pytest.mark.parametrize(
    "typed", ["morph: Dd", "Morph : D / d", "morph:D/d  # a carrier", "MORPH: D/d\r"]
)
def test_a_genotype_can_be_typed_in_several_ways(typed):
    assert WORLD.genome.parse(typed + ANCESTOR) == WORLD.genome.parse("morph: D/d" + ANCESTOR)


@pytest.mark.parametrize("genetics", MODES[1:])
def test_the_metrics_agree_with_the_table_of_the_living(genetics):
    run = sandbox.start("islands", 2, genetics=genetics, **SMALL)
    run.advance(1_500)
    table, metrics = pd.DataFrame(run.population), run.metrics
    for locus, letter in {
        "morph": "D",
        "spots": "S",
        "blood": "S",
        "tail": "T",
        "eyes": "E",
    }.items():
        alleles = "".join(table[locus])
        assert metrics[f"{locus}_frequency"] == pytest.approx(alleles.count(letter) / len(alleles))
    for name in {gene.name for gene in WORLD.traits} - {"herding"}:  # which is switched off
        hidden_in = {"ornament": "female", "preference": "male"}.get(name)
        shown = table[name][table["sex"] != hidden_in]
        assert metrics[f"mean_{name}"] == pytest.approx(shown.mean())
        assert metrics[f"sd_{name}"] == pytest.approx(shown.std(ddof=0), abs=1e-6)
    copies = WORLD.alleles_at_sites([WORLD.genome.parse(each) for each in table["genome"]])
    dna = copies[..., [site.kind == "dna" for site in WORLD.sites]]
    assert metrics["heterozygosity"] == pytest.approx((dna[:, 0] != dna[:, 1]).mean())
    assert metrics["heterozygosity"] > 0


@pytest.mark.parametrize("genetics", MODES)
def test_a_saved_world_goes_on_as_the_unbroken_one_does(genetics, tmp_path):
    run = sandbox.start("islands", 2, genetics=genetics, **SMALL)
    run.advance(700)
    run.save(tmp_path / "world.json")
    again = sandbox.start(tmp_path / "world.json")
    for each in (run, again):
        each.advance(300)
    assert again.digest == run.digest
    again.seek(100)
    again.seek(1_000)
    assert again.digest == run.digest


@pytest.mark.parametrize(("mate_range", "births"), [(56, 0), (70, 1)])
def test_the_mating_range_sets_how_far_a_diploid_looks(mate_range, births):
    timeline = world(mate_range=mate_range, last_resort=False)
    put(timeline, "always -> mate", 100, 160, **RICH)
    put(timeline, "always -> rest", 240, 160, **RICH)
    assert len(living(play(timeline, 1))) == 2 + births

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sandbox.analysis.descent.chromosomes import chromosomes_of, loci_in_use, mutated_alleles
from sandbox.analysis.descent.parts import parts_in
from sandbox.analysis.descent.pedigree import Pedigree, Relative, Shading, pedigree_of, shading_of
from sandbox.kit.ecosystem.genetics import ABSENT
from sandbox.run import Run
from sandbox.storage import saved_lineage, savefile
from sandbox.storage.sources import open_document
from sandbox.worlds.islands.world import WORLD

MODES = ["haploid", "diploid", "two sexes"]
LOCI = {locus.name: locus for locus in WORLD.loci}
STEPS = 2_000


def document_of(genetics, **params):
    document = open_document("islands", 1, {"genetics": genetics, **params})
    Run(document).advance(STEPS)
    return document


evolved = cache(document_of)


def living(timeline):
    return [timeline.run_log.lineage.find(id) for id in timeline.simulation.living().tolist()]


def pedigrees(timeline):
    return [pedigree_of(timeline, id) for id in timeline.simulation.living().tolist()[::4]]


def chromosomes_with(text):
    timeline = evolved("diploid").timeline
    one = replace(living(timeline)[0], genome=WORLD.genome.parse(f"{text}\nalways -> move"))
    return chromosomes_of(WORLD, timeline.simulation.params, one)


@pytest.mark.parametrize("genetics", MODES[1:])
def test_each_stretch_has_the_alleles_of_the_copy_that_its_shade_names(genetics):
    timeline = evolved(genetics, mutation=False).timeline
    lineage, telling, selfed = timeline.run_log.lineage, 0, set()
    born = (lineage.find(id) for id in range(1, len(lineage)))
    for one in (each for each in born if each.parent):
        drawn = chromosomes_of(WORLD, timeline.simulation.params, one)
        selfed.add(drawn.is_selfed)
        assert drawn.is_selfed == (WORLD.operators[one.operator] == "split")
        for side, id in enumerate((one.parent, one.mate or one.parent)):
            parent = WORLD.karyotype(lineage.find(id).genome)
            for locus in drawn.loci:
                source = drawn.source(side, locus.chromosome, locus.place)
                theirs = parent.alleles[locus.name]
                assert drawn.karyotype.alleles[locus.name][side] == theirs[source]
                telling += theirs[0] != theirs[1]
    assert telling > 500
    assert selfed == ({False, True} if genetics == "diploid" else {False})


def test_a_founder_has_no_grandparents_and_a_haploid_has_no_chromosomes():
    timeline = evolved("diploid").timeline
    founder = timeline.run_log.lineage.find(1)
    assert chromosomes_of(WORLD, timeline.simulation.params, founder).source(0, 0, 8) is None
    timeline = evolved("haploid").timeline
    assert chromosomes_of(WORLD, timeline.simulation.params, living(timeline)[0]) is None
    names = [locus.name for locus in loci_in_use(WORLD, timeline.simulation.params)]
    first = ["size", "speed", "sight", "carnivory", "fur", "jaw", "coat", "armour"]
    assert names == [*first, "fins", "neck", "wings"]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("tail: T/t", "Carries t (tailless), which is hidden."),
        ("tail: t/t\nblood: A/S", "Carries no hidden allele."),
        ("sex: X/Y\neyes: e", "Carries no hidden allele."),
        (
            "morph: d/D\neyes: E/e\ndefects: 3 9/9 200",
            "Carries d (paler), e (red-eyed) and 2 defects, which are hidden. "
            "Has 1 defect on both copies.",
        ),
    ],
)
def test_a_sentence_says_what_is_hidden(text, sentence):
    assert chromosomes_with(text).carrier_sentence() == sentence


@pytest.mark.parametrize(
    ("name", "shadings"),
    [
        ("tail", "OPEN CARRIER FILLED"),
        ("morph", "FILLED FILLED OPEN"),
        ("blood", "OPEN HALF FILLED"),
    ],
)
def test_symbols_are_shaded_as_in_a_textbook(name, shadings):
    found = [shading_of(LOCI[name], pair).name for pair in ((0, 0), (1, 0), (1, 1))]
    assert found == shadings.split()


def test_a_gene_that_is_not_the_mean_of_its_alleles_is_explained():
    dark = chromosomes_with("coat: 44/42\nmorph: D/d\nsize: 90/101")
    assert dark.effect(LOCI["coat"]) == "mean 43, shows 83"
    assert dark.effect(LOCI["size_2"]) == "helps give size 96"
    titles = [dark.title(LOCI[name]) for name in ("size", "size_4", "coat", "tail")]
    assert titles == ["size 1", "size 4", "coat", "tail"]
    assert dark.explanation(LOCI["coat"]).endswith("another locus changes to 83.")


def test_a_male_is_never_a_carrier_of_a_sex_linked_allele():
    found = [shading_of(LOCI["eyes"], (allele, ABSENT)) for allele in (0, 1)]
    assert found == [Shading.OPEN, Shading.FILLED]


def test_the_young_of_half_siblings_has_related_parents_and_a_repeated_ancestor():
    shared = Relative(1, "")
    mother, father = (Relative(id, "", parents=(shared, Relative(id - 2, ""))) for id in (4, 5))
    young = Relative(6, "", parents=(mother, father))
    assert young.has_related_parents and not mother.has_related_parents
    assert Pedigree(young, (), True).repeated == [1]


@pytest.mark.parametrize("genetics", MODES)
def test_a_pedigree_follows_the_births_and_survives_saving(genetics):
    document = evolved(genetics)
    timeline, alive = document.timeline, set(document.timeline.simulation.living().tolist())
    found = pedigrees(timeline)
    assert max(len(list(each.subject.with_ancestors())) for each in found) == 15
    for one in (one for each in found for one in each.subject.with_ancestors()):
        birth = timeline.run_log.lineage.find(one.id)
        assert one.is_dead == (one.id not in alive)
        if one.parents:
            assert [each.id for each in one.parents] == [*filter(None, (birth.parent, birth.mate))]
        if one.parents and genetics == "two sexes":
            assert [each.sex for each in one.parents] == ["female", "male"]
    reopened = savefile.decode(savefile.encode(document)).timeline
    assert pedigrees(reopened) == found
    params = timeline.simulation.params
    for before, after in zip(living(timeline)[:20], living(reopened), strict=False):
        assert chromosomes_of(WORLD, params, before) == chromosomes_of(WORLD, params, after)


def test_pedigrees_survive_pruning_and_then_a_rewind(monkeypatch):
    monkeypatch.setattr("sandbox.records.lineage.RECENT_DEAD", 1)
    documents = document_of("diploid"), document_of("diploid")
    pruned, whole = (each.timeline for each in documents)
    lineage = pruned.run_log.lineage
    lineage._limit = 0
    for document in documents:
        Run(document).advance(1)
    assert len(lineage) < len(whole.run_log.lineage)
    assert pedigrees(pruned) == pedigrees(whole)
    for timeline in (pruned, whole):
        timeline.seek(STEPS - 700)
    assert pedigrees(pruned) == pedigrees(whole)


def test_a_save_with_little_room_keeps_the_nearest_generations(monkeypatch):
    document = evolved("two sexes")
    lineage, ids = document.timeline.run_log.lineage, document.timeline.simulation.living()
    parents = lineage.recent_ancestors([ids], 1, 10**9)
    room = (len(parents) + 1) * lineage.size // len(lineage)
    assert np.isin(parents, lineage.recent_ancestors([ids], 3, room)).all()
    monkeypatch.setattr(saved_lineage, "PEDIGREE_BYTES", room)
    monkeypatch.setattr(type(document.timeline), "recall_births", lambda *_: False)
    found = pedigrees(savefile.decode(savefile.encode(document)).timeline)
    assert all(parent.is_on_record for each in found for parent in each.subject.parents)
    missing = [
        one for each in found for one in each.subject.with_ancestors() if not one.is_on_record
    ]
    assert missing and all(one.sex and not one.parents for one in missing)


def test_after_a_rewind_to_a_stored_moment_a_replay_finds_the_pedigrees(monkeypatch):
    monkeypatch.setattr(saved_lineage, "BRIEF_BYTES", 0)
    monkeypatch.setattr(saved_lineage, "PEDIGREE_BYTES", 0)
    document = evolved("diploid")
    whole = document.timeline
    whole.seek(STEPS // 2)
    opened = savefile.decode(savefile.encode(document)).timeline
    for timeline in (whole, opened):
        timeline.seek(STEPS)
    assert pedigrees(opened) == pedigrees(whole)


def test_only_an_allele_that_was_not_copied_is_called_a_mutation():
    for mutation in (False, True):
        timeline = (evolved("diploid") if mutation else evolved("diploid", mutation=False)).timeline
        found = [
            mutated_alleles(WORLD, timeline.run_log.lineage, one, LOCI["speed"])
            for one in living(timeline)
        ]
        assert any(found) == mutation


def test_a_diff_ignores_dna_and_which_parent_gave_an_allele():
    parts = parts_in(WORLD, evolved("diploid").timeline.simulation.params)
    plain, one, other = (
        WORLD.genome.parse(f"{text}\nspeed: 90\nalways -> move")
        for text in ("", "tail: T/t\nfur: 30/50\ndna: 1/2", "tail: t/T\nfur: 50/30\nmarker: f/0")
    )
    assert parts(one) == parts(other) and not parts.changes(one, other)
    assert set(parts(one)) - set(parts(plain)) == {"tail: Tt", "fur: 30/50"}
    assert [*map(str, parts.changes(plain, one))] == ["tail TT → Tt"]

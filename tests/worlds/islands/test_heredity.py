"""What a haploid young inherits, how it mutates, and who can breed."""

from collections import Counter
from functools import cache
from itertools import permutations, product

import numpy as np
import pytest
from pytest import approx

from tests.support.runs import play

from .support import FREE, fires, haploid_world, living, put, put_many, share_of

GENES = ["size", "speed", "sight", "carnivory", "fur", "jaw", "coat", "armour"]
BODY = dict.fromkeys(GENES[:3], 150) | dict.fromkeys(GENES[3:], 50)
RULES = (
    "always -> split",
    "see bigger near -> flee bigger",
    "not hungry -> turn left",
    "feel food -> eat food",
)
FOODS, GROUNDS = ["meat", "food"], ["shore", "water", "land"]  # mutation never writes `plants`
BIRTHS = 2000
UNCHANGING = {"gene_mutation": 0, "marker_mutation": 0, "rule_mutation": 0, "long_steps": 0}


def genome(genes, rules):
    return "; ".join([*(f"{name}: {value}" for name, value in genes.items()), *rules])


def young_of(genes=BODY, rules=RULES, **params):
    """The table of the young that many like parents have by splitting."""
    timeline = haploid_world(
        **FREE | UNCHANGING | {"mutation": True, "meat_threshold": 101} | params
    )
    put_many(timeline, genome(genes, rules), [(100, 100)] * BIRTHS, energy=50_000)
    young = living(play(timeline, 1)).query("parent > 0")
    assert len(young) == BIRTHS
    return young


def young_of_pairs(one, other):
    """The table of the young of many like pairs, without mutation."""
    timeline = haploid_world(("." * 22,) * 22, **FREE, sight_range=10, breeding_distance=1000)
    places = list(product(range(20, 700, 34), repeat=2))
    for each in (one, other):
        put_many(timeline, each, places, energy=4000)
    young = living(play(timeline, 1)).query("parent > 0")
    assert len(young) == len(places) == 400
    return young


def rules_of(young):
    return [tuple(line for line in text.splitlines() if "->" in line) for text in young.genome]


def markers_of(young):
    """A row of 64 bits for each."""
    markers = young.genome.str.extract(r"marker: (\w+)")[0]
    return np.array([[int(bit) for bit in f"{int(each, 16):064b}"] for each in markers])


def without_one(rules):
    return {rules[:at] + rules[at + 1 :] for at in range(len(rules))}


def change_to(rules):
    """Name the one change that makes these rules from `RULES`, or give None."""
    if rules == RULES:
        return "none"
    if RULES in without_one(rules):
        return "add"
    if rules in without_one(RULES):
        return "delete"
    if not without_one(rules) & without_one(RULES):
        return None
    if sorted(rules) == sorted(RULES):
        return "move"
    altered = [pair for pair in zip(RULES, rules, strict=True) if pair[0] != pair[1]]
    if len(altered) > 1:
        return None
    (condition, action), (new_condition, new_action) = (rule.split(" -> ") for rule in altered[0])
    if condition != new_condition and action != new_action:
        return "alter the target of both"
    if action != new_action:
        return "alter the action"
    opposites = ({"always", "never"}, {condition, f"not {condition}"}, {"hungry", "not hungry"})
    return "negate" if {condition, new_condition} in opposites else "alter the condition"


@cache
def mutant_rules():
    return rules_of(young_of(rule_mutation=1))


def test_rule_mutation_adds_deletes_moves_or_alters_one_rule():
    assert set(map(change_to, mutant_rules())) - {"none"} == {
        "add",
        "delete",
        "move",
        "negate",
        "alter the condition",
        "alter the action",
        "alter the target of both",
    }


def test_any_rule_can_be_deleted_altered_or_moved_and_a_new_one_can_go_anywhere():
    mutants = set(mutant_rules())
    assert without_one(RULES) <= mutants
    assert {each for each in permutations(RULES) if change_to(each) == "move"} <= mutants
    for kind, places in (
        ("add", 5),
        ("negate", 4),
        ("alter the condition", 4),
        ("alter the action", 4),
    ):
        changed = (each for each in mutants if change_to(each) == kind)
        new = {at for each in changed for at, rule in enumerate(each) if rule not in RULES}
        assert new == set(range(places)), kind


def test_rules_are_deleted_more_often_than_added():
    changes = Counter(map(change_to, mutant_rules()))
    assert changes["delete"] > changes["add"]


def test_a_change_of_target_keeps_the_sense_and_the_verb():
    changed = [each for each in mutant_rules() if change_to(each) == "alter the target of both"]
    new = {rule for each in changed for rule in each} - set(RULES)
    targets = [*FOODS, *GROUNDS, "friend", "stranger", "creature", "smaller"]
    fleeing = {f"see {each} near -> flee {each}" for each in targets}
    assert new == fleeing | {"feel meat -> eat meat"}


def test_mutation_can_reach_every_word_and_makes_no_action_that_could_never_work():
    new = {rule for rules in mutant_rules() for rule in rules} - set(RULES)
    conditions, actions = map(set, zip(*(rule.split(" -> ") for rule in new), strict=True))
    creatures = ["friend", "stranger", "creature", "smaller", "bigger"]
    targets = [*FOODS, *GROUNDS, *creatures]
    assert actions == {
        *("rest", "turn left", "turn right", "crawl", "move", "run", "fly", "mate", "split"),
        *(f"{verb} {target}" for verb in ("chase", "flee") for target in targets),
        *(f"eat {target}" for target in FOODS),
        *(f"bite {target}" for target in creatures),
    }
    senses = "always never not sometimes feel see ahead left right near hungry full pain hot cold"
    assert {word for each in conditions for word in each.split()} == {*senses.split(), *targets}


@pytest.mark.parametrize(("count", "counts"), [(1, {1, 2}), (32, {31, 32})])
def test_a_young_has_from_1_to_32_rules(count, counts):
    young = young_of(rules=["always -> split"] * count, rule_mutation=1)
    assert set(map(len, rules_of(young))) == counts


@pytest.mark.parametrize(("chance", "rate"), [(0.4, 1), (0.1, 4)])
def test_each_mutation_has_its_own_chance_times_the_rate(chance, rate):
    def changed(name):
        young = young_of(**{name: chance}, mutation_rate=rate, gene_step=100)
        genes = (young[GENES] != BODY).to_numpy().mean()
        rules = np.mean([each != RULES for each in rules_of(young)])
        return genes, markers_of(young).any(axis=1).mean(), rules

    # Now and then a change to the rules leaves them as they were, as when one moves to its place.
    effective = np.mean([each != RULES for each in mutant_rules()])
    assert effective > 0.75
    assert changed("gene_mutation") == (share_of(8 * BIRTHS, 0.4), 0, 0)
    assert changed("marker_mutation") == (0, share_of(BIRTHS, 0.4), 0)
    assert changed("rule_mutation") == (0, 0, share_of(BIRTHS, 0.4 * effective))


@pytest.mark.parametrize("switch", [{"mutation": False}, {"mutation_rate": 0}])
def test_without_mutation_a_young_is_a_copy(switch):
    young = young_of(gene_mutation=1, marker_mutation=1, rule_mutation=1, **switch)
    assert (young[GENES] == BODY).all(axis=None) and not markers_of(young).any()
    assert set(rules_of(young)) == {RULES}


def test_a_marker_mutation_flips_any_one_bit():
    markers = markers_of(young_of(BODY | {"marker": "ffffffff"}, marker_mutation=1))
    flipped = markers != [0] * 32 + [1] * 32
    assert (flipped.sum(axis=1) == 1).all() and flipped.any(axis=0).all()


@pytest.mark.parametrize(
    ("params", "deviation"),
    [
        ({"gene_step": 6}, 6),
        ({"gene_step": 2, "long_steps": 1, "long_step": 4}, 8),
        ({"gene_step": 3, "long_steps": 0.25, "long_step": 3}, (0.75 * 3**2 + 0.25 * 9**2) ** 0.5),
    ],
)
def test_a_gene_steps_either_way_and_size_speed_and_sight_step_in_per_cent(params, deviation):
    genes = young_of(gene_mutation=1, **params)[GENES]
    assert genes.mean().tolist() == approx(list(BODY.values()), abs=6 * deviation / BIRTHS**0.5)
    assert genes.std().tolist() == approx([1.5 * deviation] * 3 + [deviation] * 5, rel=0.1)


def test_a_gene_stays_within_its_range():
    genes = young_of(gene_mutation=1, gene_step=100)[GENES]
    assert genes.min().tolist() == [30] * 3 + [0] * 5
    assert genes.max().tolist() == [300] * 3 + [100] * 5


def test_founders_vary_in_every_gene():
    genes = living(haploid_world(founders=BIRTHS, founder_variation=3))[GENES]
    assert genes.std().tolist() == approx([3] * 8, rel=0.1)


def test_a_young_takes_each_gene_and_each_marker_bit_from_either_parent():
    other = {name: value - 20 for name, value in BODY.items()}
    mate = genome(other | {"marker": "f" * 16}, ["always -> rest"])
    young = young_of_pairs(genome(BODY, ["always -> mate"]), mate)
    assert ((young[GENES] == BODY) | (young[GENES] == other)).all(axis=None)
    from_mate = np.hstack([young[GENES] == other, markers_of(young)])
    assert from_mate.mean(axis=0).tolist() == [share_of(400, 0.5)] * (8 + 64)
    together = np.corrcoef(from_mate.T)[np.triu_indices(8 + 64, 1)]
    assert np.abs(together).max() < 0.25  # five standard errors


def test_lists_of_rules_are_crossed_at_one_place_only_if_they_are_equally_long():
    one = ("always -> mate", "hot -> run", "cold -> run")
    other = ("always -> rest", "hot -> crawl", "cold -> crawl")
    cuts = {a[:at] + b[at:] for a, b in permutations((one, other)) for at in range(4)}
    assert set(rules_of(young_of_pairs("; ".join(one), "; ".join(other)))) == cuts
    assert set(rules_of(young_of_pairs("; ".join(one), "; ".join(other[:2])))) == {one, other[:2]}


@pytest.mark.parametrize("gene", GENES)
@pytest.mark.parametrize(("weight", "is_friend"), [(19.9, True), (20.1, False)])
def test_each_gene_adds_to_the_genetic_distance_by_its_weight(gene, weight, is_friend):
    """They differ by 40, which is 40% of the mean for size, speed and sight, and by two bits."""
    low, high = (80, 120) if gene in GENES[:3] else (20, 60)
    weights = {f"{each}_weight": 1000 for each in GENES} | {f"{gene}_weight": weight}
    timeline = haploid_world(breeding_distance=10, **weights)
    put(timeline, f"{gene}: {low}; marker: 3; always -> rest", 100, 100)
    watcher = put(timeline, f"{gene}: {high}; see friend -> rest", 105, 100)
    assert fires(timeline, watcher) == is_friend

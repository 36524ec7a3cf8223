"""What an aftermath says of who survived, on made-up species whose fates are known."""

import numpy as np

from sandbox.kit.ecosystem.capability import Descent
from sandbox.records.survivors import Survey, Survival

NAMES = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def survival(means, alive, ways=None, descent=(), species=10):
    before = Survey(0, [(number, 10) for number in range(species)], means, ways or {})
    return Survival(before, Survey(9, [(number, 7) for number in alive], {}), NAMES, descent)


def test_a_trait_that_decided_is_named_with_the_survivors():
    furs = [70, 80, 90, 80, 80, 10, 20, 30, 20, 20]
    assert survival({"fur": furs}, range(5)).account({})[0] == [
        "Of the 10 species before it, 5 survived: A, B, C, D and E",
        "The lost include all 5 with mean fur of 30 or less",
        "Chance alone is unlikely to explain that",
    ]


def test_a_weak_pattern_of_place_is_told_with_its_doubt_and_one_of_fur_is_not():
    values = [4, 6, 8, 10, 1, 2, 3, 5, 7, 9]
    assert survival({"y": values}, range(4)).account({})[0][1:] == [
        "The lost include all 3 that lived furthest north",
        "Among only 10 species, chance alone could give such patterns",
    ]
    assert survival({"fur": values}, range(4)).account({})[0][1].startswith("Nothing that was")


def test_random_fates_are_seldom_said_to_be_more_than_chance():
    rng, claims = np.random.default_rng(1), 0
    for _ in range(60):
        means = {name: rng.integers(100, size=20).tolist() for name in ("y", "size", "fur", "jaw")}
        claims += "unlikely" in survival(means, range(6), species=20).account({})[0][-1]
    assert claims <= 8  # 3 are expected, and over 8 once in 300 tries


def test_a_species_survives_in_its_descendants_and_a_merged_one_is_not_lost():
    descent = [Descent(None, number == 2) for number in range(4)]
    descent += [Descent(1, False), Descent(4, False), Descent(None, False)]
    found = survival({}, [0, 5, 6], {"fliers": [3], "waders": [1]}, descent, species=4)
    assert found.account({})[0] == [
        "Of the 4 species before it, 1 merged with others and 2 survived: A and B",
        "Every species of fliers was lost",
    ]
    assert set(found.species_rows()) == {
        ("A", "10", "7"),
        ("B, with 1 new species", "10", "7"),
        ("C", "10", "merged"),
        ("D", "10", "0"),
        ("G", "0", "7"),
    }

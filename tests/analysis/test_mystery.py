"""A lesson's mystery trait: each pattern gives a textbook's young, and only its own fit it."""

from collections import Counter
from itertools import product

import pytest
from msgspec.structs import replace

from sandbox.analysis.genomes.mystery import Puzzle, stocks_at_hand
from sandbox.catalog import load_world
from sandbox.engine.lesson_crosses import MysteryCross
from sandbox.lessons.variants import handout_of
from sandbox.storage.scenario import read_scenario, scenario_path

WORLD = load_world("islands")
PARAMS = WORLD.params(genetics="two sexes", mutation=False)
MYSTERY = handout_of(read_scenario(scenario_path("islands/mendel"))).lesson.mystery
# The daughters and sons of dark ♀ × pale ♂, of pale ♀ × dark ♂, and of the first F1's F2.
TEXTBOOK = {
    "dark is dominant, autosomal": ("D D", "D D", "DDDP DDDP"),
    "pale is dominant, autosomal": ("P P", "P P", "DPPP DPPP"),
    "incomplete dominance": ("M M", "M M", "DMMP DMMP"),
    "dark is dominant, X-linked": ("D D", "D P", "D DP"),
    "pale is dominant, X-linked": ("P D", "P P", "DP DP"),
}
CROSSES = [MysteryCross(*stocks, 2000) for stocks in ((0, 1), (1, 0), (2, 2))]


def puzzle_with(name):
    seed = next(seed for seed in range(99) if MYSTERY.pattern_of(seed).name == name)
    return Puzzle(WORLD, PARAMS, MYSTERY, seed)


@pytest.mark.parametrize("name", TEXTBOOK)
def test_each_pattern_breeds_as_a_textbook_says(name):
    puzzle = puzzle_with(name)
    for cross, expected in zip(CROSSES, TEXTBOOK[name], strict=True):
        litter = puzzle.breed(cross, 1)
        for sex, forms in zip(("female", "male"), expected.split(), strict=True):
            born = Counter(each.form[0].upper() for each in litter if each.sex == sex)
            shares = {form: count / born.total() for form, count in born.items()}
            textbook = {form: forms.count(form) / len(forms) for form in forms}
            assert shares == pytest.approx(textbook, abs=0.06)


@pytest.mark.parametrize("name", TEXTBOOK)
def test_the_two_f1s_rule_out_every_pattern_but_the_true_one(name):
    puzzle = puzzle_with(name)
    allowed = [
        pattern.name
        for pattern in MYSTERY.patterns
        if not any(puzzle.trial(pattern, it, puzzle.breed(it, 1)).impossible for it in CROSSES[:2])
    ]
    assert allowed == [name]


@pytest.mark.parametrize("name", TEXTBOOK)
def test_the_true_pattern_expects_the_young_of_every_cross(name):
    puzzle = puzzle_with(name)
    for stocks in product(range(4), repeat=2):
        cross = MysteryCross(*stocks, 500)
        trial = puzzle.trial(MYSTERY.pattern_of(puzzle.seed), cross, puzzle.breed(cross, 1))
        assert set(trial.tally.observed) == set(trial.tally.chances)
        assert trial.tally.p_value > 1e-4


def test_a_wrong_pattern_is_told_what_rules_it_out():
    puzzle = puzzle_with("dark is dominant, X-linked")
    trial = puzzle.trial(MYSTERY.patterns[0], CROSSES[1], puzzle.breed(CROSSES[1], 1))
    assert trial.verdict == "This cross rules the pattern out: it allows no pale sons."
    assert not trial.figures
    # Its F2 is 3 : 1 overall, like the autosomal one, but not within each sex.
    assert not puzzle.trial(MYSTERY.patterns[0], CROSSES[2], puzzle.breed(CROSSES[2], 1)).tally.fits


def test_pupils_get_each_pattern_about_equally_often():
    counts = Counter(MYSTERY.pattern_of(seed).name for seed in range(1000))
    assert set(counts) == set(TEXTBOOK)
    assert min(counts.values()) > 160


def test_an_f1_can_be_a_parent_only_once_it_is_bred():
    assert stocks_at_hand([]) == [0, 1]
    assert stocks_at_hand([CROSSES[1], replace(CROSSES[0], father=0)]) == [0, 1, 3]

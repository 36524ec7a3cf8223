"""Laying out a tree of life."""

from itertools import combinations

import numpy as np
import pytest

from sandbox.analysis.descent.tree_layout import lay_out_tree
from sandbox.kit.capabilities import SpeciesHistory
from sandbox.kit.ecosystem.field_guide import SpeciesSummary, ancestry

END = 1_000_000


def tree(*records):
    """Each record is a parent, a birth, an end and a steady count."""
    steps = np.linspace(0, END, 501).astype(np.int64)
    species = [
        SpeciesSummary(f"S {at}", "#4477AA", parent, born, died, None, 0, None)
        for at, (parent, born, died, _) in enumerate(records)
    ]
    counts = [
        count * ((steps >= born) & (steps <= (died or END))) for _, born, died, count in records
    ]
    return species, SpeciesHistory([], [], steps, np.array(counts, float))


def five_hundred():
    dice, records = np.random.default_rng(1), [(None, 0, 90_000, 300)]
    for born in range(2_000, END, 2_000):
        alive = [at for at, each in enumerate(records) if (each[2] or END) > born]
        died = born + 2_500 + int(dice.exponential(30_000))
        records.append(
            (int(dice.choice(alive)), born, died if died < END else None, dice.integers(5, 200))
        )
    return tree(*records)


def test_a_branch_starts_on_its_parent_and_is_as_thick_as_it_is_numerous():
    layout = lay_out_tree(*tree((None, 0, None, 300), (0, 400_000, 800_000, 100)), (0, END))
    root, child = layout.branches
    assert (root.forks, child.forks, child.steps[0], child.steps[-1]) == (0, 1, 400_000, 800_000)
    assert child.middle[0] == pytest.approx(np.interp(400_000, root.steps, root.middle))
    thick, thin = (np.interp(600_000, each.steps, each.thickness) for each in (root, child))
    assert thick == pytest.approx(3 * thin)


def test_a_daughter_leaves_the_fork_at_its_full_width():
    layout = lay_out_tree(*tree((None, 0, None, 60), (0, 400_500, None, 60)), (0, END))
    root, child = layout.branches
    assert child.thickness == pytest.approx(root.thickness[-1])


def test_of_500_species_all_the_living_and_their_ancestors_show_and_none_cross():
    species, history = five_hundred()
    layout = lay_out_tree(species, history, (0, END), wanted=7)
    shown = {each.species for each in layout.branches}
    living = [at for at, each in enumerate(species) if each.died is None]
    assert all(set(ancestry(species, at)) <= shown for at in (*living, 7))
    assert len(shown) + layout.left_out == 500 and len(shown) < 200
    assert all(each.middle.min() >= 0 and each.middle.max() <= 1 for each in layout.branches)
    for one, other in combinations(layout.branches, 2):
        steps = np.intersect1d(one.steps[1:-1], other.steps[1:-1])
        gaps = np.interp(steps, one.steps, one.middle) - np.interp(steps, other.steps, other.middle)
        assert (gaps >= -1e-9).all() or (gaps <= 1e-9).all()


def test_zooming_in_shows_the_minor_species():
    assert lay_out_tree(*five_hundred(), (500_000, 550_000)).left_out == 0


def test_a_species_that_has_just_arrived_does_not_kink_the_others():
    layout = lay_out_tree(*tree((None, 0, None, 300), (None, END - 3_000, None, 10)), (0, END))
    moves = np.abs(np.diff(layout.branches[0].middle))
    assert moves.max() < 0.1 * moves.sum()

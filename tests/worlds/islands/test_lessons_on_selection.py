"""Three lessons on one seed each. `tests/studies/lessons/` judges them on many."""

from sandbox.analysis.charts.changes import timed_changes
from sandbox.lessons.variants import variant_origin
from sandbox.storage.sources import resolve
from tests.studies.lessons import family_tree, resistance, sexual_selection

SEED = 1


def test_old_copies_of_r_take_over_only_under_the_poison():
    poisoned, control = (resistance.outcome(SEED, arm) for arm in ("Poison", "No poison"))
    assert poisoned.before == control.before > 0
    assert poisoned.took_over
    assert not control.took_over
    assert control.mutations > 0


def test_ornaments_grow_only_with_choice_and_no_hunters():
    choice = sexual_selection.mean_ornament(SEED)
    for arm in ("No choice", "Choice and hunters"):
        assert choice - sexual_selection.mean_ornament(SEED, arm) >= sexual_selection.CLEAR_GAP


def test_five_species_evolve_whose_dna_gives_their_tree_and_whose_fur_does_not():
    found = family_tree.findings(SEED)
    assert found.five_species
    assert found.record_fits_storms
    assert found.dna_gives_tree
    assert found.thick_fur_on_two_branches


def test_two_changes_at_one_turn_share_a_label():
    origin = variant_origin(resolve("islands/resistance"), "Poison, no new mutation")
    assert timed_changes(origin, 2_000) == ((1_000, "Poison begins · Mutation ends"),)

"""Houses' lesson on one seed. `tests/studies/lessons/` judges it on many."""

from tests.studies.lessons.genetic_algorithm import GOOD, best_town


def test_a_good_town_evolves_only_with_selection():
    assert best_town(1) >= GOOD > best_town(1, "No selection")

"""The lessons on alleles in populations, on one seed. `tests/studies/lessons/` has many."""

import math

import pandas as pd
import pytest

import sandbox
from tests.studies.lessons import hardy_weinberg, sickle_cell

SEED = 1


def test_the_control_fits_hardy_weinberg_and_shows_no_sign_of_a_broken_assumption():
    runs = pd.DataFrame([hardy_weinberg.outcome(SEED)])
    assert runs["fits"].all()
    assert not any(shows(runs).any() for shows in hardy_weinberg.SIGNS.values())


@pytest.mark.parametrize(("variant", "sign"), hardy_weinberg.BROKEN.items())
def test_each_broken_assumption_shows(variant, sign):
    assert hardy_weinberg.SIGNS[sign](pd.DataFrame([hardy_weinberg.outcome(SEED, variant)])).all()


def test_s_stays_only_with_malaria():
    found = sickle_cell.frequencies(SEED)
    for name in ("Malaria", "Malaria goes on", "Malaria, S starts common"):
        assert found[name] == pytest.approx(0.2, abs=sickle_cell.NEAR)
    assert max(found["No malaria"], found["Malaria ends"]) < 0.2 - sickle_cell.NEAR


def test_the_equilibrium_follows_the_two_losses():
    run = sandbox.start("islands", SEED, map="plain", width=320, height=320, founders=5)
    assert math.isnan(run.metrics["blood_equilibrium"])
    for malaria, anaemia, expected in ((0.1, 0.4, 0.2), (0, 0.4, 0), (0.1, 0, 1)):
        run.edit("set", values={"malaria": malaria, "anaemia": anaemia})
        assert run.metrics["blood_equilibrium"] == pytest.approx(expected)

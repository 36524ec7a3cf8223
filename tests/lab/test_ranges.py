import numpy as np
import pytest

from sandbox import SandboxError
from sandbox.lab.design import value_labels
from sandbox.lab.plan import origins_of, plan_sweep
from sandbox.ui.commands.sweep import _seeds, _values


def plan_of(vary):
    origins = origins_of("houses")
    return plan_sweep(origins, [_values(origins, vary)], {}, seeds=1, steps=0)


@pytest.mark.parametrize(
    ("vary", "values"),
    [
        ("mutation_rate=0:1:0.1", (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)),
        ("mutation_rate=0.1 : 0.3 : 0.1", (0.1, 0.2, 0.3)),
        ("mutation_rate=1e-5:3e-5:1e-5", (1e-5, 2e-5, 3e-5)),
        ("mutation_rate=1,0:0.5:0.25", (1, 0, 0.25, 0.5)),
        ("width=8:4:2", (8, 6, 4)),
        ("width=8:4:-2", (8, 6, 4)),
        ("width=5:5:1", (5,)),
        ("generations=1,000:3,000:1,000", (1000, 2000, 3000)),
        ("entry_y=auto, 1:2:1", (None, 1, 2)),
    ],
)
def test_a_range_has_both_ends_and_the_values_that_one_would_type(vary, values):
    plan = plan_of(vary)
    assert (*plan.design.vary.values(), plan.notes) == (values, ())


def test_a_range_that_stops_short_says_so():
    plan = plan_of("mutation_rate=0:1:0.3")
    assert plan.design.vary == {"mutation_rate": (0, 0.3, 0.6, 0.9)}
    assert plan.notes == ("mutation_rate: the steps of 0:1:0.3 stop at 0.9.",)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("width=4:8", "FIRST:LAST:STEP"),
        ("width=4:8:x", "FIRST:LAST:STEP"),
        ("width=4:inf:1", "FIRST:LAST:STEP"),
        ("width=4:8:0", "does not lead"),
        ("width=4:8:-1", "does not lead"),
        ("mutation_rate=0:0.25:1", "does not lead"),
        ("width=4:5:0.5", "whole number"),
        ("width=4:8:2,6", "the value 6 twice"),
        ("mutation_rate=0:1:0.001", "over 1,000 values"),
        ("mutation_rate=0:1:1e-300", "over 1,000 values"),
        ("generations=1:600:1, 601:1200:1", "limited to 1,000 values"),
        ("generations=1,500:2000:500", "generations: .* Write 1500 for one number"),
    ],
)
def test_a_bad_range_is_refused(vary, message):
    with pytest.raises(SandboxError, match=message):
        plan_of(vary)


@pytest.mark.parametrize(
    ("text", "seeds"),
    [
        ("20", 20),
        ("1,000", 1000),
        ("0,100", [0, 100]),
        ("1,500,", [1, 500]),
        ("3,7", [3, 7]),
        ("3, 7", [3, 7]),
        ("7,", [7]),
        ("100,200,300", [100, 200, 300]),
        ("0,10:30:10", [0, 10, 20, 30]),
    ],
)
def test_seeds_are_a_count_if_they_are_one_number_and_otherwise_a_list(text, seeds):
    assert _seeds(text) == seeds


@pytest.mark.parametrize("text", ["many", "2.5", "3,-7", "1,000,2", "1,500", "3 7", "1:5"])
def test_other_seeds_are_refused(text):
    with pytest.raises(SandboxError, match="--seeds"):
        _seeds(text)


def test_a_script_may_give_a_range_without_a_list():
    plan = plan_sweep(origins_of("houses"), [("mutation_rate", "0:0.3:0.1")], {}, seeds=1, steps=0)
    assert plan.design.vary == {"mutation_rate": (0, 0.1, 0.2, 0.3)}


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (np.arange(-0.3, 0.11, 0.1).tolist(), "-0.3 -0.2 -0.1 0 0.1"),
        ([1 / 3, 0.123456789], "0.333333 0.123456789"),
        ([1e-20, 1.0], "1e-20 1"),
        ([0.3, 0.1 + 0.2], "0.3 0.30000000000000004"),
        ([None, 12345678901234567], "auto 12345678901234567"),
    ],
)
def test_labels_round_only_computed_values_and_stay_distinct(values, labels):
    assert list(value_labels(values).values()) == labels.split()

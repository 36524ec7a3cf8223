"""A comparison such as `speed > 120` means the same when it is selected and when it is tracked."""

import pytest

from sandbox import SandboxError
from sandbox.kit.edits import Track
from sandbox.records.groups import read_range
from sandbox.storage.sources import open_source
from tests.support.runs import play, reopened


@pytest.fixture
def timeline():
    return open_source("islands", 1, {"map": "plain", "width": 640, "height": 480})


@pytest.mark.parametrize(
    ("text", "test"),
    [
        ("speed > {}", lambda speed, middle: speed > middle),
        (" Speed ≥ {} ", lambda speed, middle: speed >= middle),
        ("speed=={}", lambda speed, middle: speed == middle),
        ("speed < {},5", lambda speed, middle: speed <= middle),
        ("speed >= {}.500", lambda speed, middle: speed > middle),
    ],
)
def test_selecting_and_tracking_find_the_same_individuals(timeline, text, test):
    living = play(timeline, 300).simulation.population()
    speeds = living.columns["speed"]
    middle = sorted(set(speeds.tolist()))[len(set(speeds.tolist())) // 2]
    text, expected = text.format(middle), living.ids[test(speeds, middle)].tolist()
    assert 0 < len(expected) < len(speeds)
    assert read_range(text, living).living(timeline.simulation).tolist() == expected
    timeline.edit(Track("these", text))
    assert sorted(reopened(timeline).simulation.tracks["these"].members) == expected


@pytest.mark.parametrize(
    ("number", "message"),
    [("1,200", "write 1200 or 1.2"), ("1, 2", "one number"), ("nan", "one number"), ("", "one n")],
)
def test_a_doubtful_number_is_refused_by_both(timeline, number, message):
    with pytest.raises(SandboxError, match=message):
        read_range(f"speed > {number}", timeline.simulation.population())
    with pytest.raises(SandboxError, match=message):
        timeline.edit(Track("these", f"speed > {number}"))

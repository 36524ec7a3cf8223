"""A stride that runs past an event at which the run pauses."""

import pytest

from sandbox.kit.edits import Reseed
from sandbox.kit.report import Event
from sandbox.storage.sources import open_source
from sandbox.ui.session.runner import Runner
from tests.support.runs import play


@pytest.mark.parametrize(("seen_until", "futures"), [(0, 1), (60, 2)])
def test_an_edit_at_the_pause_forks_only_from_steps_that_were_seen(seen_until, futures):
    timeline, pauses = play(open_source("ice", 1), seen_until), []
    timeline.seek(0)
    runner = Runner(pauses.append, pytest.fail)
    runner.timeline = timeline
    runner.listeners = (lambda run, _: Event(run.step - 1, "rule", "") if run.step > 8 else None,)
    while not pauses:
        runner.stride(5, seconds=10)
    assert timeline.step == pauses[0].step
    timeline.edit(Reseed(1))
    assert len(timeline.futures) == futures


def test_a_change_of_speed_just_after_a_pause_takes_no_further_step():
    """The window hears of the pause a moment later, and until then believes that it is playing."""
    pauses = []
    runner = Runner(pauses.append, pytest.fail)
    runner.timeline, runner.stop_at = open_source("ice", 1), 1
    runner.stride(5)
    runner.set_rate(10)
    runner._play()
    assert (pauses, runner.timeline.step, runner.rate) == ([None], 1, 0)

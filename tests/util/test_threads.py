"""More threads are used only while they prove faster."""

import pytest

from sandbox.util.threads import TRY_EVERY, Teamwork, using_threads


def sizes(teamwork, costs_together):
    """The threads that each job uses, if one thread's cost is 1."""
    used = []
    with using_threads(4):
        for cost in costs_together:
            used.append(teamwork.size(3))
            teamwork.record(used[-1], cost if used[-1] > 1 else 1)
    return used


def test_threads_that_pay_are_left_out_only_to_check_that_they_do():
    assert sizes(Teamwork(), [0.6] * 2 * TRY_EVERY) == ([1] + [3] * (TRY_EVERY - 1)) * 2


@pytest.mark.parametrize("cost", [0.95, 1, 8])
def test_threads_that_gain_little_or_nothing_are_only_tried_now_and_then(cost):
    assert sizes(Teamwork(), [cost] * 3 * TRY_EVERY).count(3) == 3


def test_one_slow_job_does_not_end_the_sharing():
    assert sizes(Teamwork(), [0.6] * 5 + [20] + [0.6] * 5)[1:] == [3] * 10


def test_threads_are_given_up_while_the_machine_is_busy_and_taken_again_after():
    teamwork = Teamwork()
    sizes(teamwork, [0.6] * 5)
    assert sizes(teamwork, [3] * (TRY_EVERY - 5))[5:] == [1] * (TRY_EVERY - 10)
    assert sizes(teamwork, [0.6] * TRY_EVERY) == [3] * TRY_EVERY

"""The session tells the window of the run's futures, and changes them."""

import pytest

from sandbox.kit.edits import SetParams
from sandbox.storage.sources import open_document
from sandbox.ui.session.session import Session

FORK = "Ball 3 from generation 4"


@pytest.fixture
def session(qapp):
    """A session without threads, in a future that forks at step 4 and ends at 6."""
    session, document = Session(), open_document("ice", 1)
    session.errors = []
    session.error_reported.connect(session.errors.append)
    session.open(lambda: document)
    list(document.timeline.play(10))
    session.seek(4)
    session.edit(SetParams({"ball": 3}))
    session.step()
    session.step()
    session.futures.rename(session.frame.future, FORK)
    return session


def test_a_frame_lists_the_futures(session):
    assert session.frame.futures == (("Original", "", 0, 10), (FORK, "Original", 4, 6))
    assert session.frame.future == FORK


def test_a_switch_goes_to_the_nearest_step_or_else_to_the_end(session):
    session.futures.switch("Original")
    assert (session.frame.future, session.frame.step) == ("Original", 10)
    session.futures.switch(FORK, 10)
    assert (session.frame.future, session.frame.step, session.frame.params.ball) == (FORK, 6, 3)


def test_a_deleted_future_can_be_restored(session):
    before = session.frame.futures
    session.futures.delete(FORK)
    assert (session.frame.future, session.frame.removed) == ("Original", (FORK,))
    session.futures.restore(FORK)
    assert (session.frame.futures, session.frame.removed) == (before, ())


def test_a_name_that_is_taken_is_refused(session):
    session.futures.rename(FORK, "Original")
    assert session.frame.future == FORK
    assert "another future has the name" in session.errors[0]

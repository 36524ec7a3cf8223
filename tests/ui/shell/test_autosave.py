"""Autosave, and recovery after a crash."""

import shutil
import threading

import numpy as np
import pytest

import sandbox
from sandbox.storage import savefile
from sandbox.ui.shell import autosave
from sandbox.ui.shell.autosave import KEPT_SAVES, Autosave
from sandbox.util.files import user_folder
from tests.storage.test_stored_past import run_with_checkpoints
from tests.support.window import asked, digest, run_to, until


@pytest.fixture
def crash():
    """A folder as a crash leaves it, and the digest of each of its saves, the newest first."""
    folder = user_folder() / "autosaves" / "crashed"
    folder.mkdir(parents=True)
    run, digests = sandbox.start("ice", seed=4), []
    for number in (1, 2):
        run.advance(5)
        run.save(folder / f"{number:06}.json")
        digests.insert(0, run.digest)
    return folder, digests


def start(window, monkeypatch, answer):
    questions = []
    monkeypatch.setattr(autosave, "ask", lambda _, text, *__: questions.append(text) or answer)
    window.autosave.offer_recovery(otherwise=lambda: window.documents.open("houses"))
    until(lambda: window.session.is_open)
    return questions


def test_a_few_generations_are_kept_and_a_clean_quit_leaves_none(window, show):
    session = show("ice", check_ic=False)
    for step in range(1, 6):
        run_to(session, step)
        window.autosave.save()
    latest = [window.autosave.folder / f"{number:06}.json" for number in range(1, 6)][-KEPT_SAVES:]
    until(lambda: sorted(window.autosave.folder.glob("*.json")) == latest)
    assert sandbox.start(latest[-1]).digest == digest(session)
    window.close_for_good()
    assert not window.autosave.folder.exists()


def test_the_run_goes_on_while_an_autosave_is_written(window, show, monkeypatch):
    run_to(session := show("ice", check_ic=False), 3)
    saved, disk, save = digest(session), threading.Event(), savefile.save
    monkeypatch.setattr(savefile, "save", lambda *given: disk.wait(200) and save(*given))
    window.autosave.save()
    run_to(session, 9)
    disk.set()
    until((path := window.autosave.folder / "000001.json").exists)
    assert (session.frame.step, sandbox.start(path).digest) == (9, saved)


def test_another_copy_of_the_app_neither_offers_nor_overwrites_them(window, show, monkeypatch):
    run_to(session := show("ice"), 3)
    other = Autosave(window, session, window.documents)
    other.save()
    window.autosave.save()
    until(lambda: all((each.folder / "000001.json").exists() for each in (other, window.autosave)))
    assert start(window, monkeypatch, "Discard") == []
    window.autosave.close()
    assert sandbox.start(other.folder / "000001.json").step == 3


def test_the_last_world_is_recovered_and_kept_until_it_is_saved_again(window, crash, monkeypatch):
    folder, digests = crash
    paces = []
    window.session.pace_changed.connect(lambda: paces.append(window.session.playing))
    assert start(window, monkeypatch, "Recover")
    assert (digest(window.session), window.documents.modified) == (digests[0], True)
    assert not any(paces)
    assert folder.exists()
    window.autosave.save()
    until(lambda: not folder.exists())


def test_a_damaged_autosave_gives_way_to_the_one_before(window, crash, monkeypatch):
    folder, digests = crash
    (folder / "000002.json").write_text("{")
    start(window, monkeypatch, "Recover")
    assert digest(window.session) == digests[1]


def test_with_every_autosave_damaged_the_app_still_starts(window, crash, monkeypatch):
    for path in crash[0].iterdir():
        path.write_bytes(b"\0" * 100)
    start(window, monkeypatch, "Recover")
    assert window.session.world.name == "houses"
    assert "No autosave could be opened" in window.world_pane.notice.text.text()
    assert len(list((user_folder() / "damaged" / "crashed").glob("*.json"))) == 2


@pytest.mark.parametrize(("answer", "kept"), [("Discard", False), ("Cancel", True)])
def test_only_discard_deletes_them(window, crash, monkeypatch, answer, kept):
    start(window, monkeypatch, answer)
    window.close_for_good()
    assert crash[0].exists() == kept


def test_an_autosave_that_cannot_be_written_says_so_and_the_run_goes_on(window, show):
    run_to(session := show("ice"), 3)
    shutil.rmtree(user_folder() / "autosaves", ignore_errors=True)
    (user_folder() / "autosaves").touch()
    window.autosave.save()
    until(lambda: "Autosave failed" in window.statusBar().currentMessage())
    run_to(session, 5)
    assert session.frame.step == 5


def test_an_autosave_holds_moments_from_all_through_the_run(window, show):
    session = show("ice", population=12)
    asked(session, lambda timeline: run_with_checkpoints(timeline, 400))
    window.autosave.save()
    until((path := window.autosave.folder / "000001.json").exists)
    steps = [each.moment.step for each in savefile.load(path).timeline.future.landmarks]
    assert steps[-1] == 400 and np.diff([0, *steps]).max() <= 400 / 10

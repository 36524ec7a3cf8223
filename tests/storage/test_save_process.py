import sys

import pytest

from sandbox.errors import SandboxError
from sandbox.storage import save_process, savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from tests.support.runs import digest, play


class Noise:
    def __reduce__(self):
        return print, ("as a library might",)


@pytest.fixture
def timeline(monkeypatch):
    monkeypatch.setattr(save_process, "LARGE", 100)
    return play(open_source("ice", 1), 3)


def test_another_process_writes_the_whole_run_and_its_refusal_arrives(
    timeline, tmp_path, monkeypatch
):
    monkeypatch.setattr(savefile, "save", None)
    save_process.save(Document(timeline, {"page": "Story"}), tmp_path / "world.json")
    document = savefile.load(tmp_path / "world.json")
    opened = document.timeline
    assert (digest(opened), document.window) == (digest(timeline), {"page": "Story"})
    assert "by hand" not in opened.future.unproved[-1].doubt
    opened.seek(1)
    with pytest.raises(SandboxError, match="it is not a plain file"):
        save_process.save(Document(timeline), tmp_path)


def test_what_the_other_process_prints_is_not_taken_for_a_refusal(timeline, tmp_path, monkeypatch):
    timeline.noise = Noise()
    monkeypatch.setattr(savefile, "save", None)
    save_process.save(Document(timeline), tmp_path / "world.json")
    assert savefile.load(tmp_path / "world.json").timeline.step == 3


def test_the_world_is_saved_even_if_no_process_can_start(timeline, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no python"))
    save_process.save(Document(timeline), tmp_path / "world.json")
    assert savefile.load(tmp_path / "world.json").timeline.step == 3

"""Files that would cost too much, saves that contradict themselves, and writers that are killed."""

import json
import os
import subprocess
import sys

import msgspec
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.kit.edits import Track, Untrack
from sandbox.storage import saved_lineage, saved_past, savefile, scenario
from sandbox.storage.document import Document
from sandbox.storage.genomefile import read_genome_file
from sandbox.storage.sources import open_source
from sandbox.util import files
from sandbox.util.files import MEGABYTE
from tests.support.runs import digest, play, reopened

ICE = 'world = "ice"\n'
PLOT = '[[plots]]\npage = "A"\naxis = "B"\ncurves = [{metric = "best", colour = "red"%s}]\n'


def ice(steps):
    return play(open_source("ice", 1), steps)


def fields_of(timeline):
    return json.loads(savefile.encode(Document(timeline)))


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        (".toml", ICE + "a." * 5_000 + "a = 1", "too many dots"),
        (".toml", ICE + "b = {" + "'a' . " * 5_000 + "a = 1}", "too many dots"),
        (".toml", ICE + "".join(map("[a{}]\n".format, range(100_000))), "100,000 keys"),
        (".toml", ICE + "a = [" + "0," * 1_000_000 + "]", "1,000,000 values"),
        (".toml", ICE + PLOT % "" * 21, "<= 20 - at `plots`"),
        (".toml", ICE + PLOT % ", scale = nan", "scale"),
        (".toml", 'world = "maze"\nlayout = """' + "\n" * 20_000 + '##"""', "10,000 lines"),
        (".map", ".\n" * 20_000, "10,000 lines"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_small_file_that_would_cost_much_is_refused(tmp_path, suffix, text, cause):
    (tmp_path / f"costly{suffix}").write_text(text)
    with pytest.raises(SandboxError, match=cause):
        sandbox.start(tmp_path / f"costly{suffix}")


@pytest.mark.parametrize("quotes", ['"', "'", '"""', "'''"])
def test_dots_in_a_scenarios_text_and_comments_are_no_key(tmp_path, quotes):
    text = f"{ICE}# it's a.b.c.d.e.f.g\ntext = {quotes}a.b.c.d.e.f # .......{quotes} # ......\n"
    (tmp_path / "a.toml").write_text(text + 'title = """a "b" \\""" ......""""')
    briefing = open_source(tmp_path / "a.toml").origin.briefing
    assert (briefing.text, briefing.title) == ("a.b.c.d.e.f # .......", 'a "b" """ ......"')


def test_a_scenario_of_too_many_edits_is_neither_opened_nor_written(tmp_path, monkeypatch):
    (path := tmp_path / "a.toml").write_text('world = "ice"\n' + '[[edits]]\nedit = "reset"\n' * 3)
    origin = scenario.read_scenario(path)
    monkeypatch.setattr(scenario, "MAX_EDITS", 2)
    with pytest.raises(SandboxError, match="limited to 2 edits"):
        scenario.read_scenario(path)
    with pytest.raises(SandboxError, match="limited to 2 edits"):
        scenario.scenario_text(origin)


def test_a_save_that_memory_cannot_hold_is_refused(monkeypatch):
    def exhausted(*arguments, **options):
        raise MemoryError

    text = savefile.encode(Document(ice(1)))
    monkeypatch.setattr(msgspec.json, "decode", exhausted)
    with pytest.raises(SandboxError, match="not enough memory"):
        savefile.decode(text)


@pytest.mark.parametrize("limit", ["MAX_SAVE", "MAX_VALUES"])
def test_a_save_past_a_limit_is_neither_opened_nor_written(monkeypatch, limit):
    text = savefile.encode(Document(ice(1)))
    monkeypatch.setattr(savefile, limit, 100)
    with pytest.raises(SandboxError, match="limited to"):
        savefile.decode(text)
    with pytest.raises(SandboxError, match="limited to"):
        savefile.encode(Document(ice(1)))


def test_a_run_past_the_last_step_that_a_save_can_name_is_not_reported_saved():
    timeline = play(savefile.decode(json.dumps(fields_of(ice(1)) | {"step": 2**53})).timeline, 1)
    with pytest.raises(SandboxError, match=r"cannot be saved.*`step`"):
        savefile.encode(Document(timeline))


def test_a_history_too_large_for_a_save_is_thinned_and_the_world_is_kept(monkeypatch):
    timeline = ice(99)
    monkeypatch.setattr(saved_past, "MAX_NUMBERS", timeline.history.values.size // 2)
    assert reopened(timeline).history.steps.tolist() == [*range(0, 100, 7), 99]


def test_counts_that_are_no_longer_tracked_give_way_when_the_columns_run_out(monkeypatch):
    timeline = ice(0)
    names = timeline.history.names
    monkeypatch.setattr(saved_past, "MAX_COLUMNS", len(names) + 2)
    for name in "abc":
        timeline.edit(Track(name, individual=int(timeline.simulation.living()[0])))
        play(timeline, 1).edit(Untrack(name))
    assert set(fields_of(timeline)["past"]["history"]) == {"step", *names}


def test_one_long_genome_for_many_of_the_dead_does_not_fill_memory(monkeypatch):
    monkeypatch.setattr(saved_lineage, "DEAD_BYTES", MEGABYTE)
    dead = [{"id": id, "born": 0, "operator": "founder", "genome": 0} for id in range(1, 1_000)]
    past = {"lineage": dead, "genomes": ["N" * 100_000]}
    timeline = savefile.decode(
        json.dumps(fields_of(open_source("maze", 1)) | {"past": past})
    ).timeline
    assert MEGABYTE < timeline.run_log.lineage.size < 2 * MEGABYTE


def test_one_who_is_their_own_forebear_is_refused():
    file = fields_of(ice(5))
    last = file["past"]["lineage"][-1]
    last["parent"] = last["id"]
    with pytest.raises(SandboxError, match="lower ids"):
        savefile.decode(json.dumps(file))


def test_the_living_keep_a_record_whatever_the_past_says_of_them():
    file = fields_of(ice(5))
    for each in file["past"]["lineage"][::2]:
        each |= {"died": 1, "cause": "removed by hand"}
    file["past"]["lineage"][-1]["born"] = 50
    timeline = savefile.decode(json.dumps(file)).timeline
    lineage, living = timeline.run_log.lineage, timeline.simulation.living().tolist()
    assert not lineage.deaths(living, 5)
    assert all(lineage.find(id).step <= 5 for id in living)


def test_a_history_whose_start_was_cut_off_is_found_again_by_a_rewind():
    file = fields_of(ice(10))
    file["past"]["history"] = {name: each[8:] for name, each in file["past"]["history"].items()}
    timeline = savefile.decode(json.dumps(file)).timeline
    timeline.seek(3)
    sandbox.Run(Document(timeline)).set(ball=3)
    assert play(timeline, 2).history.steps.tolist() == [0, 1, 2, 3, 4, 5]


def test_timed_edits_out_of_order_are_refused():
    file = fields_of(ice(1))
    file["origin"]["schedule"] = [{"step": step, "edits": []} for step in (9, 5)]
    with pytest.raises(SandboxError, match="schedule: the steps must not fall"):
        savefile.decode(json.dumps(file))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a name is always text")
def test_a_file_whose_name_is_not_text_gives_a_world_that_saves(tmp_path):
    for suffix, text in {".toml": ICE, ".map": "S.\n.T", ".genome": "N"}.items():
        path = tmp_path / os.fsdecode(b"caf\xe9" + suffix.encode())
        path.write_text(text)
        if suffix == ".genome":
            assert read_genome_file(path).name == "caf?"
        else:
            assert reopened(open_source(path)).origin.briefing.title == "caf?"


def test_a_kill_leaves_the_old_file_whole_and_a_later_save_clears_the_draft(tmp_path):
    timeline, path = ice(3), tmp_path / "world.json"
    path.write_bytes(savefile.encode(Document(timeline)))
    die = "os.fsync = lambda file: os._exit(9); write(sys.argv[1], '{')"
    script = f"import os, sys; from sandbox.util.files import write; {die}"

    def left_by_a_kill(target, age):
        before = set(tmp_path.iterdir())
        assert subprocess.run([sys.executable, "-c", script, target]).returncode == 9
        [draft] = set(tmp_path.iterdir()) - before
        os.utime(draft, (draft.stat().st_mtime - age,) * 2)
        return draft

    old = files.ABANDONED_SECONDS + 1
    spared = {left_by_a_kill(path, 0), left_by_a_kill(tmp_path / "other.json", old)}
    left_by_a_kill(path, old)
    assert digest(savefile.load(path).timeline) == digest(timeline)
    savefile.save(Document(timeline), path)
    assert set(tmp_path.iterdir()) == {path, *spared}

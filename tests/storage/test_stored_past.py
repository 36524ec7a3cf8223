"""A save's stored moments: they spare replays, survive damage, and never show a wrong past."""

import base64
import json
import lzma
import random
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.engine import checkpoints, future_memory, pacing
from sandbox.engine.origin import Moment
from sandbox.engine.simulation import Simulation
from sandbox.kit.edits import Reseed, SetParams, Track
from sandbox.records.lineage import Lineage
from sandbox.storage import save_process, savefile, stored_past, writing_futures
from sandbox.storage.by_column import table_of, text_of
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.storage.writing_futures import Detail
from tests.support.corruption import spoil_tree
from tests.support.runs import digest, play, reopened

FROZEN = Path(__file__).parents[1] / "frozen"
ICE, STEPS, FIRST = load_world("ice"), 400, "Original"


def run_with_checkpoints(timeline, steps):
    """Take a checkpoint every other step, as a slow world would, and note each digest."""
    digests = {timeline.step: digest(timeline)}
    for _ in range(steps):
        play(timeline, 1)
        digests[timeline.step] = digest(timeline)
        if timeline.step % 2 == 0:
            timeline.keep_place()
    return digests


@pytest.fixture(scope="module")
def long():
    """A long future, a short fork and a long fork, with the digests of each, and their save."""
    timeline = open_source("ice", 1, {"population": 12})
    digests = {FIRST: run_with_checkpoints(timeline, STEPS)}
    for name, step, steps in (("short", 300, 4), ("long", 100, 120)):
        timeline.switch(FIRST, step)
        timeline.edit(Reseed(step))
        timeline.rename(timeline.future.name, name)
        shared = {at: each for at, each in digests[FIRST].items() if at < step}
        digests[name] = shared | run_with_checkpoints(timeline, steps)
    timeline.switch(FIRST)
    return timeline, digests, savefile.encode(Document(timeline))


@pytest.fixture
def replayed(monkeypatch):
    """Gives the number of steps that have been taken since it was last called."""
    advance, counts = Simulation.advance, []

    def counting(simulation, steps):
        report, rows = advance(simulation, steps)
        counts.append(len(rows))
        return report, rows

    monkeypatch.setattr(Simulation, "advance", counting)
    return lambda: (sum(counts), counts.clear())[0]


def change_the_rules(monkeypatch, only_at=None):
    advance = ICE.advance

    def drawing_more(state, params, rng, steps):
        if only_at in (None, state.step):
            rng.random(1_000)
        return advance(state, params, rng, 1)

    monkeypatch.setattr(ICE, "advance", drawing_more)


def assert_same_records(one, other):
    assert one.events == other.events
    np.testing.assert_equal(one.history.columns(), other.history.columns())
    np.testing.assert_array_equal(one.history.sums(), other.history.sums())


@pytest.mark.parametrize("saved_at", [STEPS, 50])
def test_any_seek_or_switch_after_opening_replays_a_small_part_of_the_run(long, replayed, saved_at):
    original, digests = long[0].copy(), long[1]
    original.seek(saved_at)
    text = savefile.encode(Document(reopened(original)))
    for name, step in [(FIRST, 1), (FIRST, 203), (FIRST, 399), ("long", 219), ("short", 304)]:
        timeline = savefile.decode(text).timeline
        replayed()
        timeline.switch(name, step)
        assert replayed() <= STEPS / 25
        assert digest(timeline) == digests[name][step]
        original.switch(name, step)
        assert_same_records(timeline, original)
        assert all(timeline.run_log.lineage.ancestry(id)[0].step == 0 for id in living(timeline))


def living(timeline):
    return timeline.simulation.living().tolist()


def test_the_lives_of_a_late_stretch_replay_only_that_stretch(long, replayed):
    expected = sandbox.Run(Document(long[0])).lives(380, 385)
    run = sandbox.Run(savefile.decode(long[2]))
    replayed()
    np.testing.assert_equal(run.lives(380, 385), expected)
    assert len(expected["id"]) and replayed() < 40


def test_futures_share_their_stored_moments_and_a_short_one_needs_no_log(long):
    first, short, other = json.loads(long[2])["futures"]
    assert (short["name"], "log" in short) == ("short", False)
    assert (other["name"], "log" in other) == ("long", True)
    assert len(set(short["moments"]) - set(first["moments"])) <= 2


def test_a_second_save_compresses_nothing_again_and_a_quick_one_only_the_ends(long, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(stored_past, "_compressed")
        assert savefile.encode(Document(long[0].copy())) == long[2]
        again = json.loads(savefile.encode(savefile.decode(long[2])))
        assert len(again["stored"]) == len(json.loads(long[2])["stored"])
    run_with_checkpoints(timeline := open_source("ice", 1), 40)
    assert "stored" not in json.loads(savefile.encode(Document(timeline), Detail.QUICK))


def flip_a_letter(file, number):
    [part, *_] = file["stored"][number]["parts"]
    text = file["parts"][part]
    file["parts"][part] = text[:90] + "AB"[text[90] == "A"] + text[91:]


DAMAGE = {
    "a letter": flip_a_letter,
    "its digest": lambda file, at: file["stored"][at].update(digest="0" * 64),
    "its step": lambda file, at: file["stored"][at]["moment"].__setitem__(0, 7),
    "other parts": lambda file, at: file["stored"][at].update(parts=file["stored"][1]["parts"]),
    "its type": lambda file, at: file["stored"].__setitem__(at, None),
    "a part's type": lambda file, at: file["parts"].__setitem__(file["stored"][at]["parts"][0], 5),
    "all parts gone": lambda file, at: file.pop("parts"),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("place", ["middle", "end of a future", "log"])
def test_a_damaged_part_is_found_and_made_again(long, damage, place):
    original, digests, file = long[0].copy(), long[1], json.loads(long[2])
    first, _, other = file["futures"]
    numbers = {"middle": first["moments"][20], "end of a future": other["moments"][-1]}
    number = numbers.get(place, other["log"])
    step = file["stored"][number]["moment"][0]
    DAMAGE[damage](file, number)
    document = savefile.decode(json.dumps(file))
    assert document.notice == savefile.DAMAGED
    name, timeline = FIRST if place == "middle" else "long", document.timeline
    for each in (timeline, reopened(timeline), original):
        each.switch(name, step)
        assert (digest(each), each.cut) == (digests[name][step], None)
    assert_same_records(timeline, original)


def test_a_rewound_save_whose_end_is_damaged_still_reaches_it(long):
    original = long[0].copy()
    original.seek(50)
    file = json.loads(savefile.encode(Document(original)))
    flip_a_letter(file, file["futures"][0]["moments"][-1])
    timeline = savefile.decode(json.dumps(file)).timeline
    for each in (timeline, original):
        each.seek(STEPS)
    assert digest(timeline) == long[1][FIRST][STEPS]
    assert_same_records(timeline, original)


@pytest.mark.parametrize("text", [b"{}", b"\xff", b" " * 5_000, None])
def test_a_stored_moment_that_the_world_cannot_load_is_passed_over(long, monkeypatch, text):
    """Its check fits, as it would if a plug-in's saved form had changed."""
    file = json.loads(long[2])
    stored = file["stored"][file["futures"][0]["moments"][20]]
    part = base64.b64encode(lzma.compress(text)).decode() if text else "no base64"
    moment, file["parts"][stored["parts"][0]] = Moment(*stored["moment"]), part
    stored["check"] = stored_past.Compressed(
        moment, (part,), stored["digest"], stored["alive"]
    ).check
    for step in (moment.step, moment.step + 1):
        timeline = savefile.decode(json.dumps(file)).timeline
        timeline.seek(step)
        assert (digest(timeline), timeline.cut) == (long[1][FIRST][step], None)


def test_a_stored_part_that_expands_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(stored_past, "MAX_TEXT", 2**24)
    part = base64.b64encode(lzma.compress(b" " * (2**24 + 1), preset=0)).decode()
    with pytest.raises(SandboxError, match="too large"):
        stored_past.CompressedMoment(Moment(1, 0), (part,)).open(open_source("ice", 1).origin)


def test_moments_that_are_given_to_another_future_by_hand_are_not_shown(long):
    file = json.loads(long[2])
    first, _, other = file["futures"]
    first["moments"], other["moments"] = first["moments"][:5], first["moments"][:9]
    file["futures"][1]["moments"] += other["moments"]
    timeline = savefile.decode(json.dumps(file)).timeline
    for name, digests in long[1].items():
        timeline.switch(name)
        assert digest(timeline) == digests[timeline.step]


def test_only_the_past_before_a_stretch_that_replays_differently_is_cut(long, monkeypatch):
    digests, timeline = long[1][FIRST], savefile.decode(long[2]).timeline
    steps = [each.moment.step for each in timeline.future.landmarks]
    change_the_rules(monkeypatch, only_at=steps[20] + 1)
    timeline.seek(steps[25] + 1)
    with pytest.raises(SandboxError, match=f"before step {steps[21]}: .* a replay differs"):
        timeline.seek(steps[20] + 2)
    assert digest(timeline) == digests[steps[25] + 1]
    for each in (timeline, reopened(timeline)):
        for step in (steps[20], steps[21] + 1, steps[3]):
            each.seek(step)
            assert digest(each) == digests[step]


@pytest.mark.parametrize("is_declared", [True, False])
def test_under_other_rules_every_stored_moment_of_every_future_can_be_visited(
    long, monkeypatch, is_declared
):
    file = json.loads(long[2])
    monkeypatch.setattr(ICE, "rules", ICE.rules + is_declared)
    change_the_rules(monkeypatch)
    timeline = savefile.decode(long[2]).timeline
    for _ in range(2):
        for saved in file["futures"]:
            digests = long[1][saved["name"]]
            timeline.switch(saved["name"])
            assert digest(timeline) == digests[saved["end"]]
            with pytest.raises(SandboxError, match="rules"):
                timeline.seek(saved["end"] - 1)
            steps = [file["stored"][each]["moment"][0] for each in saved["moments"]]
            for step in set(steps) - {100, 300}:  # those of the forks are from before their edits
                timeline.seek(timeline.future.nearest_step(step))
                assert (timeline.step, digest(timeline)) == (step, digests[step])
            assert timeline.history.steps[0] == 0
        timeline = savefile.decode(savefile.encode(Document(timeline))).timeline


@pytest.mark.parametrize("way", ["step", "edit", "track"])
def test_going_on_from_a_moment_that_cannot_be_replayed_begins_a_future(long, monkeypatch, way):
    monkeypatch.setattr(ICE, "rules", ICE.rules + 1)
    change_the_rules(monkeypatch)
    timeline = savefile.decode(long[2]).timeline
    timeline.seek(step := timeline.future.nearest_step(200))
    edits = {"edit": SetParams({"ball": 3}), "track": Track("kin", individual=living(timeline)[0])}
    if way in edits:
        timeline.edit(edits[way])
    digests = run_with_checkpoints(timeline, 6)
    assert timeline.futures.rows()[-1][1:] == (FIRST, step, step + 6)
    again = reopened(timeline)
    again.seek(step + 3)
    assert digest(again) == digests[step + 3]
    again.switch(FIRST)
    assert digest(again) == long[1][FIRST][STEPS]


def test_playing_a_rewound_save_never_passes_off_other_rules_as_its_future(long, monkeypatch):
    original = long[0].copy()
    original.seek(51)
    text = savefile.encode(Document(original))
    change_the_rules(monkeypatch)
    timeline = play(savefile.decode(text).timeline, 30)
    assert timeline.future.name == "Going on from generation 51"
    timeline.switch(FIRST)
    assert digest(timeline) == long[1][FIRST][STEPS]


def test_new_rules_name_a_future_that_was_saved_only_as_its_edits(long, monkeypatch):
    monkeypatch.setattr(future_memory, "MOST_AWAKE", 0)
    timeline = long[0].copy()
    timeline.rename("short", "brief")
    text = savefile.encode(Document(timeline))
    monkeypatch.setattr(ICE, "rules", ICE.rules + 1)
    assert "Of the future 'brief' and 1 more" in savefile.decode(text).notice
    assert "Of the future" not in savefile.decode(long[2]).notice


def test_a_save_that_would_be_too_large_keeps_every_future_as_its_edits(long, monkeypatch):
    monkeypatch.setattr(savefile, "MAX_SAVE", len(long[2]) - 1)
    timeline = reopened(long[0])
    timeline.switch("long")
    assert digest(timeline) == long[1]["long"][220]


def test_another_process_saves_every_future_with_its_moments(long, tmp_path, monkeypatch, replayed):
    monkeypatch.setattr(save_process, "LARGE", 100)
    monkeypatch.setattr(savefile, "save", None)
    save_process.save(savefile.decode(long[2]), tmp_path / "w.json")
    save_process.save(Document(long[0]), tmp_path / "v.json")
    for name in ("v.json", "w.json"):
        timeline = savefile.load(tmp_path / name).timeline
        timeline.switch("long", 211)
        assert (digest(timeline), replayed() < 30) == (long[1]["long"][211], True)


@pytest.mark.parametrize(("stretch", "has_fork"), [(STEPS, True), (STEPS + 1, False)])
def test_a_large_world_stores_its_forks_once_it_has_a_long_past(
    monkeypatch, replayed, stretch, has_fork
):
    monkeypatch.setattr(writing_futures, "LARGE_CHECKPOINT", 0)
    monkeypatch.setattr(writing_futures, "LARGE_STRETCH", stretch)
    timeline = open_source("ice", 1, {"population": 12})
    run_with_checkpoints(timeline, STEPS)
    timeline.seek(STEPS - 10)
    timeline.edit(Reseed(1))
    digests, sent = run_with_checkpoints(timeline, 10), timeline.copy()
    sent.checkpoints.thin(checkpoints.FEWEST)  # as a large world's budget does
    writing_futures.drop_unwanted_checkpoints(sent, Detail.FULL)  # as for another process
    opened = savefile.decode(savefile.encode(Document(sent))).timeline
    replayed()
    for name in (opened.future.name, FIRST):
        opened.switch(name, STEPS - 5)
        assert (replayed() < 20) == has_fork
        assert (digest(opened) == digests[STEPS - 5]) == (name != FIRST)


def test_a_released_save_gains_stored_moments_once_it_is_replayed(monkeypatch, replayed):
    monkeypatch.setattr(pacing, "MAX_STRIDE_GROWTH", 1)
    monkeypatch.setattr(checkpoints, "LEAST_WORK", 0)
    monkeypatch.setattr(checkpoints, "WORK_PER_COST", 0)
    timeline = savefile.load(FROZEN / "format-2" / "houses-tracked.json").timeline
    end = timeline.step
    timeline.seek(end - 1)
    expected = digest(timeline)
    timeline.seek(end)
    again = reopened(timeline)
    replayed()
    again.seek(end - 1)
    assert (digest(again), replayed() < end) == (expected, True)


def test_what_a_released_save_had_undone_can_be_redone_after_another_save():
    path = FROZEN / "format-2" / "islands-rewound.json"
    file, timeline = json.loads(path.read_bytes()), reopened(savefile.load(path).timeline)
    for _ in file["undone"]:
        timeline.redo()
    assert [*timeline.moment] == file["undone"][0]["moment"]
    assert (len(timeline.journal), len(timeline.futures)) == (len(file["journal"]), 1)


def test_a_spoiled_list_of_futures_is_refused_or_else_all_of_it_works(long):
    timeline = long[0].copy()
    timeline.delete("short")
    timeline.switch("long")
    timeline.edit(Reseed(1))
    timeline.undo()
    text, sound = savefile.encode(Document(timeline)), 0
    for seed in range(60):
        file = json.loads(text)
        spoiled = {key: file[key] for key in ("futures", "redo")}
        spoil_tree(spoiled, random.Random(seed))
        try:
            timeline = savefile.decode(json.dumps(file | spoiled)).timeline
        except SandboxError:
            continue
        sound += 1
        if timeline.redoable and timeline.futures.undone[-1].moment.step <= STEPS:
            timeline.redo()
        for removed in list(timeline.futures.removed):
            timeline.restore(removed.name)
        for row in timeline.futures.rows():
            timeline.switch(row.name, min(row.end, 221))
        savefile.decode(savefile.encode(Document(timeline)))
    assert 0 < sound < 60


def test_a_run_is_saved_even_if_its_past_moments_cannot_be(monkeypatch):
    def fail(text):
        raise MemoryError

    monkeypatch.setattr(stored_past, "_compressed", fail)
    digests = run_with_checkpoints(timeline := open_source("ice", 1), 20)
    timeline.seek(5)
    timeline.edit(Reseed(1))
    again = reopened(timeline)
    again.switch(FIRST)
    assert digest(again) == digests[20]


@pytest.mark.parametrize("text", [b"[]", b'[{"a":1.50,"b":null},{},{"b":[{"a":2}],"a":"x"}]'])
def test_objects_come_back_from_their_columns_letter_for_letter(text):
    assert text_of(table_of(text), 1_000) == text
    assert table_of(b"[1]") is None


@pytest.mark.parametrize("world", ["biots", "islands", "maze"])
def test_a_stored_moment_opens_as_the_world_that_it_was(world, monkeypatch):
    monkeypatch.setattr(stored_past, "LARGE", 10)
    timeline = play(open_source(world, 1, import_module(f"tests.worlds.{world}.samples").PARAMS), 5)
    checkpoint = checkpoints.Checkpoint.of(timeline.simulation, timeline.moment)
    stored = stored_past.CompressedMoment.of(timeline.world, checkpoint, Lineage(), None)()
    simulation, _ = stored.open(timeline.origin)
    assert simulation.digest() == stored.digest == digest(timeline)

"""A save or a sweep meets other code than made it."""

import json
from importlib.resources import files

import pytest

import sandbox
from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.storage import provenance
from tests.support.plugins import installed, tutorial_files
from tests.support.sweeps import data_of, quick_sweep

pytestmark = pytest.mark.filterwarnings("error")

CHANGED = "the plug-in's code has changed since it was saved"
WORLD = "import pathlib, units\n" + tutorial_files()["bugs/world.py"].replace(
    "- 0.05 -", "- 0.05 - units.COST - READ -"
)
WORLD += 'READ = float(pathlib.Path(__file__).with_name("cost.txt").read_text())\n'
FIRST = {"bugs/world.py": WORLD, "bugs/cost.txt": "0", "units.py": "COST = 0"}
EDITS = {
    "its own code": {"bugs/world.py": WORLD.replace("- 0.05 -", "- 0.06 -")},
    "another package": {"units.py": "COST = 0.01"},
    "a data file": {"bugs/cost.txt": "0.01"},
}
each_edit = pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)


def saved(path, source, steps, seed=None):
    run = sandbox.start(source, seed)
    run.advance(steps)
    run.save(path)
    return path


@pytest.fixture
def save(tmp_path):
    with installed(tmp_path / "first", FIRST):
        return saved(tmp_path / "w.json", "bugs", 5, seed=1)


def go_on_and_rewind(run, path):
    """Go on, save and reopen. Every step since the run was opened must still be within reach."""
    first, digests = run.step, [run.digest]
    for _ in range(4):
        run.advance(1)
        digests.append(run.digest)
    run.save(path)
    again = sandbox.start(path)
    assert again.lives(first + 1)["born"].min(initial=first + 1) > first
    for taken in (2, 0, 4):
        again.seek(first + taken)
        assert again.digest == digests[taken]
    return again


@each_edit
@pytest.mark.parametrize("seconds", [60, -1], ids=["short", "too long to check at once"])
def test_edited_rules_are_named_at_once_and_what_follows_rewinds(
    tmp_path, monkeypatch, save, edit, seconds
):
    monkeypatch.setattr(provenance, "CHECK_SECONDS", seconds)
    with installed(tmp_path / "edited", FIRST | edit):
        with pytest.warns(match=CHANGED):
            run = sandbox.start(save)
        again = go_on_and_rewind(run, tmp_path / "later.json")
        with pytest.raises(SandboxError, match=CHANGED):
            again.seek(4)


def test_a_save_that_is_only_saved_again_under_new_rules_can_still_rewind_later(
    tmp_path, monkeypatch, save
):
    monkeypatch.setattr(provenance, "CHECK_SECONDS", -1)
    with installed(tmp_path / "edited", FIRST | EDITS["a data file"]):
        with pytest.warns(match=CHANGED):
            sandbox.start(save).save(tmp_path / "again.json")
        go_on_and_rewind(sandbox.start(tmp_path / "again.json"), tmp_path / "later.json")


def test_a_save_from_step_0_rewinds_although_its_founders_would_now_differ(tmp_path):
    with installed(tmp_path / "first", FIRST):
        save = saved(tmp_path / "w.json", "bugs", 0, seed=1)
    faster = {"bugs/world.py": WORLD.replace("log, 40,", "log, 50,")}
    with installed(tmp_path / "edited", FIRST | faster):
        with pytest.warns(match=CHANGED):
            run = sandbox.start(save)
        go_on_and_rewind(run, tmp_path / "later.json")


@pytest.mark.parametrize("seconds", [60, -1])
def test_an_edit_that_leaves_the_past_as_it_was_keeps_it(tmp_path, monkeypatch, save, seconds):
    monkeypatch.setattr(provenance, "CHECK_SECONDS", seconds)
    with installed(tmp_path / "edited", FIRST | {"bugs/world.py": WORLD + "UNUSED = 1"}):
        with pytest.warns(match="goes on under other code"):
            run = sandbox.start(save)
        again = go_on_and_rewind(run, tmp_path / "later.json")
        again.seek(0)
        assert again.digest == sandbox.start("bugs", 1).digest
        again.save(tmp_path / "checked.json")
        assert "seams" not in json.loads((tmp_path / "checked.json").read_bytes())["futures"][0]


def test_comments_and_help_are_not_rules(tmp_path, save):
    with installed(tmp_path / "same", FIRST):
        quick_sweep(tmp_path / "sweep", "bugs", vary={}, seeds=1, steps=2)
    reworded = {"bugs/world.py": WORLD.replace("# its gene", "# the gene"), "bugs/help.md": "Hi"}
    with installed(tmp_path / "reworded", FIRST | reworded):
        sandbox.start(save).seek(2)
        longer = quick_sweep(tmp_path / "sweep", "bugs", vary={}, seeds=2, steps=2)
        assert longer.runs()["error"].tolist() == ["", ""]


def test_a_save_of_format_2_knows_its_plug_in_s_own_code(tmp_path, save):
    file = json.loads(save.read_bytes())
    del file["code"]
    save.write_text(json.dumps(file | {"format": 2}))
    with installed(tmp_path / "same", FIRST):
        sandbox.start(save).seek(0)
    with installed(tmp_path / "edited", FIRST | EDITS["its own code"]), pytest.warns(match=CHANGED):
        sandbox.start(save)


def test_a_save_whose_form_has_changed_blames_the_edit(tmp_path, save):
    renamed = {"bugs/world.py": WORLD.replace("food: list[float]", "grass: list[float]")}
    with installed(tmp_path / "form", FIRST | renamed), pytest.raises(SandboxError, match=CHANGED):
        sandbox.start(save)


@each_edit
def test_a_sweep_is_not_extended_under_edited_rules(tmp_path, edit):
    with installed(tmp_path / "first", FIRST):
        quick_sweep(tmp_path / "sweep", "bugs", vary={}, seeds=1, steps=2)
    with (
        installed(tmp_path / "edited", FIRST | edit),
        pytest.raises(SandboxError, match="the plug-in's code has changed"),
    ):
        quick_sweep(tmp_path / "sweep", "bugs", vary={}, seeds=2, steps=2)


def test_a_sweep_of_a_save_says_that_the_rules_were_edited(tmp_path, save, caplog):
    with installed(tmp_path / "edited", FIRST | EDITS["its own code"]):
        quick_sweep(tmp_path / "sweep", save, vary={}, seeds=1, steps=2)
    assert CHANGED in caplog.text


def edit_houses(monkeypatch):
    world = load_world("houses")
    advance = world.advance

    def drawing_more(state, params, rng, steps):
        rng.random()
        return advance(state, params, rng, 1)

    monkeypatch.setattr(world, "advance", drawing_more)


def rewritten(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))
    return path


def test_an_edit_to_one_of_our_worlds_is_named_only_if_it_changes_the_past(tmp_path, monkeypatch):
    save = rewritten(saved(tmp_path / "w.json", "houses", 5), code="other")
    sandbox.start(save).seek(0)
    edit_houses(monkeypatch)
    with pytest.warns(match="Demiurge's own code has been edited"):
        run = sandbox.start(save)
    go_on_and_rewind(run, tmp_path / "later.json")


def test_what_is_run_on_a_machine_that_computes_differently_rewinds(tmp_path, monkeypatch):
    save = rewritten(saved(tmp_path / "w.json", "houses", 5), machine="Plan 9")
    edit_houses(monkeypatch)
    again = go_on_and_rewind(sandbox.start(save), tmp_path / "later.json")
    with pytest.raises(SandboxError, match="Plan 9"):
        again.seek(0)


def test_a_sweep_goes_on_after_an_update_only_if_its_runs_repeat(tmp_path, monkeypatch, caplog):
    quick_sweep(tmp_path, seeds=1)
    rewritten(tmp_path / "sweep.json", app_hash="older")
    before = data_of(tmp_path), (tmp_path / "sweep.json").read_bytes()
    with monkeypatch.context() as patch:
        edit_houses(patch)
        with pytest.raises(SandboxError, match="made under other rules"):
            quick_sweep(tmp_path, seeds=2)
    assert (data_of(tmp_path), (tmp_path / "sweep.json").read_bytes()) == before
    caplog.clear()
    for seeds in (2, 3):
        assert len(quick_sweep(tmp_path, seeds=seeds).runs()["seed"]) == 2 * seeds
    assert caplog.text.count("Making 2 runs again") == 1


def test_a_sweep_is_not_extended_by_code_that_counts_otherwise(tmp_path, monkeypatch):
    quick_sweep(tmp_path, seeds=1)
    rewritten(tmp_path / "sweep.json", app_hash="older")
    measure = load_world("houses").measure
    monkeypatch.setattr(load_world("houses"), "measure", lambda *given: measure(*given) + 1)
    with pytest.raises(SandboxError, match="another value of best here"):
        quick_sweep(tmp_path, seeds=2)


def test_no_example_is_replayed_as_it_opens_once_the_code_has_moved_on():
    """If this fails, delete the line `"code": ...` from the example."""
    examples = [each for each in files("sandbox.saves").iterdir() if each.name.endswith(".json")]
    assert examples
    assert not [each.name for each in examples if "code" in json.loads(each.read_bytes())]

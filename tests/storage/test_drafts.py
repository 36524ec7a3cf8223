"""A draft opens any scenario, keeps all of it, and says plainly what is still wrong."""

import tomllib

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.engine.origin import EditGroup
from sandbox.kit.edits import SetParams
from sandbox.kit.params import as_dict
from sandbox.lessons.variants import control_name, variant_origin
from sandbox.storage.drafts import steps
from sandbox.storage.drafts.draft import Draft
from sandbox.storage.drafts.mistakes import check_stored, mistakes_of, refused_start
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.drafts.templates import TEMPLATES, new_step
from sandbox.storage.drafts.titles import described, measures_of, with_names, with_titles
from sandbox.storage.scenario import read_scenario, scenario_path, scenario_text, scenarios
from sandbox.storage.sources import resolve
from sandbox.util.toml_text import toml_text
from tests.support.lessons import LESSON, lesson_file

TIMED = """
[[edits]]
step = 5
edit = "set"
values = { diagonals = true }

[[edits]]
step = 5
edit = "set"
values = { restarts = false }
"""


def draft_of(source):
    origin = resolve(source)
    return Draft.of(replace(origin, seed=origin.seed or 0), is_seeded=origin.seed is not None)


def meaning(origin):
    """An origin without what only its file's layout decides."""
    params = as_dict(load_world(origin.world).params()) | origin.params
    if handout := origin.briefing.handout:
        lesson = replace(handout.lesson, control=control_name(handout.lesson))
        handout = replace(handout, lesson=lesson, lines=())
    paused = origin.briefing.paused or bool(handout)  # a lesson always opens paused
    briefing = replace(origin.briefing, handout=handout, paused=paused)
    return replace(origin, params=params, briefing=briefing)


@pytest.mark.parametrize("name", [each.name for each in scenarios()])
def test_every_built_in_scenario_means_the_same_after_the_editor(name, tmp_path):
    draft = msgspec.json.decode(msgspec.json.encode(draft_of(name)), type=Draft)  # as in a save
    assert mistakes_of(draft) == []
    again = read_scenario(lesson_file(tmp_path, scenario_text(meaning(draft.origin()))))
    assert meaning(again) == meaning(resolve(name))


def test_a_lesson_is_written_as_a_person_would_write_it(tmp_path):
    write_scenario(draft_of("islands/selection").origin(), path := tmp_path / "mine.toml")
    text = path.read_text("utf-8")
    for line in (
        "[[lesson.steps]]",
        "run = true",
        "values = { rain = 0.4 }",
        "at = [640.0, 416.0]",
    ):
        assert f"\n{line}\n" in text


VALUES = st.recursive(
    st.text() | st.integers(-(2**53), 2**53) | st.booleans() | st.floats(allow_nan=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(st.text(), VALUES, max_size=3))
def test_any_table_is_read_back_as_it_was_written(table):
    whole = {"rows": [table, table], "one": table, "plain": table}
    assert tomllib.loads(toml_text(whole, ("rows", "one"))) == whole


def test_a_built_in_lesson_is_never_overwritten():
    before = (path := scenario_path("islands/selection")).read_bytes()
    with pytest.raises(SandboxError, match="built-in"):
        write_scenario(resolve("houses"), path.parent / ".." / "islands" / path.name)
    assert path.read_bytes() == before


def test_a_variant_leaves_out_just_what_was_chosen_whatever_is_added_or_moved(tmp_path):
    def kept():
        origin = variant_origin(draft.origin(), "No selection")
        return [(each.step, str(edit)) for each in origin.schedule for edit in each.edits]

    draft = draft_of(lesson_file(tmp_path, LESSON + TIMED))
    draft.changes[1].left_out_of.append("No selection")
    assert kept() == [(5, "Set diagonals to on")]
    draft.changes[1].move_to(9)
    draft.add_change(EditGroup(9, (SetParams({"diagonals": False}),)))
    assert kept() == [(5, "Set diagonals to on"), (9, "Set diagonals to off")]


def test_a_renamed_variant_is_renamed_everywhere_and_a_removed_one_is_missed(tmp_path):
    draft = draft_of(lesson_file(tmp_path))
    draft.rename_variant("No selection", "Chance")
    lesson = draft.origin().briefing.handout.lesson
    names = lesson.control, lesson.steps[2].restart, *lesson.steps[3].repeat.beside
    assert names == ("Chance",) * 3
    draft.remove_variant("Chance")
    [mistake] = mistakes_of(draft)
    assert str(mistake) == "Step 3: The variant “Chance” has been removed; choose another."


def test_the_key_follows_its_choice_and_a_change_of_kind_loses_nothing():
    table = {"title": "?", "question": "Which?", "choices": ["a", "b", "c"], "answer": "c"}
    step = steps.opened_step(table)
    for kind in ("number", "", "written", "choice"):
        steps.set_kind(step, kind)
    assert steps.written_step(step) == table
    step["choices"][2] = "see"
    steps.remove_choice(step, 0)
    assert steps.written_step(step) == table | {"choices": ["b", "see"], "answer": "see"}


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_new_step_is_sound_or_says_what_it_lacks_without_naming_a_key(template):
    draft = draft_of("houses/city")
    draft.steps.append(new_step(draft, template))
    lacks = [str(each) for each in mistakes_of(draft)]
    assert lacks in (
        [],
        ["Step 1: Type its question."],
        ["Variant 1: The control is the same as your world; say what differs."],
        ["Step 1: Choose the measure to draw for the many runs."],
    )


def test_a_variant_whose_world_cannot_start_is_named(tmp_path):
    draft = draft_of(lesson_file(tmp_path))
    assert refused_start(draft) is None
    draft.variants[0]["edits"] = [{"step": 3, "edit": "untrack", "name": "nobody"}]
    assert refused_start(draft)[:2] == ("variant", 0)


def test_edits_and_formulas_are_shown_by_their_titles():
    draft = draft_of("islands/selection")
    edit = {"edit": "ramp", "values": {"sea_level": 40.0}, "over": 1000}
    assert described(draft.world, [edit]) == "Take Sea level to 40 over 1,000 turns"
    measures, formula = measures_of(draft), "100 * 'deep jaws' / sqrt(sd_jaw) + 1e3"
    assert with_titles(formula, measures) == "100 * 'deep jaws' / sqrt('SD of jaw') + 1e3"
    assert with_names(with_titles(formula, measures), measures) == formula
    assert with_names("“sd of jaw”", measures) == "sd_jaw"


def test_a_damaged_draft_is_refused(tmp_path):
    check_stored(draft := draft_of(lesson_file(tmp_path)))
    draft.steps[0]["_right"] = [7]
    with pytest.raises(SandboxError, match="damaged"):
        check_stored(draft)

"""A lesson in a scenario file."""

import pytest

from sandbox import SandboxError
from sandbox.kit.params import as_dict
from sandbox.lessons.variants import variant_origin
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.drafts.from_run import from_its_beginning
from sandbox.storage.drafts.saving import write_scenario
from sandbox.storage.scenario import read_scenario, scenario_text, scenarios
from sandbox.storage.sources import launch, open_source, resolve
from tests.support.lessons import LESSON, lesson_file

TIMED = """
[[edits]]
step = 5
edit = "set"
values = { selection = true, patience = 7 }

[[edits]]
step = 9
edit = "set"
values = { diagonals = true }
"""


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('title = "Run"', 'titel = "Run"', "unknown field `titel`"),
        ('restart = "No selection"', 'restart = "No selectoin"', "did you mean 'No selection'"),
        ("selection = false", "selecton = false", "did you mean 'selection'"),
        ("params = { selection = false }", "without = [40]", "no edit has"),
        ('control = "No selection"', 'control = "None"', "unknown variant"),
        ("locked = true", 'locked = ["widht"]', "did you mean 'width'"),
        ("speed = 10", 'speed = "fast"', "Expected `float"),
        ('metric = "mean"', 'metric = "meen"', "did you mean 'mean'"),
        ('metric = "mean"', 'metric = ["mean"], titles = ["a", "b"]', "one entry for each"),
        ("view = { speed = 10 }", 'wait_for = { metric = "best" }', "above and below"),
        ("view = { speed = 10 }", 'wait_for = { event = "flood" }', "unknown kind of event"),
        ("view = { speed = 10 }", 'edits = [{ edit = "set", values = { width = 3 } }]', "restart"),
        ("view = { speed = 10 }", 'edits = [{ edit = "release", genome = "?" }]', "step 2"),
        ('title = "Explain"', "title = “Explain”", "straight quotation marks"),
        ("stop_at = 60", "stop_at =\N{NO-BREAK SPACE}60", "special kind of space"),
        ("stop_at = 60", "stop_at = -1", "stop_at"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_mistake_names_its_line(tmp_path, right, wrong, cause, newline):
    text = LESSON.replace('text = "', 'text = """\n[[lesson.steps]]\n# [ {\n').replace(
        'offspring."', 'offspring."""'
    )
    line = text[: text.index(right)].count("\n") + 1
    (path := tmp_path / "a.toml").write_text(text.replace(right, wrong), "utf-8", newline=newline)
    with pytest.raises(SandboxError, match=rf"line {line}\b") as raised:
        read_scenario(path)
    assert cause in str(raised.value)


def test_a_variant_holds_its_parameters_and_leaves_out_edits(tmp_path):
    text = LESSON.replace("selection = false }", "selection = false }\nwithout = [9]") + TIMED
    origin = read_scenario(lesson_file(tmp_path, text))
    control = launch(variant_origin(origin, "No selection"), 1)
    list(control.play(10))
    params = control.simulation.params
    assert (params.selection, params.patience, params.diagonals) == (False, 7, False)

    reopened = savefile.decode(savefile.encode(Document(control)))
    assert not reopened.notice
    own = variant_origin(reopened.timeline.origin, "With selection")
    assert (own.params, own.schedule, own.briefing) == (
        as_dict(control.world.params()),
        origin.schedule,
        origin.briefing,
    )


def test_a_lesson_is_written_again_whole(tmp_path):
    text = LESSON.replace("selection = false", 'entry_y = "auto"') + TIMED
    timeline = open_source(lesson_file(tmp_path, text))
    lesson = timeline.origin.briefing.handout.lesson
    write_scenario(from_its_beginning(timeline).origin(), tmp_path / "copy.toml")
    assert read_scenario(tmp_path / "copy.toml").briefing.handout.lesson == lesson


@pytest.mark.parametrize("name", [each.name for each in scenarios() if each.steps])
def test_each_variant_of_a_built_in_lesson_differs_from_it(name, tmp_path):
    origin = resolve(name)
    lesson = origin.briefing.handout.lesson
    assert (
        read_scenario(lesson_file(tmp_path, scenario_text(origin))).briefing.handout.lesson
        == lesson
    )
    for variant in lesson.variants:
        changed = variant_origin(origin, variant.name)
        assert (changed.params, changed.schedule) != (
            origin.briefing.handout.params,
            origin.schedule,
        )
    assert {step.run_to for step in lesson.steps if step.restart} <= {origin.briefing.stop_at}


def test_every_built_in_lesson_is_locked():
    handouts = filter(None, (resolve(each.name).briefing.handout for each in scenarios()))
    assert {(each.lesson.locked, each.lesson.tools) for each in handouts} == {(True, False)}

"""Taking a lesson in the window, handing it in, and reading the class's results."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QRadioButton

import sandbox
from sandbox.kit.edits import SetParams
from sandbox.lab.executors import ThreadExecutor
from sandbox.storage.scenario import scenarios
from sandbox.storage.sources import resolve
from sandbox.ui.lessons import repeats
from sandbox.ui.plots.chart import Chart
from sandbox.ui.shell import documents
from tests.support.lessons import LESSON, lesson_file
from tests.support.window import PATIENCE, asked, until

QUICK = LESSON.replace("speed = 10", "speed = 3000").replace("beside =", "times = 2, beside =")


@pytest.fixture
def take(window, show, tmp_path):
    def take(text=QUICK):
        show(lesson_file(tmp_path, text))
        return window.lessons.panel, window.lessons.player

    return take


def shown(panel, kind):
    until(lambda: any(each.isVisible() for each in panel.findChildren(kind)))
    return [each for each in panel.findChildren(kind) if each.isVisible()]


def do_step(panel, player):
    panel.go.click()
    until(lambda: player.number in player.work.done)


def last_mean(**params):
    run = sandbox.start("houses", seed=1, **params)
    run.advance(60)
    return run.metrics["mean"]


def test_a_lesson_is_taken_handed_in_and_collected(window, take, tmp_path, monkeypatch):
    panel, player = take()
    session = window.session
    assert window.world_pane.briefing.isHidden()
    assert (panel.next.text(), session.playing) == ("Skip", False)
    QTest.keyClicks(panel.pupil, "<b>Ada</b>")
    shown(panel, QRadioButton)[2].click()
    panel.next.click()
    do_step(panel, player)
    assert session.frame.step == 60
    session.seek(10)  # the run that is kept must still be the whole of it
    panel.next.click()
    do_step(panel, player)
    assert (session.frame.step, session.frame.params.selection) == (60, False)
    assert window.documents.modified
    assert window.hints.notice.isHidden()
    figures = []
    window.plots.ask_figure(figures.append)
    until(lambda: figures)
    assert figures[0].title.endswith(f"({player.variant})")
    for chart in (window.plots.charts[0], figures[0].widget.findChild(Chart)):
        key = ["Solid: No selection", "Dotted: With selection"]
        until(lambda chart=chart, key=key: key == [e.title for e in chart.legend.entries[-2:]])
    panel.next.click()
    assert "step 4 has no answer" in panel.missing.text()
    QTest.keyClicks(shown(panel, QPlainTextEdit)[0], "It adds houses")
    assert panel.missing.isHidden()

    (folder := tmp_path / "class").mkdir()
    monkeypatch.setattr(documents, "choose_save", lambda *_: folder / "ada.json")
    session.seek(10)
    panel.hand_in.click()
    until(lambda: session.path)
    runs = sandbox.read_results(folder).runs("mean")
    assert runs["value"].tolist() == [last_mean(selection=False), last_mean()]

    experiment = window.lab.experiment()
    experiment.show_results(folder)
    results = experiment.results
    until(lambda: results.lines.lines)
    assert results.class_view.table.rows == [
        ["<b>Ada</b>", "finished", "given", "?", "0 + ?", "It adds houses"]
    ]
    lines = results.lines.lines.settings.values()
    assert [[line.name for line in each] for each in lines] == [["<b>Ada</b>"]] * 2

    work = player.work
    window.documents.open(folder / "ada.json")
    until(lambda: player.work is not work and player.handout)
    assert (player.work, player.number, window.errors) == (work, 4, [])


def test_a_restart_keeps_the_answers_and_opening_the_lesson_anew_does_not(window, take, qtbot):
    _, player = take()
    player.answer("worse")
    with qtbot.waitSignal(window.session.start_changed, timeout=PATIENCE):
        window.restart(new_seed=True)
    assert player.work.answers == {1: "worse"}
    assert window.documents.modified
    take()
    assert player.work.answers == {}


def test_a_step_makes_its_edits_and_waits_for_a_metric(window, take):
    task = """view = { speed = 3000 }
edits = [{ edit = "set", values = { diagonals = true } }]
wait_for = { metric = "evaluations", above = 1000 }"""
    panel, player = take(QUICK.replace("view = { speed = 3000 }", task))
    player.go_to(2)
    do_step(panel, player)
    until(lambda: not window.session.playing)
    history = asked(window.session, lambda timeline: timeline.history.columns())
    assert history["evaluations"][-2] < 1000 <= history["evaluations"][-1]
    assert window.session.frame.params.diagonals


@pytest.mark.parametrize("wait", ["", 'wait_for = { metric = "evaluations", above = 1000 }'])
def test_a_run_is_credited_while_another_step_is_showing(window, take, wait):
    panel, player = take(QUICK.replace('title = "Run"', f'title = "Run"\n{wait}'))
    player.go_to(2)
    panel.go.click()
    player.go_to(3)
    assert not player.work.done
    until(lambda: player.work.done and not window.session.playing)
    assert (player.number, player.work.done) == (3, {2})
    assert (window.session.frame.step < 60) == bool(wait)


def test_only_an_offered_parameter_can_be_changed_in_a_locked_lesson(window, take):
    panel, _ = take(QUICK.replace('title = "Predict"', 'title = "P"\ncontrols = ["Diagonals"]'))
    [control] = shown(panel, QCheckBox)
    control.click()
    window.session.edit(SetParams({"restarts": False}))
    asked(window.session)
    asked(window.session)
    params = window.session.frame.params
    assert (params.diagonals, params.restarts) == (True, True)
    assert window.errors == ["This lesson has locked “Restarts”."]
    window.docking.reveal(window.parameters)
    assert not window.parameters.findChild(QCheckBox, "restarts").isEnabled()


def test_trying_it_again_draws_each_run_beside_the_control(window, take, monkeypatch):
    monkeypatch.setattr(repeats, "ProcessExecutor", ThreadExecutor)
    panel, player = take()
    player.go_to(4)
    panel.repeat.click()
    dialog = window.findChild(repeats.Repeats)
    until(lambda: not dialog.running)
    settings = dialog.chart.lines.settings
    assert {name: len(lines) for name, lines in settings.items()} == {
        "With selection": 2,
        "No selection": 2,
    }
    assert settings["No selection"][0].values[-1] == last_mean(selection=False)


def test_a_view_that_the_window_lacks_is_reported_with_its_step(window, take):
    take(QUICK.replace("speed = 3000", 'plot = "Fitnes"'))
    until(lambda: window.errors)
    line = QUICK[: QUICK.index('title = "Run"')].count("\n")
    assert window.errors == [
        f"Lesson step 2: unknown plot 'Fitnes'; did you mean 'Fitness'? "
        f"(the step begins on line {line})"
    ]


@pytest.mark.parametrize("name", ["morph", "species"])
def test_a_colouring_that_is_not_a_gene_is_refused_as_a_trait(window, take, name):
    take(f"""
        world = "islands"
        params = {{ width = 1280, height = 960, founders = 10, genetics = "diploid" }}

        [[lesson.steps]]
        title = "Colours"
        view = {{ trait = "fur", colour_by = "{name}" }}

        [[lesson.steps]]
        title = "Traits"
        view = {{ trait = "{name}" }}
    """)
    until(lambda: window.errors)
    assert window.errors[0].startswith(f"Lesson step 2: unknown trait '{name}'")


def test_the_built_in_lessons_ask_only_for_views_that_exist(window, show):
    for name in [each.name for each in scenarios() if each.steps]:
        show(name)
        assert window.lessons.player.steps == resolve(name).briefing.handout.lesson.steps
        asked(window.session)
    assert window.errors == []


def test_a_gene_has_the_same_colours_in_a_run_and_its_control(window, show):
    def ends():
        scale = window.world_pane.canvas.shown.renderer.gene_scale()
        return scale.low, scale.high

    show("islands/selection")
    player = window.lessons.player
    assert ends() == (30, 70)
    player.go_to(6)
    player.press()
    until(lambda: player.handout and player.handout.variant and window.session.playing)
    window.session.pause()
    assert ends() == (30, 70)
    window.controls.choices["Colour by"].choose("size")
    assert ends() == (30, 300)


@pytest.mark.parametrize("view", ["[30, 70]", '[50, 50], colour_by = "jaw"'])
def test_a_colour_range_needs_a_gene_and_a_width(tmp_path, view):
    path = lesson_file(tmp_path, LESSON.replace("speed = 10", f"colour_range = {view}"))
    with pytest.raises(sandbox.SandboxError, match="colour_range needs colour_by"):
        sandbox.start(path)


def test_the_projector_shows_one_chart_beside_the_world_and_puts_all_back(window, show):
    show("biots/rocks")
    dock, page = window.plots.parent(), window.plots.tabs.currentWidget()
    until(lambda: page.findChildren(Chart))
    window.projector.action.trigger()
    [first] = shown(page, Chart)
    assert window.dockWidgetArea(dock) == Qt.DockWidgetArea.RightDockWidgetArea
    assert first.view.font_size > 11
    window.projector.next_chart.trigger()
    assert first not in shown(page, Chart)
    window.projector.action.trigger()
    assert window.dockWidgetArea(dock) == Qt.DockWidgetArea.BottomDockWidgetArea
    assert first.view.font_size == 11
    assert window.lessons.panel.isVisible()


def test_a_lesson_with_no_view_opens_on_its_own_chart(window, show, tmp_path):
    text = """
        world = "islands"
        params = { map = "plain", width = 640, height = 480 }
        lesson.steps = [{ title = "Look" }]
        [[plots]]
        page = "Mine"
        axis = "Fur"
        curves = [{ metric = "mean_fur", colour = "#0072b2" }]
    """
    show(lesson_file(tmp_path, text))
    tabs = window.plots.tabs
    assert (tabs.tabText(tabs.currentIndex()), tabs.currentWidget().isVisible()) == ("Mine", True)

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from sandbox.storage.genomefile import read_genome_file
from tests.support.panels import cells
from tests.support.tournament import hand_in
from tests.support.window import asked, digest, drop, until

PLAIN = {"map": "plain", "width": 640, "height": 640, "founders": 250}


def rules_of(designer):
    return [f"{row.condition.text()} -> {row.action.text()}" for row in designer.design.rules.rows]


def choose(button, *titles):
    menu = button.make_menu()
    for title in titles:
        item = next(each for each in menu.actions() if each.text() == title)
        menu = QMenu.menuInAction(item)
    item.trigger()


def test_a_hunter_is_designed_saved_and_released_with_no_typing(panels, show, answers, tmp_path):
    session, designer, design = show("islands", **PLAIN), panels.designer, panels.designer.design
    panels.window.docking.reveal(designer)
    before = digest(session)
    design.starts["Hunter"].trigger()
    until(lambda: design.advice.advice == ())
    cost, portrait = design.cost.text(), design.portrait.pixmap().toImage()
    for fur in (70, 80, 90):
        design.body.sliders["fur"].setValue(fur)
    assert "fur: 90" in designer.field.toPlainText()
    until(lambda: design.advice.buttons)
    assert design.cost.text() != cost
    assert design.portrait.pixmap().toImage() != portrait
    designer.undo.trigger()
    assert design.body.sliders["fur"].value() == 41
    design.body.sliders["fur"].setValue(5)
    until(lambda: design.advice.buttons and "too little" in design.advice.advice[0].text)
    design.advice.buttons[0].click()
    assert design.body.sliders["fur"].value() == 41
    until(lambda: design.pen.tries)
    assert digest(session) == before

    answers.append(path := tmp_path / "mine.genome")
    designer.save.trigger()
    assert read_genome_file(path).name == "My hunter"
    designer.release.trigger()
    until(lambda: designer.verdict.text().startswith("Released"))
    assert session.frame.metrics["My hunter"] == 10
    view = session.frame.view
    assert ("My hunter", design.hue) in [(name, view.hues[at]) for at, name in view.names.items()]
    panels.window.docking.reveal(panels.library_dock)
    until(lambda: design.pen.session is None)


def test_rules_are_chosen_and_moved_in_step_with_the_text(panels, show, tmp_path):
    show("biots")
    designer, page = panels.designer, panels.designer.design.rules
    (path := tmp_path / "a.genome").write_text("hot -> split  # why\npain -> run\nalways -> move")
    drop(designer, path)
    until(lambda: len(page.rows) == 3)
    designer.pages.setCurrentWidget(page)
    asked(panels.session)
    choose(page.rows[1].condition, "see … ahead", "see fox ahead")
    choose(page.rows[1].condition, "The opposite: not see fox ahead")
    choose(page.rows[2].action, "eat …", "eat fruit")
    QTest.keyClick(page.rows[0].handle, Qt.Key.Key_Down)
    handle = page.rows[2].handle
    top = handle.mapFromGlobal(page.rows[0].mapToGlobal(page.rows[0].rect().center()))
    QTest.mousePress(handle, Qt.MouseButton.LeftButton)
    QTest.mouseRelease(handle, Qt.MouseButton.LeftButton, pos=top)
    expected = ["always -> eat fruit", "not see fox ahead -> run", "hot -> split"]
    assert rules_of(designer) == expected
    assert designer.field.toPlainText() == "\n".join(expected) + "  # why"

    designer.field.put("speed: 77\ncold -> relax")
    assert rules_of(designer) == ["cold -> relax"]
    assert designer.design.body.sliders["speed"].value() == 77
    designer.field.put("cold -> relx")
    assert not page.isEnabled()
    show("ice")
    assert designer.field.isVisible()
    assert not designer.pages.isVisible()


def test_a_tournament_ranks_a_folder(panels, show, tmp_path):
    show("biots")
    panel = panels.tournament
    panel.show_window()
    panel.open_folder(hand_in(tmp_path))
    until(panel.arena_runner.go.isEnabled)
    assert "typo.genome: line 1" in panel.left_out.toPlainText()
    panel.arena_runner.seeds.setValue(2)
    panel.arena_runner.steps.setValue(300)
    panel.arena_runner.go.click()
    until(lambda: not panel.arena_runner.running)
    assert (cells(panel.rows, 0)[0], cells(panel.rows, 3)[0]) == ("=<b>Forager", "2")
    assert panel.rows.topLevelItemCount() == 10


def test_typing_replaces_a_suggested_name_but_not_the_users_own(panels, show):
    show("islands", **PLAIN)
    name = panels.designer.name
    panels.designer.design.starts["Hunter"].trigger()
    until(name.text)
    for typed in ("Grey", " wolf"):
        QTest.mouseClick(name, Qt.MouseButton.LeftButton, pos=name.rect().bottomRight())
        QTest.keyClicks(name, typed)
    assert name.text() == "Grey wolf"

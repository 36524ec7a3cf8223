"""A design on the map, a challenge above it, and Biots' cannibals, in the window."""

from PySide6.QtCore import QPointF

from sandbox.ui.common.drag_data import DragData
from sandbox.ui.worlds.islands.palette import Palette
from sandbox.worlds.islands.species.hues import species_colour
from tests.support.window import asked, drop, run_to, until


def dropped(window, at):
    canvas, design = window.world_pane.canvas, window.panels.designer.design
    drop(canvas.viewport(), design.portrait.carried().mime(), QPointF(canvas.mapFromScene(*at)))
    asked(window.session)
    asked(window.session)


def start_from(window, name):
    designer = window.panels.designer
    window.docking.reveal(designer)
    designer.design.starts[name].trigger()
    until(lambda: designer.design.pen.tries)
    return designer.design


def test_a_swimmer_is_released_in_water_with_its_colour_and_refused_on_land(window, show):
    session = show("islands", map="ring", width=1280, height=960, year_length=100)
    design = start_from(window, "Swimmer")
    window.world_pane.canvas.fit()
    creatures = session.frame.view.creatures
    dropped(window, (creatures.x[0], creatures.y[0]))
    assert "can live only in the water" in window.errors.pop() and not session.frame.tracked
    assert window.world_pane.notice.text.text().startswith("That place is on land")
    dropped(window, (640, 480))
    assert window.world_pane.notice.isHidden()
    assert session.frame.metrics["My swimmer"] == 10
    assert session.frame.colours == {"My swimmer": species_colour(design.hue)}


def test_a_challenge_shows_its_goals_and_pauses_at_its_end(window, show):
    session, bar = show("islands/prudent-hunter"), window.world_pane.challenge
    assert bar.goals[0].text() == "Hunters: 0 (needs at least 1)"
    assert bar.held.text() == "Held for 0 of 5,000 turns (5 years)"
    assert bar.left.text() == "1 release left, and 2,000 turns (2 years) to meet the goals"
    palette = window.findChild(Palette)
    forbidden = [*palette.powers.values(), palette.brush_button]
    assert not any(each.isEnabled() for each in forbidden) and palette.ready_mades.isEnabled()
    assert "you can only release creatures" in forbidden[0].toolTip()
    run_to(session, 5000)
    assert (session.frame.step, bar.title.text()) == (2000, "Challenge lost")
    assert f"{bar.title.text()} {bar.verdict.text()}" == session.frame.challenge.verdict
    assert window.world_pane.notice.isHidden() and all(each.isEnabled() for each in forbidden)
    show("biots")
    assert bar.isHidden()


def test_biots_has_a_food_web_with_its_cannibals_labelled(window, show):
    session, page = show("biots", founders=0, drift=False), window.panels.food_web
    cannibal = "species: fox\nalways -> eat meat\nalways -> grab friend\nalways -> turn left"
    window.scene.drop(DragData("biots", genome=cannibal, count=40), QPointF(400, 400))
    until(lambda: session.frame.tracked)
    run_to(session, 60)
    window.plots.tabs.setCurrentWidget(page)
    until(lambda: page.picture and page.picture.loop_labels)
    [flow] = page.data.web.flows
    assert page.data.name(flow.source) == page.data.name(flow.eater) == "fox"
    assert "A loop is cannibalism" in page.explanation()


def test_the_pen_says_when_a_world_is_too_large_to_copy(window, show, monkeypatch):
    monkeypatch.setattr("sandbox.analysis.contests.pen.MOST_CREATURES", 50)
    show("biots")
    window.docking.reveal(designer := window.panels.designer)
    designer.design.starts["Herbivore"].trigger()
    until(lambda: "cannot copy a world of over 50" in designer.design.pen.verdict.text())
    assert not window.errors and designer.design.pen.session is None

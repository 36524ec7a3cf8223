"""The Species dock, the tree of life and the food web, on small runs whose species are known."""

import csv

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from sandbox.kit.edits import Remove, SetParams
from sandbox.records.groups import Species
from sandbox.storage.document import Document
from sandbox.worlds.islands.editing.edits import Put
from tests.support.panels import click
from tests.support.runs import play
from tests.support.window import asked, until
from tests.worlds.islands.support import world
from tests.worlds.islands.test_species import AGELESS, SURVEYED, marked
from ui.plots.figure import save_figure

HUNTER = "size: 200\ncarnivory: 90\nmarker: ffff\nfeel smaller -> bite smaller"


@pytest.fixture
def panels(window):
    """Three hunters (ids 7 to 9) split from six resters on turn 30, and then kill a seventh."""
    timeline = world(**SURVEYED | {"breeding_distance": 100}, **AGELESS)
    timeline.edit(Put(((250, 250),) * 6, (marked(0),)), Put(((50, 50),) * 3, (HUNTER,)))
    timeline.edit(SetParams({"breeding_distance": 10}))
    play(timeline, 35).edit(Put(((52, 50),), (marked(0),)))
    play(timeline, 25)
    window.session.open(lambda: Document(timeline))
    until(lambda: window.panels.guide.species)
    window.session.pause()
    return window.panels


def turn_to(panels, page):
    panels.page_commands[page].trigger()
    until(lambda: page.data)
    page.grab()
    return page


def click_at(chart, pixel):
    place = chart.view.mapFromScene(pixel)
    QTest.mouseMove(chart.view.viewport(), place)
    QTest.mouseClick(chart.view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def exported(view, folder):
    figures = []
    view.ask_figure(figures.append)
    until(lambda: figures)
    for suffix in ("png", "svg", "csv"):
        save_figure(figures[0], folder / f"view.{suffix}")
    assert QImage(str(folder / "view.png")).width() > 700
    with (folder / "view.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_one_click_tells_which_species_hunts_and_what_it_descended_from(panels, tmp_path):
    guide, session = panels.guide, panels.session
    parent, hunter = guide.species
    click(guide.rows, 0)
    until(lambda: guide.shown and session.selection.highlighted)
    assert session.selection.highlighted == {7, 8, 9} and guide.card.isVisible()
    assert guide.card.texts["Description"].text().endswith("bites anything smaller.")
    facts = {row["fact"]: row["value"] for row in exported(guide, tmp_path)}
    assert (facts["Name"], facts["Numbers"]) == (hunter.name, "3 alive: 1 hunter, 2 yet to eat")
    assert facts["Parent"] == facts["Hunts"] == parent.name
    assert "Size 200 against 100" in facts["Genes"]

    guide.card.parent_button.click()
    until(lambda: guide.shown.number == 0)
    assert guide.card.texts["Deaths"].text() == "Of 1 dead since it arose: 100% killed"
    guide.back.click()
    until(guide.rows.isVisible)
    assert session.selection.group is None


def test_a_renamed_species_stays_selected_and_keeps_its_card_when_extinct(panels, monkeypatch):
    guide, session, name = panels.guide, panels.session, "<b>Mine</b> & yours"
    session.selection.select_group(Species(guide.species[1].name))
    until(lambda: guide.shown)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: (f" {name} ", True))
    guide.rename.trigger()
    until(lambda: guide.card.texts["Name"].text() == name)
    session.edit(Remove((7, 8, 9)))
    until(lambda: guide.card.texts["Numbers"].text().startswith("Died out on turn"))
    assert guide.card.isVisible() and guide.tabs.tabText(1) == "Extinct (1)"


def test_a_click_on_a_fork_rewinds_to_the_split(panels, tmp_path):
    page, session = turn_to(panels, panels.tree), panels.session
    parent, hunter = page.data.species
    rows = [(row["name"], row["parent"], row["born"]) for row in exported(page, tmp_path)]
    assert rows == [(parent.name, "", "0"), (hunter.name, parent.name, "30")]
    [tip] = (each for each in page.tips.placed() if each.species == 0)
    QTest.mouseClick(page.tips, Qt.MouseButton.LeftButton, pos=tip.portrait.center().toPoint())
    assert session.selection.group == Species(parent.name) and page.opacity(0) > page.opacity(1)

    fork = page.tree.branches[1]
    told = page.describe(QPointF(fork.steps[0], fork.middle[0]))
    assert f"common ancestor on turn 10. {hunter.name} was named on turn 30." in told
    assert not page.ancestors  # outside a lesson, a branch has one colour
    click_at(page, page.view.box.mapViewToScene(QPointF(fork.steps[0], fork.middle[0])))
    until(lambda: len(page.tree.branches) == 1)
    assert session.frame.step == fork.steps[0] == hunter.parted == 10  # the first survey


def test_the_food_web_points_from_the_prey_to_the_hunter(panels, tmp_path):
    page, session = turn_to(panels, panels.food_web), panels.session
    parent, hunter = page.data.species
    eaten = asked(session, lambda run: run.simulation.population().columns["ate_prey"].sum())
    [row] = exported(page, tmp_path)
    assert (row["source"], row["eater"]) == (parent.name, hunter.name)
    assert float(row["energy_per_step"]) == pytest.approx(eaten / session.frame.step, abs=0.01)
    click_at(page, page.picture.boxes[1].center())
    until(lambda: session.selection.highlighted == {7, 8, 9})
    assert page.selected == 1
    session.seek(35)
    until(page.message.isVisible)


def test_a_world_without_species_has_none_of_the_views(panels, window, show):
    show("maze")
    assert not panels.guide.isVisible()
    assert not any(
        panels.page_commands[page].isVisible() for page in (panels.tree, panels.food_web)
    )


def test_a_species_with_two_forms_is_drawn_as_the_commoner(window):
    timeline = world(innovations=True, breeding_distance=100, **AGELESS)
    forms = [f"neck: {neck}\n{marked(0)}" for neck in (90, 0)]
    timeline.edit(Put(((250, 250),) * 12, (forms[0],) * 7 + (forms[1],) * 5))
    window.session.open(lambda: Document(timeline))
    until(lambda: any(each.members == 12 for each in window.panels.guide.species))
    [species] = (each for each in window.panels.guide.species if each.members)

    def picture(genome, detail):
        return window.scene.portrait(genome, detail, 64, 1).toImage()

    as_written = species.detail._replace(form=())
    assert picture(species.genome, species.detail) == picture(forms[0], as_written)
    assert picture(species.genome, species.detail) != picture(species.genome, as_written)

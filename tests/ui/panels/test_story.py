import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from sandbox.kit.edits import SetParams, Track
from sandbox.records.groups import Species, Tracked
from sandbox.storage.document import Document
from sandbox.ui.plots.figure import save_figure
from sandbox.ui.view.releasing import release_group
from tests.support.panels import cells, click, youngest
from tests.support.runs import play
from tests.support.window import PATIENCE, asked, run_to, until
from tests.worlds.islands.support import put_many
from tests.worlds.islands.test_species import AGELESS, SURVEYED
from tests.worlds.islands.test_telling_ways_of_life import INLAND, OFFSHORE, coast


def exported(figure, folder):
    for name in ("it.png", "it.csv"):
        save_figure(figure, folder / name)
    assert QImage(folder / "it.png").height() > 60
    with (folder / "it.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def figure_of(page):
    figures = []
    page.ask_figure(figures.append)
    until(lambda: figures)
    return figures[0]


def test_the_run_stops_at_the_first_kill_and_a_click_returns_to_it(panels, show, qtbot, tmp_path):
    session, page, slider = show("biots"), panels.story, panels.window.plots.timeline
    panels.page_commands[page].trigger()
    page.until.trigger()
    until(lambda: not session.playing and page.listed)
    asked(session)
    kill = page.listed[0].event
    assert session.frame.step == kill.step
    assert session.frame.metrics["kills"] >= 1
    session.seek(kill.step - 1)
    until(lambda: page.listed[0].ahead and not session.frame.metrics["kills"])

    run_to(session, 200)
    with qtbot.waitSignal(session.look_requested, timeout=PATIENCE) as looked:
        click(page.rows, 0)
    assert (session.frame.step, session.selection.id) == (kill.step, kill.individual)
    assert tuple(looked.args) == kill.at
    session.seek(200)
    until(lambda: session.frame.step == 200)
    QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=slider.place_of(kill).toPoint())
    until(lambda: session.frame.step == kill.step)
    assert exported(figure_of(page), tmp_path)[0]["text"] == kill.text


@pytest.mark.parametrize("genetics", ["haploid", "diploid", "two sexes"])
def test_a_released_group_is_lit_compared_and_its_end_explained(panels, show, tmp_path, genetics):
    session, page = show("islands", genetics=genetics), panels.my_creatures
    release_group(session, "Tom & <b>Jerry", "always -> run", 5)
    until(lambda: page.groups)
    assert cells(page.rows, 0) + cells(page.rows, 1) == ["Tom & <b>Jerry", "5"]
    click(page.rows, 0)
    until(lambda: len(session.selection.highlighted) == 5)
    assert session.selection.group == Tracked("Tom & <b>Jerry")
    assert "no change" in page.drift.text()
    share = 500 / session.frame.metrics["creatures"]
    assert abs(float(exported(figure_of(page), tmp_path)[0]["Tom & <b>Jerry"]) - share) < 1e-3
    run_to(session, 1_200)
    until(lambda: cells(page.rows, 3)[0].endswith(": 5 starved"))

    session.seek(3)
    session.edit(Track("fast", rule="speed > 100"))  # a question would fail the test
    until(lambda: len(page.groups) == 2)
    asked(session)  # the page can hear of it before the frame does
    assert (session.frame.step, session.frame.last, page.groups[0].count) == (3, 1_200, 5)


def test_the_ancestors_have_portraits_and_export_and_idle_rules_fold(panels, show, tmp_path):
    session, dock = show("islands"), panels.lineage
    run_to(session, 600)
    session.selection.select(id := youngest(session))
    panels.window.docking.reveal(dock)
    until(lambda: dock.births)
    line = asked(session, lambda run: [each.id for each in run.run_log.lineage.ancestry(id)])
    ids = [int(each["id"]) for each in exported(dock.figure(), tmp_path)]
    assert (ids[0], ids[-1], sorted(set(ids) & set(line))) == (line[0], id, ids)
    assert dock.list.item(0).data(Qt.ItemDataRole.UserRole).portrait

    release_group(session, "", "never -> run\nalways -> rest", then=panels.scene.select_first)
    until(lambda: session.selection.id != id)
    run_to(session, 603)
    inspector = panels.window.inspector
    until(lambda: inspector.inspection and inspector.inspection.detail.rules[-1].share == 1)
    rules = inspector._genome.rules
    assert inspector.inspector_data.doing == "Resting: it has nothing else to do."
    assert [each.isHidden() for each in rules.rows[:2]] == [True, False]
    rules.unfold.click()
    assert not rules.rows[0].isHidden()


def test_a_click_shows_the_evidence_and_leads_to_the_first_with_fins(window, panels):
    page, guide, session = panels.story, panels.guide, panels.session
    timeline = coast(**SURVEYED | {"breeding_distance": 100}, **AGELESS)
    put_many(timeline, "always -> eat plants", [INLAND] * 6)
    [first, *_] = put_many(play(timeline, 2), "fins: 95; always -> eat plants", [OFFSHORE] * 4)
    timeline.edit(SetParams({"breeding_distance": 8}))
    session.open(lambda: Document(play(timeline, 50)))
    until(lambda: guide.species)
    session.pause()
    panels.page_commands[page].trigger()
    until(lambda: any(each.event.began for each in page.listed))
    [(row, split)] = [(at, it.event) for at, it in enumerate(page.listed) if it.event.began]
    click(page.rows, row)
    until(lambda: session.frame.step == 30)
    assert page.evidence.isVisible() and page.evidence.text.text() == f"{split.text}."
    assert page.evidence.table.itemAtPosition(0, 3).widget().text() == "turn 10"
    panels.enlarge.setChecked(True)
    page.evidence.rewind.click()
    assert not panels.enlarge.isChecked()
    until(lambda: (session.frame.step, session.selection.id) == (2, first))
    assert window.world_pane.canvas.zoom >= 1.49 and window.inspector.isVisible()

    session.seek(40)
    until(lambda: len(guide.species) == 2 and session.frame.step == 40)
    session.selection.select_group(Species(split.species))
    until(lambda: "fins" in guide.card.beginnings.text())
    guide.card.beginnings.linkActivated.emit("0")
    until(lambda: session.frame.step == 2 and session.selection.group is None)

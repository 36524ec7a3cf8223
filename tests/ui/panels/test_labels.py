"""What the panels say, checked against the run's own tables."""

import re

from PySide6.QtWidgets import QLabel

from sandbox.kit.ecosystem.field_guide import Flow, FoodWeb
from sandbox.storage.sources import open_source
from sandbox.ui.cli import FIRST_SOURCE
from sandbox.ui.panels.descent.lineage import LineageDock
from sandbox.ui.panels.species.card import card_data
from sandbox.ui.panels.species.common import summaries
from sandbox.ui.panels.species.guide import _count_text
from sandbox.ui.worlds.islands.genome_view import IslandsGenomeView
from tests.support.window import asked, run_to, until


def test_the_hunters_in_the_list_add_up_to_those_in_the_status_bar(window, show):
    session = show(FIRST_SOURCE, None)
    run_to(session, session.frame.step + 2_000)
    living = [each for each in asked(session, summaries) if each.members]
    assert (
        sum(each.members for each in living if each.diet == "hunter")
        > session.frame.metrics["hunters"]
    )
    listed = re.findall(r"(\d+) hunter", " ".join(map(_count_text, living)))
    [facts] = [each for each in window.statusBar().findChildren(QLabel) if "hunters" in each.text()]
    assert f" {sum(map(int, listed))} hunters" in facts.text()
    assert "over half their energy" in facts.toolTip()


def test_a_rare_species_is_told_who_hunts_it(monkeypatch):
    timeline = open_source(FIRST_SOURCE)
    web = FoodWeb(0, 1, [Flow(0, 2, 1_000.0), Flow(1, 2, 1.0)])
    monkeypatch.setattr(type(timeline.world), "food_web", lambda *_: web)
    species = summaries(timeline)
    assert card_data(timeline, species, 1).facts()["Hunted by"] == species[2].name


def test_the_inspector_renames_the_youngest_species(window, show, answers):
    session = show(FIRST_SOURCE, None)
    creatures = session.frame.view.creatures
    number = int(creatures.species.max())
    assert number >= len(session.frame.view.names)
    session.selection.select(int(creatures.id[creatures.species.argmax()]))
    until(lambda: window.inspector.inspection)
    answers.append("Canis\N{NO-BREAK SPACE}lupus")
    window.findChild(IslandsGenomeView).rename.click()
    until(lambda: window.errors or session.frame.view.names[number] == "Canis lupus")
    assert not window.errors


def test_a_part_from_the_other_parent_is_not_said_to_have_arisen(window, show):
    session = show(
        "islands", genetics="haploid", width=960, height=960, mutation=False, founder_variation=5
    )
    run_to(session, 300)

    def inherited(timeline):
        lineage, form = timeline.run_log.lineage, timeline.world.genome
        for child in map(lineage.find, timeline.simulation.living().tolist()):
            if child.mate:
                parent = lineage.find(child.parent)
                for part in set(form.parts(child.genome)) - set(form.parts(parent.genome)):
                    return child, part
        return None

    child, part = asked(session, inherited)
    dock = window.findChild(LineageDock)
    window.docking.reveal(dock)
    session.selection.select(child.id)
    until(lambda: dock.births)
    dock.trace(part)
    asked(session)
    assert f"from its other parent, {child.mate}" in dock.status.text()
    assert "arose" not in dock.status.text()

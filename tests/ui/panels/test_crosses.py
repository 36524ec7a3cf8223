"""Crosses in the window, and the Designer's alleles."""

from collections import Counter

import pytest
from PySide6.QtCore import QItemSelectionModel, QPointF, Qt
from PySide6.QtTest import QTest

import sandbox
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.analysis.groups.population_table import living_table
from sandbox.ui.common.drag_data import DragData
from tests.support.window import asked, digest, drop, until

PLAIN = {"map": "plain", "width": 640, "height": 640, "founders": 60}
RULES = "\nalways -> rest"


def named(name, text):
    return NamedGenome(name, text + RULES)


def counts(cross):
    rows = cross.tally.rows
    items = [rows.topLevelItem(at) for at in range(rows.topLevelItemCount())]
    return {item.text(0): (item.text(1), item.text(3)) for item in items}


def breed(cross):
    until(cross.breed.isEnabled)
    old, cross.seed = cross.bred, 1
    cross.breed.click()
    until(lambda: cross.bred is not old)


def select(cross, *rows):
    cross.brood.list.clearSelection()
    for row in rows:
        index = cross.brood.list.model().index(row, 0)
        cross.brood.list.selectionModel().select(index, QItemSelectionModel.SelectionFlag.Select)


def inspected(simulation, id):
    return simulation.world.inspect(simulation.state, simulation.params, id)


def living(session):
    return asked(session, lambda run: living_table(run.simulation))


def test_the_menu_finds_two_carriers_and_the_world_is_left_alone(panels, show):
    session, cross = show("islands", **PLAIN), panels.cross.bench
    before = digest(session)
    panels.crosses.trigger()
    breed(cross)
    table, ids = living(session), [parent.id for parent in cross.parents]
    assert len(set(ids)) == 2
    assert [table["tail"][table["id"] == id].item() for id in ids] == ["Tt", "Tt"]
    tailless = sum(cross.bred.brood.young.columns["tail"] == "tt")
    assert counts(cross) == {"tailed": ("3", str(200 - tailless)), "tailless": ("1", str(tailless))}
    cross.tally.rows.topLevelItem(1).setSelected(True)
    assert [young.genotype for young in cross.brood.list.young] == ["tt"] * tailless
    cross.cards[1].wishes.actions()[0].trigger()
    until(lambda: cross.parents[1].id not in ids)
    assert cross.cards[1].genotype.text() == "Tt: tailed, carries t"
    assert digest(session) == before


def test_two_double_heterozygotes_are_found_and_their_square_shows_the_ratio(panels, show):
    session, cross = show("islands", **PLAIN | {"founders": 200}), panels.cross.bench
    panels.crosses.trigger()
    until(cross.breed.isEnabled)
    cross.second.setCurrentIndex(cross.second.findData("eyes"))
    cross.second.activated.emit(0)
    cross.cards[0].wishes.actions()[-1].trigger()
    until(lambda: "Ee × Ee" in cross.second.currentText())
    for side, card in enumerate(cross.cards):
        old = cross.parents[side]
        card.wishes.actions()[0].trigger()
        until(lambda side=side, old=old: cross.parents[side] != old)
    breed(cross)
    assert [ratio for ratio, _ in counts(cross).values()] == ["9", "3", "3", "1"]
    square = cross.punnett.square
    cells = [square.outcome(egg, sperm) for egg in square.eggs for sperm in square.sperm]
    assert sorted(Counter(map(cross.punnett.colours.get, cells)).values()) == [1, 3, 3, 9]
    cross.tally.tabs.setCurrentIndex(1)
    assert len(set(cross.punnett.colours.values())) == 9
    assert cross.cards[0].species.text() in living(session)["species"]
    mother = asked(session, lambda run: inspected(run.simulation, cross.parents[0].id))
    assert cross.brood.list.young[0].detail.hue == mother.detail.hue
    cross.to_show.actions()[1].trigger()
    assert session.selection.locus == "eyes"


def test_find_says_when_there_is_none(panels, show):
    show("islands", **PLAIN | {"founders": 0})
    panels.crossing.emit([named("A", "tail: T/t"), named("B", "tail: T/t")])
    until(panels.cross.bench.breed.isEnabled)
    panels.cross.bench.cards[1].wishes.actions()[0].trigger()
    until(lambda: "no other living father that is Tt" in panels.cross.problem.text())


def test_an_f1_is_crossed_backcrossed_released_and_kept(panels, show, answers):
    session, cross = show("islands", **PLAIN | {"founders": 0}), panels.cross.bench
    panels.crosses.trigger()
    until(cross.isVisible)
    for card, text in zip(cross.cards, ("tail: T", "tail: t"), strict=True):
        drop(card, DragData("islands", genome=text + RULES, name=text).mime())
    breed(cross)
    assert counts(cross) == {"tailed": ("1", "200")}
    select(cross, 0)
    cross.brood.as_parent[0].click()
    until(cross.breed.isEnabled)
    assert counts(cross) == {"tailed": ("1", ""), "tailless": ("1", "")}
    select(cross, 0, 1)
    cross.brood.intercross.click()
    breed(cross)
    assert cross.brood.caption.text().startswith("Generation 2:")
    assert counts(cross)["tailed"][0] == "3"
    select(cross, *range(30))
    genotypes = [young.genotype for young in cross.brood.list.young[:30]]
    cross.brood.release.click()
    until(lambda: session.frame.metrics["creatures"] == 30)
    assert living(session)["tail"].tolist() == genotypes
    select(cross, 3)
    answers.append("Pea")
    cross.brood.keep.click()
    assert (
        panels.library.named("Pea").genome_file.genome == cross.brood.list.selected[0].genome.genome
    )


@pytest.mark.parametrize(
    ("mother", "father", "why"),
    [
        ("size: 40", "size: 200", "their genetic distance is"),
        ("sex: male", "sex: male", "both are male"),
    ],
)
def test_a_pair_that_cannot_breed_is_told_why(panels, show, mother, father, why):
    show("islands", genetics="two sexes", **PLAIN)
    panels.crossing.emit([named("A", mother), named("B", father)])
    until(lambda: why in panels.cross.problem.text())
    assert not panels.cross.bench.breed.isEnabled()


def test_a_selected_male_becomes_the_father_and_gets_a_mate(panels, show):
    session, cross = show("islands", genetics="two sexes", **PLAIN), panels.cross.bench
    table = living(session)
    session.selection.select(male := int(table["id"][table["sex"] == "male"][0]))
    until(panels.cross_selected.isEnabled)
    panels.cross_selected.trigger()
    breed(cross)
    assert cross.parents[1].id == male
    assert table["sex"][table["id"] == cross.parents[0].id] == "female"


def test_one_creature_dropped_on_another_asks_whether_to_cross_or_move(window, panels, show):
    session, canvas = show("islands", **PLAIN | {"founders": 2}), window.world_pane.canvas
    before = digest(session)
    canvas.look_at(place := panels.scene.position_of(2))
    for choice in range(2):
        drop(canvas.viewport(), DragData("islands", 1).mime(), QPointF(canvas.mapFromScene(place)))
        assert digest(session) == before
        canvas.drop_menu.close()
        canvas.drop_menu.actions()[choice].trigger()
        until(lambda: all(panels.cross.bench.parents))
    assert [parent.id for parent in panels.cross.bench.parents] == [1, 2]
    assert digest(session) != before


def test_a_haploid_world_explains_and_another_world_has_no_crosses(window, panels, show):
    show("islands", **PLAIN)
    panels.crosses.trigger()
    breed(panels.cross.bench)
    show("houses")
    assert not panels.cross.isVisible()
    assert not panels.crosses.isVisible()
    assert not panels.library_dock.cross.isVisible()
    show("islands", genetics="haploid", **PLAIN)
    panels.crosses.trigger()
    assert "haploid" in window.errors.pop()


def test_the_library_crosses_an_entry_and_says_when_one_does_not_fit(panels, show):
    show("islands", **PLAIN)
    dock = panels.library_dock
    path = panels.library.keep(named("Tom", "size: 90\nsex: X/Y").genome_file).path
    dock.refresh(path)
    until(lambda: "line 2: only a male has a Y" in dock.note.text())
    dock.cross.trigger()
    until(lambda: "The mother does not fit this world: line 2" in panels.cross.problem.text())


def choose(menu, text):
    menu.setCurrentText(text)
    menu.activated.emit(menu.currentIndex())


def test_the_designer_edits_alleles_and_sex_and_its_pen_runs(panels, show):
    show("islands", genetics="two sexes", **PLAIN)
    designer, design = panels.designer, panels.designer.design
    designer.load(named("Mine", "coat: 30  # pale\neyes: e/E\ndna: f/0"))
    choose(design.alleles.letters["morph"][1], "D")
    design.alleles.numbers["coat"][0].setValue(40)
    choose(design.alleles.sex, "Male (XY)")
    assert design.body.sliders["coat"].value() == 35
    design.body.sliders["coat"].setValue(45)
    text = "coat: 50/40  # pale\neyes: e\ndna: f/0\nmorph: d/D\nsex: X/Y" + RULES
    assert designer.field.toPlainText() == text
    assert not design.alleles.letters["eyes"][1].isEnabled()
    until(lambda: design.pen.tries)
    designer.release.trigger()
    until(lambda: designer.verdict.text().startswith("Released 10, all male"))


def test_the_designer_makes_a_diploid_genome_fit_a_haploid_world(panels, show):
    show("islands", genetics="haploid", **PLAIN)
    designer, design = panels.designer, panels.designer.design
    assert "ornament" not in design.body.sliders
    assert not design.has_alleles
    designer.load(named("Mine", "# mine\nsize: 120/100\ntail: T/t"))
    until(lambda: design.advice.buttons)
    assert "line 2: size has two different alleles" in design.advice.advice[0].text
    design.advice.buttons[0].click()
    assert designer.field.toPlainText() == "# mine\nsize: 110" + RULES
    until(lambda: design.pen.tries)


def test_the_keyboard_carries_one_creature_to_another(window, panels, show):
    session, canvas = show("islands", **PLAIN | {"founders": 2}), window.world_pane.canvas
    before = digest(session)
    canvas.look_at(panels.scene.position_of(1))
    canvas.crosshair.appear()
    for id, key in ((1, QTest.keyPress), (2, QTest.keyRelease)):
        canvas.crosshair.put(QPointF(canvas.mapFromScene(panels.scene.position_of(id))))
        key(canvas, Qt.Key.Key_Return)
    QTest.keyClick(canvas.drop_menu, Qt.Key.Key_C)
    until(lambda: all(panels.cross.bench.parents))
    assert [parent.id for parent in panels.cross.bench.parents] == [1, 2]
    assert digest(session) == before


def test_carriers_are_found_in_a_reopened_save_after_a_rewind(panels, show, tmp_path):
    run = sandbox.start("islands", seed=1, **PLAIN)
    run.advance(200)
    run.save(tmp_path / "run.json")
    session = show(tmp_path / "run.json", seed=None)
    session.seek(100)
    until(lambda: session.frame.step == 100)
    panels.crosses.trigger()
    breed(panels.cross.bench)
    run.seek(100)
    assert {parent.genome for parent in panels.cross.bench.parents} <= set(run.population["genome"])
    assert digest(session) == run.digest

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextDocumentFragment
from PySide6.QtTest import QTest

from sandbox.kit.edits import Release
from sandbox.ui.panels.genetics.chromosomes import GRANDPARENT_COLOURS
from sandbox.ui.worlds.islands.genome_view import IslandsGenomeView
from tests.support.window import asked, run_to, until


def select_young(session):
    """Select the youngest creature that has two parents."""

    def youngest(timeline):
        births = timeline.run_log.lineage.births(timeline.simulation.living())
        return timeline.run_log.lineage.find(int(births["id"][births["mate"] > 0].max()))

    run_to(session, 1_000)
    young = asked(session, youngest)
    session.selection.select(young.id)
    return young


def test_the_inspector_shades_the_chromosomes_and_chooses_a_locus(show, window):
    session, inspector = show("islands", genetics="two sexes"), window.inspector
    select_young(session)
    until(lambda: inspector.inspector_data)
    inspector.show_chromosomes.click()
    asked(session)
    drawing, chromosomes = inspector.chromosomes.drawing, inspector.inspector_data.chromosomes
    said = QTextDocumentFragment.fromHtml(inspector.carries.text()).toPlainText()
    assert drawing.isVisible() and said == chromosomes.carrier_sentence()

    image, checked = drawing.grab().toImage(), 0
    marks = {(each.chromosome, each.place) for each in drawing.loci}.union(
        *chromosomes.karyotype.defects
    )
    for side, number, place in ((s, n, p) for s in (0, 1) for n in range(4) for p in range(4, 60)):
        near = range(place - 4, place + 5)
        sources = {chromosomes.source(side, number, each) for each in near}
        if len(sources) == 1 and not any((number, each) in marks for each in near):
            point = drawing.point_of(side, number, place) * image.devicePixelRatio()
            colour = GRANDPARENT_COLOURS[side][sources.pop()]
            assert image.pixelColor(point.toPoint()) == QColor(colour)
            checked += 1
    assert checked > 50

    at = [each.name for each in drawing.loci].index("tail")
    QTest.mouseClick(drawing, Qt.MouseButton.LeftButton, pos=drawing.areas()[at].center().toPoint())
    assert session.selection.locus == "tail"
    QTest.keyClick(drawing, Qt.Key.Key_Down)
    QTest.keyClick(drawing, Qt.Key.Key_Return)
    assert session.selection.locus == drawing.loci[at + 1].name

    inspector.cross.click()
    until(window.panels.cross.isVisible)


def test_a_hidden_allele_is_a_link_that_brings_its_locus_into_view(show, window):
    session, inspector = show("islands", founders=0), window.inspector
    session.edit(Release("eyes: E/e\nalways -> move"))
    session.selection.select(int(asked(session, lambda timeline: timeline.simulation.living())[0]))
    until(lambda: "<a href='eyes'>e (red-eyed)</a>" in inspector.carries.text())
    window.resize(1366, 600)
    inspector.carries.linkActivated.emit("eyes")
    drawing = inspector.chromosomes.drawing
    assert session.selection.locus == drawing.loci[drawing.current].name == "eyes"
    middle = drawing.areas()[drawing.current].center().toPoint()
    until(lambda: drawing.visibleRegion().contains(middle))


@pytest.mark.parametrize("genetics", ["haploid", "diploid"])
def test_the_pedigree_shows_both_parents_and_selects_one(show, window, panels, genetics):
    session, view = show("islands", genetics=genetics), panels.lineage.pedigree
    young = select_young(session)
    until(lambda: window.inspector.inspector_data)
    bars = window.findChild(IslandsGenomeView).body.bars
    assert ("ornament" in [bar.name for bar in bars if not bar.isHidden()]) == (
        genetics == "diploid"
    )
    assert window.inspector.show_chromosomes.isHidden() == (genetics == "haploid")

    window.inspector.pedigree_requested.emit()
    until(lambda: view.pedigree)
    assert view.drawing.locus.name == ("tail" if genetics == "diploid" else "size")
    *_, father, mother, subject = view.drawing.symbols()
    assert [each.relative.id for each in (mother, father, subject)] == [
        young.parent,
        young.mate,
        young.id,
    ]
    session.selection.choose_locus("fur")
    assert view.drawing.locus.name == "fur"
    QTest.mouseClick(view.drawing, Qt.MouseButton.LeftButton, pos=father.centre.toPoint())
    until(lambda: view.pedigree.subject.id == young.mate)

    session.selection.select(young.id)
    session.travel(lambda timeline, progress: timeline.seek(0), lambda _: None)
    until(lambda: view.pedigree is None)


def test_tracing_a_pair_of_alleles_does_not_call_inheritance_a_mutation(show, panels):
    session, dock = show("islands", mutation=False), panels.lineage
    select_young(session)
    panels.reveal_requested.emit(dock)
    until(lambda: dock.births)
    parts = [dock.parts.itemText(at) for at in range(dock.parts.count())]
    assert not any(part.startswith(("marker", "dna")) for part in parts)
    dock.trace(next(part for part in parts if part.startswith("size:")))
    until(lambda: "That was inheritance, with no mutation." in dock.status.text())


def test_a_world_without_genetics_has_no_pedigree(show, panels):
    show("houses")
    assert panels.lineage.tabs.tabBar().isHidden() and not panels.lineage.show_pedigree.isVisible()

from collections import Counter
from itertools import pairwise

import pytest
from PySide6.QtCore import QPointF

from sandbox.analysis.descent.ancestry import go_to_birth
from sandbox.kit.edits import Release, Remove, SetParams
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from tests.support.panels import WORLDS, cells, click, youngest
from tests.support.window import asked, digest, run_to, until


def living(session):
    return asked(session, lambda timeline: timeline.simulation.living().tolist())


def trace(panels, id):
    panels.session.selection.select(id)
    panels.window.docking.reveal(panels.lineage)
    until(lambda: panels.lineage.ancestry and panels.lineage.ancestry[-1].id == id)


@pytest.mark.parametrize("world", WORLDS)
def test_a_click_on_an_ancestor_rewinds_to_its_birth(panels, show, world):
    session, dock = show(world), panels.lineage
    run_to(session, 600 if world == "biots" else 4)
    trace(panels, id := youngest(session))
    dock.every.setChecked(True)
    line = [birth.individual for birth in dock.births]
    assert [each.parent for each in line] == [each.id for each in line[1:]] + [0]
    for row in (len(line) - 1, 0):
        click(dock.list, row)
        until(
            lambda row=row: (
                session.selection.id == line[row].id and session.frame.step == line[row].step
            )
        )
        assert line[row].id in living(session)
        assert dock.ancestry[-1].id == id
        assert not dock.visibleRegion().isEmpty()


def test_a_birth_by_hand_is_reached_before_a_later_edit_of_the_same_step(panels, show):
    session = show("biots")
    session.edit(Release("always -> move"))
    session.edit(Remove((id := youngest(session),)))
    trace(panels, id)
    click(panels.lineage.list, 0)
    until(panels.lineage.prevent.isEnabled)
    assert id in living(session)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_reopened_save_goes_back_to_the_true_moment_of_a_birth(tmp_path, by_hand):
    timeline = open_source("biots", 1)
    timeline.edit(SetParams({"drift": False}))
    list(timeline.play(5))
    if by_hand:
        timeline.edit(Release("always -> relax"))
    else:
        while not len(timeline.stride(1).reports[0].births):
            pass
    id, expected = int(timeline.simulation.living()[-1]), timeline.simulation.digest()
    timeline.edit(SetParams({"manna": True}))
    list(timeline.play(2))
    savefile.save(Document(timeline), tmp_path / "world.json")
    reopened = open_source(tmp_path / "world.json")
    go_to_birth(reopened, reopened.run_log.lineage.find(id), lambda done, total: None)
    assert reopened.simulation.digest() == expected


def test_from_the_commonest_genotype_to_a_future_without_its_rule(panels, show, answers):
    session, page, dock = show("biots"), panels.genotypes, panels.lineage
    run_to(session, 3_000)
    first_future, form = digest(session), session.world.genome
    panels.window.plots.tabs.setCurrentWidget(page)
    until(lambda: page.commonest)
    genomes = asked(session, lambda timeline: list(timeline.simulation.population().genomes))
    [(genotype, count)] = Counter(each[form.body_bytes :] for each in genomes).most_common(1)
    click(page.rows, 0)
    until(lambda: session.selection.id)
    assert cells(page.rows, 1)[0] == str(count)
    pairs = zip(living(session), genomes, strict=True)
    assert session.selection.highlighted == {
        id for id, genome in pairs if genome[form.body_bytes :] == genotype
    }

    trace(panels, session.selection.id)
    rule = dock.parts.itemText(dock.parts.count() - 1)
    dock.trace(rule)
    birth = dock.birth
    since = [each for each in dock.ancestry if each.id >= birth.individual.id]
    assert all(rule in form.parts(each.genome) for each in since)
    assert birth.forebear is None or rule not in form.parts(birth.forebear.genome)

    click(dock.list, dock.list.currentRow())
    until(dock.prevent.isEnabled)
    dock.prevent.trigger()
    until(lambda: session.frame.edited)
    assert birth.individual.id not in living(session)
    run_to(session, 3_000)
    comparing = panels.window.comparing
    until(lambda: dock.ancestry[-1].id == birth.individual.id)
    comparing.action.trigger()
    until(lambda: comparing.other)
    assert digest(comparing.other.session) == first_future != digest(session)


def test_the_muller_plot_follows_a_rewind_and_is_only_where_there_is_a_census(panels, show):
    session, page, tabs = show("biots"), panels.genotypes, panels.window.plots.tabs
    tabs.setCurrentWidget(page)
    for go, counts in ((run_to, (1_000, 4)), (type(session).seek, (600, 2))):
        go(session, counts[0])
        until(lambda counts=counts: len(page.muller.steps) == counts[1])
    assert "at turn 500" in page.muller.describe(QPointF(490, 50))
    show("ice")
    assert not tabs.isTabVisible(tabs.indexOf(page))


@pytest.mark.parametrize("world", ["biots", "houses"])
def test_the_family_tree_is_of_those_alive_at_the_step_shown(panels, show, world):
    session, page = show(world), panels.family
    panels.window.plots.tabs.setCurrentWidget(page)
    run_to(session, 400 if world == "biots" else 6)
    session.seek(step := session.frame.step - 2)
    until(lambda: page.tree.step == step == session.frame.step)
    leaves = [each for each in page.tree.branches.values() if each.has_row]
    assert {each.id for each in leaves} <= set(living(session))
    assert sorted(each.row for each in leaves) == list(range(page.tree.rows))
    leaf = leaves[-1]
    forebears = asked(
        session, lambda run: [each.id for each in run.run_log.lineage.ancestry(leaf.id)]
    )
    assert all(
        forebears.index(a.id) > forebears.index(b.id)
        for a, b in pairwise(page.tree.line_of(leaf.id))
    )
    page.choose(QPointF(step, leaf.row))
    assert session.selection.id == leaf.id

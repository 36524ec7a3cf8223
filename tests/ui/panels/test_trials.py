import pytest

from sandbox.analysis.contests.arena import Arena, shares
from sandbox.analysis.genomes.named_genome import NamedGenome
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import resolve
from tests.support.panels import cells, genome_of, youngest
from tests.support.window import asked, digest, run_to, until

GRAZER = NamedGenome("Grazer", "feel fruit -> eat fruit\nalways -> split\nalways -> crawl")


def test_compare_opens_on_the_selection_and_its_parent(panels, show):
    session, compare = show("houses"), panels.compare
    run_to(session, 5)
    session.selection.select(id := youngest(session))
    compare.begin()
    until(compare.isVisible)
    parent = asked(session, lambda timeline: timeline.run_log.lineage.find(id).parent)
    for side, each in enumerate((parent, id)):
        assert [cell[-8:] for cell in cells(compare.rows, side)] == genome_of(session, each).split()


@pytest.mark.parametrize("world", ["maze", "houses", "ice"])
def test_knockouts_give_the_fitness_without_each_part(panels, show, world):
    session, panel = show(world), panels.knockouts
    run_to(session, 5)
    session.selection.select(youngest(session))
    genome = genome_of(session, session.selection.id)
    panel.begin()
    until(panel.rows.topLevelItemCount)
    whole, *lesser = asked(
        session,
        lambda run: run.world.knockouts(run.simulation.state, run.simulation.params, genome),
    )
    assert cells(panel.rows, 2) == [f"{each.fitness:,.6g}".replace("-", "−") for each in lesser]
    assert [bool(cell) for cell in cells(panel.rows, 3)] == [
        each.fitness != whole.fitness for each in lesser
    ]


def test_knockouts_in_the_arena_find_the_meme_that_feeds(panels, show):
    show("biots")
    panel = panels.knockouts
    panel.show_window()
    panel.choice.choose(NamedGenome("Grazer", f"never -> jump\n{GRAZER.genome}"))
    until(panel.rows.topLevelItemCount)
    panel.arena_runner.steps.setValue(500)
    panel.arena_runner.go.click()
    until(lambda: not panel.arena_runner.running)
    assert cells(panel.rows, 3)[:2] == ["unclear", "helps"]


def test_the_arena_gives_each_share_and_leaves_the_world_alone(panels, show, tmp_path):
    session, panel = show("biots/trap"), panels.arena
    asked(session, lambda timeline: savefile.save(Document(timeline), tmp_path / "trap.json"))
    before = digest(session)
    panel.begin()
    until(lambda: panel.second.named_genome)
    panel.first.choose(GRAZER)
    until(panel.arena_runner.go.isEnabled)
    panel.second.choose(panel.second.itemData(panel.second.count() - 1))
    assert panel.second.currentText() == "Itself without “always -> crawl”"
    panel.arena_runner.seeds.setValue(3)
    panel.arena_runner.steps.setValue(200)
    panel.arena_runner.go.click()
    until(lambda: not panel.arena_runner.running)
    arena = Arena.at(
        resolve(tmp_path / "trap.json"),
        [GRAZER.genome_file, panel.second.named_genome.genome_file],
        200,
    )
    assert cells(panel.rows, 2) == list(map(str, shares([arena.bout(seed) for seed in (1, 2, 3)])))
    assert sum(map(int, [*cells(panel.rows, 3), cells(panel.rows, 4)[0]])) == 3
    assert digest(session) == before

    panel.arena_runner.steps.setValue(10_000_000)
    for stop in (panel.arena_runner.go.click, panel.close):
        panel.arena_runner.go.click()
        assert panel.arena_runner.running
        stop()
        assert not panel.arena_runner.running

"""The ICE scene, driven through a session."""

from itertools import groupby

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from sandbox.kit.edits import Release, SetParams
from sandbox.storage.document import Document
from sandbox.storage.sources import open_source
from sandbox.ui.session.session import Session
from sandbox.ui.view.scene import scene_for
from sandbox.ui.worlds.ice.ancestors import CHART
from sandbox.ui.worlds.ice.items import GRID, LEFT_SIDE, RIGHT_SIDE, Button
from sandbox.ui.worlds.ice.symbols import abbreviated, middle
from sandbox.ui.worlds.ice.table import STRIP
from sandbox.util.files import examples
from sandbox.worlds.ice.genome import LEFT, RIGHT, genes_of
from sandbox.worlds.ice.state import CROSSOVER, DELETION
from tests.support.window import until
from tests.worlds.ice.cases import CASES
from tests.worlds.ice.support import DEAD, IRREDUCIBLE, PLAIN

NO_KEYS = Qt.KeyboardModifier.NoModifier


@pytest.fixture
def stage(qapp):
    """Opens a run, and gives a scene that follows it and plays its clips at once."""
    desks = []

    def opened(source="ice", seed=1, **params):
        desks.append(session := Session())
        session.open(lambda: Document(open_source(source, seed, params)))
        scene = scene_for(session)
        session.frame_changed.connect(scene.show_frame)
        session.announced.connect(scene.announce)
        scene.captions = []
        scene.animation_requested.connect(lambda clips: scene.captions.extend(play(clips)))
        return scene

    yield opened
    for session in desks:
        session.close()


def play(clips):
    captions = []
    for clip in clips:
        for share in (0, 0.5, 1):
            clip.draw(share)
        captions.append(clip.caption)
    return captions


def preview_step(scene):
    copy = scene.session.runner.timeline.simulation.copy()
    return copy.world.preview_step(copy.state, copy.params, copy.rng)


def click(scene, at):
    scene.press(at, NO_KEYS).release(at)


def push(scene, text):
    buttons = (item for item in scene.items() if isinstance(item, Button) and item.isVisible())
    (button,) = (each for each in buttons if each.text.startswith(text))
    click(scene, button.area.center())


def seated(scene):
    """The cards on view, by the place that each stands in."""
    population = scene.watching.population
    cards = {(card.x(), card.y()): card for card in population.cards if card.isVisible()}
    return [
        cards[place].board for slot in population.slots if (place := (slot.x(), slot.y())) in cards
    ]


def rendered(scene):
    image = QImage(scene.sceneRect().size().toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        scene.render(painter)
    return image


def found(scene):
    push(scene, "Hurry")
    while scene.session.playing:
        scene.session.runner.stride(1_000)
    return scene.view.first_irreducible


def test_ten_stand_on_either_side_and_the_best_is_on_the_table(stage):
    scene = stage()
    slots = scene.watching.population.slots
    assert [sum(map(side.contains, slots)) for side in (LEFT_SIDE, RIGHT_SIDE)] == [10, 10]
    assert seated(scene) == list(scene.view.boards)
    assert scene.table.genes == scene.view.boards[0].genes


def test_a_card_can_be_carried_and_a_selected_one_comes_to_the_table(stage):
    scene = stage()
    board = scene.view.boards[12]
    draggable = scene.press(scene.position_of(board.id), NO_KEYS)
    assert draggable.id == board.id and not draggable.picture().isNull()
    scene.session.selection.select(draggable.id)
    assert scene.table.genes == board.genes


@pytest.mark.parametrize(
    "params",
    [{}, {"selection": False}, {"ball": 0, "split_share": 0}, {"population": 2}, {"survival": 0}],
)
def test_the_acting_ends_where_the_real_generation_does(stage, params):
    scene = stage(**params)
    for _ in range(3):
        play(scene.animate_step(preview_step(scene)))
        acted = seated(scene)
        scene.session.step()
        assert acted == list(scene.view.boards)


def test_each_child_is_bred_and_then_scored_with_its_changes_lit(stage):
    scene = stage()
    scene.session.step()
    preview, stages, highlighted = preview_step(scene), [], {}
    for clip in scene.animate_step(preview):
        clip.draw(1)
        stages.append(clip.stage)
        if clip.caption.startswith("The child is scored"):
            marks = [piece.mark for piece in scene.table.pieces]
            highlighted[scene.table.title] = scene.table.genes, marks, scene.table.score
    assert [name for name, _ in groupby(stages)] == [
        "Select",
        *["Breed", "Score"] * len(preview.children),
        "Sort",
    ]
    assert len({child.operator for child in preview.children}) > 2
    for child in preview.children:
        genes, marks, score = highlighted[f"Child {child.board.id}"]
        assert genes == child.board.genes
        assert f"fitness {child.board.fitness}" in score
        if child.operator == CROSSOVER:
            assert not set(marks[: child.site]) & set(marks[child.site :])
        else:
            assert sum(map(bool, marks)) == (child.operator != DELETION)


def test_acting_that_is_cut_short_leaves_no_trace(stage):
    scene = stage()
    before = rendered(scene)
    for count in (1, 5, 6, 10):
        clips = scene.animate_step(preview_step(scene))
        for _ in range(count):
            next(clips).draw(0.6)
        assert rendered(scene) != before
        clips.close()
        scene.show_frame(scene.session.frame)
        assert rendered(scene) == before


def test_a_large_population_is_acted_in_part(stage):
    scene = stage(population=1_000)
    preview = preview_step(scene)
    captions = play(scene.animate_step(preview))
    assert f"{len(preview.children) - 20} more are made and scored in the same way." in captions
    assert seated(scene) == list(preview.after[:120])


def test_a_gene_and_its_box_light_each_other(stage):
    scene = stage()
    scene.build()
    scene.building.draft(genes_of(CASES["overwritten gene still costs"].genome))
    table, plain = scene.table, rendered(scene)
    assert scene.hover(table.slot_of(table.pieces[2]).center()).startswith("Gene 3: R at column 5")
    by_gene = rendered(scene)
    scene.hover(middle(GRID, 5, 0))
    assert rendered(scene) == by_gene != plain
    assert "overwritten" in scene.hover(middle(GRID, 4, 0))
    assert table.pointed == {0, 1}
    scene.hover(None)
    assert rendered(scene) == plain


@pytest.mark.parametrize("name", ["most balls", "empty board", "negative ball", "right wall"])
def test_a_game_ends_on_its_true_score(stage, name):
    case = CASES[name]
    scene = stage(ball=case.ball)
    for clip in scene.demonstrate(case.genome):
        clip.draw(0.7)
        rendered(scene)
        clip.draw(1)
    assert scene.table.score.startswith(f"{case.points:,} points".replace("-", "−"))
    assert f"fitness {case.fitness:,}" in scene.table.score


def test_the_first_irreducible_board_pauses_the_run_and_is_examined(stage):
    scene = stage()
    find = found(scene)
    assert scene.view.step == find.step
    assert scene.mode is scene.examining and scene.mode.board == find.board
    scene.session.play()
    assert scene.mode is scene.watching
    scene.session.runner.stride(50, 1)
    assert scene.session.playing


def test_a_click_on_a_knockout_plays_that_board(stage):
    scene = stage()
    genes = found(scene).board.genes
    for index, row in scene.examining.knockouts.rows().items():
        click(scene, row.center())
        assert scene.table.genes == genes[:index] + genes[index + 1 :]
        assert scene.captions[-1].startswith(f"Without {genes[index]}: ")
        assert scene.captions[-1].endswith("fitness 0, dead.")
    assert index == len(genes) - 1


def test_a_long_genome_has_pages_of_knockouts(stage):
    scene = stage("ice/most-balls")
    scene.examine()
    genes = []
    for _ in range(4):
        genes += scene.examining.knockouts.rows()
        push(scene, "Genes")
    assert genes == list(range(100))


def test_the_ancestors_can_be_stepped_through_from_the_founder(stage):
    scene = stage()
    find, examining = found(scene), scene.examining
    click(scene, CHART.bottomLeft() + QPointF(0.5, -2))
    assert scene.captions[-1] == "A founder of the run."
    (later,) = (command for command in scene.commands() if command.text() == "Later Ancestor")
    for ancestor in examining.ancestors:
        table = scene.table
        assert (table.genes, table.ball) == (ancestor.board.genes, ancestor.board.ball)
        assert {i for i, piece in enumerate(table.pieces) if piece.essential} == ancestor.essential
        later.trigger()
    assert examining.board == find.board
    scene.captions.clear()
    push(scene, "Play from the founder")
    assert {each.description for each in examining.ancestors} < set(scene.captions)


def test_a_board_is_built_with_a_live_score_and_released(stage):
    scene = stage()
    push(scene, "Build")
    for kind, cell in ((LEFT, (4, 0)), (RIGHT, (7, 7)), (RIGHT, (5, 0)), (RIGHT, (7, 7))):
        click(scene, scene.building.picker.rows[kind].center())
        click(scene, middle(GRID, *cell))
    assert scene.table.score == "15 points − 2 genes = fitness 13"
    scene.press(middle(GRID, 4, 0), NO_KEYS).cancel()
    assert not scene.session.frame.undo
    scene.session.edit(SetParams({"ball": 20}))
    assert scene.table.score == "20 points − 2 genes = fitness 18"
    push(scene, "Release")
    assert scene.mode is scene.watching
    assert scene.mode.board.genes == genes_of(PLAIN) and scene.mode.board in scene.view.boards


def test_the_switches_and_reset_are_edits(stage):
    scene = stage()
    key = scene.panel()
    key.switches["threshold"].click()
    assert not scene.view.params.threshold and not key.switches["threshold"].isChecked()
    assert scene.guides == {}
    scene.session.edit(Release(IRREDUCIBLE))
    assert scene.mode is scene.examining
    scene.reset()
    assert scene.mode is scene.watching and scene.view.first_irreducible is None


def test_the_inspector_shows_a_board_with_its_essential_genes(stage):
    scene = stage(check_ic=False)
    view, simulation = scene.genome_view(), scene.session.runner.timeline.simulation
    scene.session.edit(Release(IRREDUCIBLE), Release(DEAD))
    view.show_inspection(simulation.world.inspect(simulation.state, simulation.params, 21))
    assert [piece.essential for piece in view.table.pieces] == [True] * 6


def test_the_example_save_holds_an_irreducible_board_and_its_line(stage):
    (path,) = (each for each in examples() if each.stem == "ice-irreducible")
    scene = stage(path, None)
    push(scene, "First irreducible")
    assert scene.table.genes == scene.view.first_irreducible.board.genes
    assert scene.examining.board.evaluation.irreducible
    assert scene.examining.ancestors[0].description == "A founder of the run."


def test_a_large_number_is_brief():
    assert [abbreviated(n) for n in (9_999, 12_345, 999_999, 9**10, -3)] == [
        "9999",
        "12.3k",
        "1M",
        "3.49G",
        "−3",
    ]


def test_in_the_window_play_goes_on_from_the_announcement(window, show):
    session = show("ice", 1)
    scene = window.world_pane.canvas.shown
    scene.find_first()
    until(lambda: scene.mode is scene.examining)
    step = scene.view.first_irreducible.step
    assert session.frame.step == step and not session.playing
    assert "is irreducibly complex" in window.world_pane.notice.text.text()
    session.play(until=step + 500)
    until(lambda: session.frame.step == step + 500)
    assert scene.mode is scene.watching


def test_genes_stay_on_their_strip_while_they_come_and_go(stage):
    scene = stage(crossover_rate=1, founder_genes=40)
    for clip in scene.animate_step(preview_step(scene)):
        for share in (0.3, 0.5, 0.7, 1):
            clip.draw(share)
            slots = [scene.table.slot_of(piece) for piece in scene.table.pieces]
            assert all(STRIP.contains(slot.center()) for slot in slots)

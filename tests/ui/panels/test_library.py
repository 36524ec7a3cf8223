from sandbox.storage.genomefile import GenomeFile, read_genome_file
from sandbox.ui.common.drag_data import DragData
from tests.support.panels import genome_of, youngest
from tests.support.window import asked, drop, until


def own(panels):
    return {each.genome_file.name: each for each in panels.library_dock.entries}


def choose(panels, name):
    until(lambda: name in own(panels))
    panels.library_dock.list.setCurrentRow(panels.library_dock.entries.index(own(panels)[name]))


def test_an_individual_is_dragged_in_and_released_in_another_run(panels, show, answers):
    session, name = show("ice"), "<b>a/b</b> & é"
    genome = genome_of(session, youngest(session))
    answers += ["", name]
    drop(panels.library_dock, DragData("ice", youngest(session)).mime())
    until(lambda: name in own(panels))
    show("ice", seed=2)
    choose(panels, name)
    panels.library_dock.release.trigger()
    asked(session)
    assert genome_of(session, youngest(session)) == genome


def test_nothing_is_replaced_or_deleted_without_asking(panels, show, answers):
    show("maze")

    def keep(genome, answer):
        answers.extend(["walk", answer])
        drop(panels.library_dock, DragData("maze", genome=genome).mime())
        until(lambda: not answers)
        return {each.genome_file.name: each.genome_file.genome for each in panels.library.entries()}

    panels.library.keep(GenomeFile("N", name="Walk"))
    assert keep("E", "Cancel") == {"Walk": "N"}
    assert keep("E", "Keep Both") == {"Walk": "N", "walk 2": "E"}
    assert keep("S", "Replace") == {"walk": "S", "walk 2": "E"}
    choose(panels, "walk")
    for answer, left in (("Cancel", 2), ("Delete", 1)):
        answers.append(answer)
        panels.library_dock.delete.trigger()
        assert len(panels.library.entries()) == left


def test_export_rename_and_import(panels, show, answers, tmp_path):
    show("maze")
    panels.library_dock.refresh(panels.library.keep(GenomeFile("NE", name="Walk")).path)
    choose(panels, "Walk")
    path = tmp_path / "walk.genome"
    answers += [path, "Stroll", path]
    for command in (
        panels.library_dock.export,
        panels.library_dock.rename,
        panels.library_dock.bring,
    ):
        command.trigger()
    until(lambda: list(own(panels)) == ["Stroll", "Walk"])
    assert read_genome_file(path).world == "maze"


def test_bad_files_are_named_and_the_rest_still_opens(panels, show, tmp_path):
    show("maze")
    panels.library_dock.refresh(panels.library.keep(GenomeFile("NE", name="Walk")).path)
    (panels.library.folder / "torn.genome").write_text("NE\nNQ")
    choose(panels, "torn.genome")
    assert panels.library_dock.note.text().startswith("torn.genome: line 2: 'q' is no step")
    assert not panels.library_dock.release.isEnabled()

    foreign = tmp_path / "board.genome"
    foreign.write_text("world: ice\n4\n0\nL")
    for target in (
        panels.library_dock,
        panels.designer,
        panels.window.world_pane.canvas.viewport(),
    ):
        panels.window.errors.clear()
        drop(target, foreign)
        until(lambda: panels.window.errors)
        assert panels.window.errors == [f"{foreign}: this genome is from 'ice', not from maze"]
    assert list(own(panels)) == ["Walk", "torn.genome"]

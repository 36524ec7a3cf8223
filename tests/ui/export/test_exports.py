import re
from base64 import b64decode

import imageio_ffmpeg
import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.ui.export import menu
from sandbox.ui.export.gallery import gallery_page
from sandbox.ui.export.recording import RecordingDialog
from sandbox.ui.plots.chart import Chart
from tests.support.window import asked, digest, run_to, until


@pytest.fixture
def export(window, tmp_path, monkeypatch):
    """Chooses an entry of the Export menu, and then a file."""

    def export(entry, name):
        path, before = tmp_path / name, len(window.errors)
        monkeypatch.setattr(menu, "choose_save", lambda *_: path)
        [found] = [
            each for each in window.menus.export.actions() if each.iconText().startswith(entry)
        ]
        found.trigger()
        until(lambda: path.exists() or window.errors[before:])
        return path

    return export


def colours_in(path):
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_RGB32)
    return len(np.unique(np.frombuffer(image.constBits(), np.uint32)[::7]))


@pytest.mark.parametrize("world", LISTINGS)
def test_every_world_exports_its_plots_and_its_living(window, show, export, world):
    session = show(world)
    run_to(session, 2)
    tabs, before = window.plots.tabs, QApplication.topLevelWidgets()
    for index in filter(tabs.isTabVisible, range(tabs.count())):
        tabs.setCurrentIndex(index)
        assert "<svg" in export("Plot", f"{index}.svg").read_text("utf-8")
        loose = set(QApplication.topLevelWidgets()).difference(before)
        assert not [each for each in loose if isinstance(each, Chart)]  # older PySide would crash
    run = sandbox.start(world, 1)
    run.advance(2)
    tabs.setCurrentIndex(0)
    if tabs.currentWidget() is window.plots.population:
        plotted = pd.read_csv(export("Plot", "species.csv"))
        assert plotted[plotted.step == 2].mean_count.tolist() == run.species["count"].tolist()
        tabs.setCurrentIndex(1)
    plotted = pd.read_csv(export("Plot", "plot.csv"))
    assert plotted.iloc[:, 1].to_numpy() == pytest.approx(run.history[plotted.columns[1]])
    living = pd.read_csv(export("The Living as a Table", "living.csv"), dtype=str)
    assert living.genome.str.removeprefix("'").tolist() == run.population["genome"].tolist()
    page = export("The Living as a Page", "living.html").read_text("utf-8")
    assert page.count("<article>") == len(set(living.genome))
    assert not window.errors


def test_pictures_metrics_and_the_tree_are_of_the_open_world(window, show, export):
    session = show("biots")
    run_to(session, 100)
    whole, part = (
        export("Picture of the World", "all.png"),
        export("Picture of the View", "part.png"),
    )
    assert QImage(str(whole)).size() != QImage(str(part)).size()
    assert min(map(colours_in, (whole, part, export("Plot", "plot.png")))) > 50
    assert pd.read_csv(export("Metrics", "metrics.csv")).step.tolist() == list(range(101))
    tree = pd.read_csv(export("Phylogeny", "tree.csv"))
    assert tree.destruction_time.isna().sum() == session.frame.metrics["biots"]

    export("Plot", "nowhere/plot.png")
    assert "cannot write" in window.errors[0]


def test_the_world_stands_still_while_its_picture_is_made_and_then_plays_on(window, show, export):
    session, paces = show("biots"), []
    session.play()
    session.pace_changed.connect(lambda: paces.append(bool(session.pace.rate)))
    export("Picture of the World", "all.png")
    assert paces == [False, True, *[False] * (len(paces) - 3), True]


def test_a_page_has_portraits_and_users_text_stays_text(window, show):
    show("biots")
    living = sandbox.start("biots", 1).population
    page = gallery_page("<script>x</script>", living | {"<i>": living["id"]}, window.scene)
    assert "<script>" not in page
    assert "<i>" not in page
    assert "always -&gt; " in page
    portraits = re.findall(r'base64,([^"]+)"', page)
    assert len(portraits) == len(set(living["genome"]))
    assert QImage.fromData(b64decode(portraits[0])).width() == 192


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_video_replays_the_past_and_returns_to_the_present(window, show, tmp_path, cancelled):
    session = show("houses")
    run_to(session, 9)
    before, path = digest(session), tmp_path / "film.mp4"
    dialog, ended = RecordingDialog(window, window.session, window.world_pane.canvas, ""), []
    dialog.finished.connect(ended.append)
    dialog.open()
    dialog.every.setValue(4)
    dialog.record(path)
    if cancelled:
        until(lambda: session.frame.step < 9)
        dialog.reject()
    until(lambda: ended)
    asked(session)
    assert digest(session) == before
    if cancelled:
        assert not list(tmp_path.iterdir())
    else:
        _, *frames = imageio_ffmpeg.read_frames(path)
        assert len(frames) == len(set(frames)) == 4


def test_a_video_of_nothing_is_refused(window, show, export):
    show("houses")
    export("Video", "film.mp4")
    assert "take some steps first" in window.errors[0]


def test_a_world_with_species_offers_their_tree_first(window, show, tmp_path, monkeypatch):
    def choose_first(parent, title, stem, kinds):
        return tmp_path / f"tree{next(iter(kinds.values()))}"

    session = show("islands", map="plain", width=640, height=640)
    monkeypatch.setattr(menu, "choose_save", choose_first)
    window.menus.export.actions()[-1].trigger()
    asked(session)
    label = session.frame.view.names[0].replace(" ", "_")
    assert label in (tmp_path / "tree.nwk").read_text("utf-8")


def test_the_exported_phylogeny_has_everyone_who_lived(show, export, tmp_path):
    run = sandbox.start("houses", 1)
    run.advance(20)
    run.save(tmp_path / "town.json")
    show(tmp_path / "town.json", seed=None)
    assert pd.read_csv(export("Phylogeny", "all.csv")).id.tolist() == run.phylogeny["id"].tolist()
    assert export("Phylogeny", "all.nwk").read_text("utf-8") == run.newick() + "\n"

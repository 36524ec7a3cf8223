import gc
import struct
import sys
import weakref
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pandas as pd
import pytest
from jupyter_client.manager import run_kernel
from PySide6.QtWidgets import QApplication
from typer.testing import CliRunner

import sandbox
from sandbox import SandboxError
from sandbox.ui.cli import app
from tests.support.sweeps import PATIENCE, quick_sweep


@pytest.fixture
def town():
    run = sandbox.start("houses", 1, width=6)
    run.advance(20)
    return run


def command(*arguments):
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0


def test_a_script_draws_what_the_command_line_draws(town, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    results = quick_sweep("out")
    same = ("houses", "--seed", 1, "--set", "width=6", "--steps", 20)
    command("run", *same, "--png", "world.png", "--plot", "page.png")
    command("plot", "out", "--metric", "mean", "--window", "5:20", "--out", "sweep.png")
    command("plot", "out", "--metric", "mean", "--each", "--out", "each.csv")
    for name, picture in {
        "world.png": town.picture(),
        "page.png": town.plot(),
        "sweep.png": results.plot("mean", (5, 20)),
        "each.csv": results.plot("mean", each=True),
    }.items():
        picture.save(f"ours-{name}")
        assert (tmp_path / f"ours-{name}").read_bytes() == (tmp_path / name).read_bytes(), name


def test_a_plot_holds_its_metrics_as_they_were_and_leaves_no_widget(town, tmp_path, qapp):
    gc.collect()
    widgets, history = len(QApplication.allWidgets()), pd.DataFrame(town.history)
    plot = town.plot("Best", "mean")
    assert len(QApplication.allWidgets()) <= widgets
    town.advance(5)
    plot.save(tmp_path / "a.csv")
    wanted = history[["step", "best", "mean"]]
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "a.csv"), wanted, check_dtype=False)
    for picture, title in ((plot, "Best, Mean"), (town.picture(), "generation 25")):
        picture.save(tmp_path / "a.SVG")
        found = ElementTree.parse(tmp_path / "a.SVG").findtext("{*}title")
        assert found == f"Houses, seed 1: {title}"


@pytest.mark.parametrize("world", ["maze", "houses", "ice", "orbiters", "biots", "islands"])
def test_drawing_does_not_keep_a_run_in_memory(world, qapp):
    run = sandbox.start(world, 1)
    picture, timeline = run.picture(), weakref.ref(run._timeline)
    del run
    gc.collect()
    assert timeline() is None, picture


def test_drawing_changes_nothing_that_a_save_holds(town, tmp_path, qapp):
    town._document.window = {"camera": [1, 2]}
    town.save(tmp_path / "before.json")
    town.picture(), town.plot(), town.plot("best")
    town.save(tmp_path / "after.json")
    assert (tmp_path / "after.json").read_bytes() == (tmp_path / "before.json").read_bytes()


def test_what_cannot_be_drawn_is_refused(town, tmp_path, monkeypatch, qapp):
    for attempt, message in [
        (lambda: town.plot("bets"), "did you mean 'best'"),
        (lambda: town.plot(["best"]), "on its own"),
        (lambda: town.plot(page="fitnes"), "did you mean 'fitness'"),
        (lambda: town.plot("best", page="fitness"), "either"),
        (lambda: town.picture().save(tmp_path / "a.csv"), r"must end in \.png or \.svg$"),
        (lambda: quick_sweep(tmp_path).plot("best", (0, 5), each=True), "leave out the window"),
    ]:
        with pytest.raises(SandboxError, match=message):
            attempt()
    with ThreadPoolExecutor() as threads, pytest.raises(SandboxError, match="main thread"):
        threads.submit(town.picture).result()
    monkeypatch.setitem(sys.modules, "PyQt5.QtCore", object())
    with pytest.raises(SandboxError, match="with PyQt5"):
        town.picture()


def test_a_user_s_name_stays_text_in_a_notebook(town, tmp_path):
    town.track("<i>line", individual=int(town.population["id"][0]))
    results = quick_sweep(tmp_path, {"<i>a": "houses", "b": "houses"}, vary={}, seeds=1)
    for shown, text in ((town, "<i>line"), (results, "1: <i>a")):
        cells = ElementTree.fromstring(shown._repr_html_()).iter("td")
        assert text in [cell.text for cell in cells]


def test_a_sweep_s_card_does_not_call_complete_runs_unfinished(tmp_path):
    results = quick_sweep(tmp_path, vary={"generations": [5, 50]}, seeds=2)
    card = ElementTree.fromstring(results._repr_html_())
    assert [[cell.text for cell in row] for row in card.iter("tr")] == [
        ["setting", "runs", "ended by itself", "failed"],
        ["1: generations=5", "2", "2", "0"],
        ["2: generations=50", "2", "0", "0"],
    ]


def test_a_kernel_with_no_display_shows_progress_tables_and_pictures(tmp_path, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))

    with run_kernel(cwd=tmp_path, startup_timeout=PATIENCE) as kernel:

        def cell(code):
            messages = []
            reply = kernel.execute_interactive(code, timeout=PATIENCE, output_hook=messages.append)
            assert reply["content"]["status"] == "ok", reply["content"]
            return [each["content"] for each in messages if "data" in each["content"]]

        first, *_, cleared, results = cell(
            "import sandbox, sys\nsandbox.sweep('houses', seeds=2, steps=5, out='out')"
        )
        assert first["data"]["text/html"] == '<progress value="0" max="2"></progress> 0 of 2 runs'
        assert (cleared["transient"], cleared["data"]["text/html"]) == (first["transient"], "")
        assert "Houses: 2 runs of 5 generations" in results["data"]["text/html"]
        first, *_, run = cell(
            "sandbox.notebook.progress.QUIET_SECONDS = 0\n"
            "run = sandbox.start('houses', 1)\nrun.advance(9)\nrun"
        )
        assert first["data"]["text/plain"] == "generation 1 of 9"
        assert "Houses, seed 1, at generation 9" in run["data"]["text/html"]
        cell("assert 'PySide6' not in sys.modules")
        [plot] = cell("run.plot('best')")
        [width] = struct.unpack(">I", b64decode(plot["data"]["image/png"])[16:20])
        assert width == 2 * plot["metadata"]["image/png"]["width"] == 1800
        [picture] = cell("run.picture()")
        assert b64decode(picture["data"]["image/png"]).startswith(b"\x89PNG")

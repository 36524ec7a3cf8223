import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QFileDialog

from sandbox.compiler.folders import cache_root
from sandbox.ui.common.dialogs import choose_save
from sandbox.util.files import user_folder

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux reads DISPLAY")


def with_a_stale_display(folder, *arguments, **variables):
    """No server listens at the socket that DISPLAY names."""
    unset = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    return subprocess.run(
        [sys.executable, "-m", "sandbox.ui", *arguments],
        env=environment | {"DISPLAY": f"unix:{folder / 'gone'}"} | variables,
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=300,
    )


@on_linux
def test_the_window_names_a_stale_display(tmp_path):
    done = with_a_stale_display(tmp_path, "houses")
    assert done.returncode == 2
    assert done.stderr.startswith("demiurge: ")
    assert "gone" in done.stderr
    assert "--png" in done.stderr


@on_linux
def test_a_picture_needs_no_display_even_under_gtk(tmp_path):
    arguments = ("run", "houses", "--steps", "1", "--png", "town.png")
    done = with_a_stale_display(tmp_path, *arguments, QT_QPA_PLATFORMTHEME="gtk3")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "town.png").stat().st_size


def test_a_save_dialog_takes_the_nameless_filter_of_gtk(qtbot, qapp, tmp_path, monkeypatch):
    def as_under_gtk(dialog):
        for chosen in ("", "Table (*.csv)", ""):
            dialog.filterSelected.emit(chosen)
        return True

    monkeypatch.setattr(QFileDialog, "exec", as_under_gtk)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / "chart")])
    chosen = choose_save(None, "Export", "chart", {"Picture": ".png", "Table": ".csv"})
    assert chosen == tmp_path / "chart.csv"


@pytest.mark.parametrize(
    ("variable", "folder"), [("DEMIURGE_HOME", user_folder), ("NUMBA_CACHE_DIR", cache_root)]
)
def test_a_folder_from_the_environment_may_begin_at_home(tmp_path, monkeypatch, variable, folder):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv(variable, "~/mine")
    assert folder() == tmp_path / "mine"

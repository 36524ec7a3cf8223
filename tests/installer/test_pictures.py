import sys

from sandbox.ui.common.application import picture_options


def test_pictures_on_windows_keep_its_own_theme_since_qt_crashes_with_another(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert "-platformtheme" in picture_options()
    monkeypatch.setattr(sys, "platform", "win32")
    assert picture_options() == ["-platform", "windows:dpiawareness=0"]

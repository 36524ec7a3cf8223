"""Question boxes, file dialogs, and the settings that last between starts."""

import re
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from sandbox.errors import SandboxError
from sandbox.lab.folder import check_not_a_record
from sandbox.util.files import user_folder

CANCEL = "Cancel"


def settings() -> QSettings:
    return QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)


def ask(parent: QWidget, question: str, detail: str, *answers: str) -> str:
    """Ask a question, and return the chosen answer or CANCEL. The first answer is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "Demiurge", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}".strip())
    buttons = [box.addButton(f"&{each}", QMessageBox.ButtonRole.AcceptRole) for each in answers]
    box.addButton(CANCEL, QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return answers[buttons.index(clicked)] if clicked in buttons else CANCEL


def choose_open(parent: QWidget, title: str, kind: str, suffixes: list[str]) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    name, _ = QFileDialog.getOpenFileName(
        parent, title, str(_last_folder()), f"{kind} ({patterns});;All files (*)"
    )
    return _remember_folder(Path(name)) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_last_folder()))
    return _remember_folder(Path(name)) if name else None


def choose_save(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """Ask where to save, suggesting a name made from `stem`. `kinds` maps types to suffixes."""
    suffixes = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds.items()}
    dialog = QFileDialog(parent, title, str(_last_folder()), ";;".join(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before the real name is overwritten.
    dialog.setDefaultSuffix(next(iter(suffixes.values())))
    # GTK also announces a filter with no name, while it builds its list of filters.
    dialog.filterSelected.connect(
        lambda chosen: dialog.setDefaultSuffix(suffixes.get(chosen, dialog.defaultSuffix()))
    )
    dialog.selectFile("-".join(re.findall(r"\w+", stem.lower()))[:60] or "untitled")
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path and path.suffix.lower() not in suffixes.values():  # it adds none to a name with a dot
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if path.exists() and ask(parent, f"Replace {path.name}?", "", "Replace") == CANCEL:
            return None
    if path is None:
        return None
    try:
        check_not_a_record(_remember_folder(path))
    except SandboxError as error:
        again = ask(parent, f"{error}.", "", "Choose Another…") != CANCEL
        return choose_save(parent, title, stem, kinds) if again else None
    return path


def _last_folder() -> Path:
    known = (Path(str(settings().value("folder", user_documents_path()))), Path.home())
    return next((folder for folder in known if folder.is_dir()), Path.cwd())


def _remember_folder(path: Path) -> Path:
    settings().setValue("folder", str(path.parent))
    return path

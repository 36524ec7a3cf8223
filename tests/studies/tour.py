"""Open all that an installed Demiurge comes with, in its window, and print a worksheet.

`install.py` and `installer.py` run this.
"""

import sys
import traceback
from pathlib import Path

import shiboken6
from PySide6.QtCore import QEventLoop, QTimer

import sandbox
from sandbox.catalog import LISTINGS
from sandbox.storage.document import Document
from sandbox.storage.scenario import read_scenario, scenario_path, scenarios
from sandbox.storage.sources import open_source
from sandbox.ui.common.application import application, has_display
from sandbox.ui.lessons.printing.dialog import PrintDialog, save_pdf
from sandbox.ui.shell.help import WORLD
from sandbox.ui.shell.window import Window
from sandbox.util.files import examples, resource


def wait(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def print_worksheet(window, faults):
    window.printing.print()
    while not faults and not (
        (dialog := window.findChild(PrintDialog)) and dialog.save.isEnabled()
    ):
        wait(50)
    assert not faults, faults
    assert dialog.preview.pageCount() and dialog.grab().save("print.png")
    save_pdf(dialog.booklets, "Worksheet", Path("worksheet.pdf"))
    assert b"/FontFile2" in Path("worksheet.pdf").read_bytes(), "the PDF has no text"
    dialog.close()


def main():
    assert Path(sys.prefix) in Path(sandbox.__file__).parents, "this is not the installed copy"
    app, window, faults = application(offscreen=not has_display()), Window(), []
    sys.excepthook = lambda kind, error, trace: (
        faults.append(error) or traceback.print_exception(error)
    )
    window.session.fault_raised.connect(faults.append)
    window.session.error_reported.connect(faults.append)
    window.show()
    assert not app.windowIcon().pixmap(32).isNull()
    for source in (*LISTINGS, *examples(), "islands/selection"):
        timeline = open_source(source)
        window.session.open(lambda timeline=timeline: Document(timeline))
        while not faults and not (
            window.session.is_open and window.session.origin is timeline.origin
        ):
            wait(50)
        window.help.show(WORLD)
        wait(300)
        assert not faults, faults
        assert "A first tour" in window.help.pages.currentWidget().toPlainText()
    assert window.grab().save("window.png")
    print_worksheet(window, faults)
    for each in scenarios():
        read_scenario(scenario_path(each.name))
    window.close_for_good()
    shiboken6.delete(window)
    kept = [path for path in resource().rglob("*") if path.suffix not in ("", ".py", ".pyc")]
    print(len(kept) + len(examples()), app.platformName())


if __name__ == "__main__":
    main()

"""Take a lesson in the window, and save a screenshot of each step, as three kinds of eye see it.

    xvfb-run -a -s "-screen 0 1366x768x24" python -m tests.studies.lesson_screenshots drift out/

`drift-2.png` is step 2 as it opens, `drift-2-done.png` is the same step after its run, and
`drift-2-checked.png` has its feedback. Each has a twin, such as `drift-2-blind.png`, with
deuteranopia above and protanopia below.
"""

import argparse
import os
from pathlib import Path
from time import monotonic

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QRadioButton

from sandbox.storage.sources import open_document
from sandbox.ui.common.application import application
from sandbox.ui.lessons.repeats import Repeats
from sandbox.ui.session.speed import FULL
from sandbox.ui.shell.window import Window
from tests.studies.lessons.mendel import CROSSES
from tests.support.colour_blindness import KINDS, as_seen
from tests.support.window import asked, until

SCREEN = (1366, 768)
SETTLING_SECONDS = 1.2  # charts and the ground are drawn a little after the frame


def wait(seconds):
    end = monotonic() + seconds
    until(lambda: monotonic() > end)


def save(widget, path):
    wait(SETTLING_SECONDS)
    picture = ImageQt.fromqimage(widget.grab().toImage()).convert("RGB")
    picture.save(f"{path}.png")
    twins = np.vstack([as_seen(np.asarray(picture), kind) for kind in KINDS])
    Image.fromarray(twins).save(f"{path}-blind.png")
    print(f"{path}.png", flush=True)


def breed(benches, cross):
    """Breed a step's cross. For a mystery, make both F1s and an F2, and test the first pattern."""
    if not cross.mystery:
        until(benches.cross.breed.isEnabled)
        benches.cross.breed.click()
        until(lambda: benches.cross.bred)
        return
    bench = benches.mystery
    for stocks in () if bench.crosses.topLevelItemCount() else CROSSES:
        for parent, stock in zip(bench.parents, stocks, strict=True):
            parent.stocks.setCurrentIndex(stock)
        bench.breed.click()
    bench.patterns.setCurrentIndex(bench.patterns.currentIndex() + 1)


def check(panel):
    """Give the first answer that comes to hand, and press Check."""
    question = panel.question
    if question.builder:
        while len(question.builder.forest) > 1:
            for part in question.builder.parts[:2]:
                part.click()
    elif question.box:
        QTest.keyClicks(question.box, "1")
    else:
        question.controls[0].click()
    question.check.click()
    until(question.feedback.isVisible)


def take_step(window, path, options):
    panel, player, session = window.lessons.panel, window.lessons.player, window.session
    number, step = player.number, player.step
    save(window, path)
    if step.prediction:
        for choice in [each for each in panel.findChildren(QRadioButton) if each.isVisible()][:1]:
            choice.click()
    if step.has_task:
        session.set_speed(FULL)
        panel.go.click()
        until(lambda: player.is_done(number) and not session.playing)
        asked(session)
        save(window, f"{path}-done")
    if step.rewind_to is not None:
        panel.go.click()
        until(lambda: session.frame.step == step.rewind_to)
        save(window, f"{path}-done")
    if step.cross:
        breed(window.lessons.benches, step.cross)
        save(window, f"{path}-done")
    if step.view and step.view.trait:
        halves = window.plots.traits.chooser.buttons
        for half in options.halves:
            halves[half].click()
            save(window, f"{path}-{half.lower()}")
    if panel.question and panel.question.check.isVisible():
        check(panel)
        save(window, f"{path}-checked")
    if step.repeat and options.repeats:
        panel.repeat.click()
        repeats = next(each for each in window.findChildren(Repeats) if each.isVisible())
        while repeats.running:  # they may take longer than `until` will wait
            wait(1)
        save(repeats, f"{path}-repeats")
        repeats.close()


def take_lesson(options):
    os.environ["QT_SCALE_FACTOR"] = str(options.scale)
    application()
    window = Window()
    window.session.error_reported.connect(print)
    window.showNormal()
    window.setGeometry(0, 0, *(round(each / options.scale) for each in SCREEN))
    is_named = "/" in options.lesson or options.lesson.endswith(".toml")
    document = open_document(
        options.lesson if is_named else f"islands/{options.lesson}", options.seed, {}
    )
    window.session.open(lambda: document)
    player = window.lessons.player
    until(lambda: player.handout and window.lessons.side.isVisible())
    if options.projector:
        window.projector.action.trigger()
    options.folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, len(player.steps) + 1)[: options.steps]:
        player.go_to(number)
        asked(window.session)
        take_step(window, options.folder / f"{Path(options.lesson).stem}-{number}", options)
    window.close_for_good()
    window.deleteLater()
    application().sendPostedEvents(None, QEvent.Type.DeferredDelete)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", help="such as drift, houses/NAME, or a file")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, help="stop after so many")
    parser.add_argument("--scale", type=float, default=1, help="of the screen, such as 1.25")
    parser.add_argument("--projector", action="store_true")
    parser.add_argument("--repeats", action="store_true", help="also press Try It 30 Times")
    parser.add_argument(
        "--halves", nargs="*", default=[], choices=("North", "South", "All"), help="press these too"
    )
    take_lesson(parser.parse_args())

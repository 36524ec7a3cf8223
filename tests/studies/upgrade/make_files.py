"""`make_files.py CHECKOUT` fills the present folder with what a user of that release might keep.

It is run by the release's own code, so it names that code's modules, and not today's.
"""

import re
import shutil
import sys
from pathlib import Path

import shiboken6

import sandbox

try:
    from sandbox.storage.scenario_draft import draft_from_origin, draft_from_state, write_scenario
    from sandbox.storage.sources import open_source
except ImportError:
    from sandbox.sources import open_source
    from sandbox.ui.workbench.drafting import as_it_began as draft_from_origin
    from sandbox.ui.workbench.drafting import as_it_stands as draft_from_state
    from sandbox.ui.workbench.drafting import write_scenario

from read_files import SEED, VARIED, stride, sweep

CHECKOUT = Path(sys.argv[1])
BUILT_IN = sorted(CHECKOUT.glob("resources/scenarios/*/*.toml"))
WORLDS = sorted({path.parent.name for path in BUILT_IN})
MANUAL = "".join(path.read_text(encoding="utf-8") for path in sorted(CHECKOUT.glob("docs/*.md")))


def make_scenarios():
    for path in BUILT_IN:
        shutil.copy(path, f"scenarios/{path.parent.name}-{path.name}")
    for number, text in enumerate(re.findall(r"```toml\n(world = .*?)```", MANUAL, re.S), 1):
        Path(f"scenarios/manual-{number}.toml").write_text(text, encoding="utf-8")


def played(source, seed=SEED):
    """A run with a tracked family, changed parameters, a rewind, and an edit that was undone."""
    # A maze that is solved would leave nothing for a sweep of its save to do.
    run = sandbox.start(source, seed, **{"stop_at_target": False} if source == "maze" else {})
    steps, genome = stride(run), str(run.population["genome"][0])
    run.advance(steps)
    run.release(genome, 2, track="guests")
    run.advance(2 * steps)
    run.seek(run.step * 2 // 3)
    name, values = VARIED[run.world]
    run.set(**{name: next(each for each in values if each != run.params[name])})
    run.advance(steps)
    run.release(genome, 1)
    run.undo()
    return run


def make_saves():
    for path in CHECKOUT.glob("saves/*.json"):
        shutil.copy(path, f"saves/example-{path.name}")
    for source in (*WORLDS, *sorted(Path("scenarios").iterdir())):
        played(source).save(f"saves/{Path(source).stem}.json")
    for world in WORLDS:  # as Save as Scenario does
        for name, draft in (("began", draft_from_origin), ("stands", draft_from_state)):
            start = draft(open_source(f"saves/{world}.json")).start
            write_scenario(start, f"scenarios/{world}-as-it-{name}.toml")


def make_sweeps():
    for world in WORLDS:
        for kind, source in (
            ("saves", f"{world}.json"),
            ("scenarios", f"{world}-as-it-began.toml"),
        ):
            sweep(f"{kind}/{source}", f"sweeps/{kind}/{source}", seeds=3)
        sweep(world, f"sweeps/worlds/{world}", seeds=3)


def make_homework():
    Path("classes/homework").mkdir()
    for pupil in range(3):
        played("scenarios/manual-1.toml", SEED + pupil).save(f"classes/homework/{pupil}.json")


def take_lessons():
    """Three pupils take each lesson in the window, and the last leaves before its end."""
    sys.path.append(str(CHECKOUT))
    from sandbox.ui.common.application import application
    from sandbox.ui.session.speed import FULL
    from sandbox.ui.shell import documents
    from sandbox.ui.shell.window import Window
    from tests.support.window import asked, until

    def take(lesson, pupil, path):
        window = Window()
        session, panel, player = window.session, window.lessons.panel, window.lessons.player
        window.show()
        window.documents.open(lesson, SEED + pupil)
        until(lambda: player.handout)
        player.set_pupil(f"Élève {pupil}")
        for number, step in enumerate(player.steps[: 2 if pupil == 2 else None], 1):
            player.go_to(number)
            if step.question:
                player.answer(step.choices[pupil % 2] if step.choices else f"Réponse, {number}")
            if step.waits or step.edits:
                panel.go.click()
                until(lambda at=number: session.set_speed(FULL) or at in player.work.done)
                asked(session)
        documents.choose_save = lambda *_: path
        window.documents.hand_in(player.work.pupil)
        until(lambda: session.path)
        window.close_for_good()
        shiboken6.delete(window)

    application()
    for lesson in sorted(Path("scenarios").resolve().iterdir()):
        if (
            "[[lesson.steps]]" in lesson.read_text(encoding="utf-8")
            and "-as-it-" not in lesson.name
        ):
            (folder := Path("classes", lesson.stem).resolve()).mkdir()
            for pupil in range(3):
                take(lesson, pupil, folder / f"{pupil}.json")


for each in ("scenarios", "saves", "classes"):
    Path(each).mkdir()
make_scenarios()
make_saves()
make_sweeps()
make_homework()
if "[lesson]" in MANUAL:
    take_lessons()

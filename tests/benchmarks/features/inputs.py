"""The saves that the features are timed on. Each is made once, and kept in the folder."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import sandbox
from sandbox.storage.sources import resolve
from tests.support.lessons import hand_in, played

SEED = 2901
AFTER_FORK = 300  # turns
FIRST, SECOND = "Original", "Cooler"


class Input(NamedTuple):
    turns: int
    params: dict[str, object]


WIDE = {"map": "continents", "width": 19_200, "height": 16_000, "founders": 14_000}
INPUTS = {
    "small": Input(5_000, {}),
    "crowd": Input(5_000, WIDE),
    "long": Input(100_000, {}),
}
BIOTS = {
    "small": Input(2_000, {}),
    "crowd": Input(600, {"width": 16_000, "height": 12_000}),
    "long": Input(40_000, {}),
}
LESSON, PUPILS = "islands/selection", {"small": 6, "crowd": 60}


def save_of(name: str, folder: Path) -> Path:
    """A run of Islands with two futures. It stands at the end of the cooler one."""
    path = folder / f"{name}.json"
    if not path.exists():
        turns, params = INPUTS[name]
        run = sandbox.start("islands", SEED, threads=1, **params)
        run.advance(turns)
        run.seek(turns - AFTER_FORK)
        run.set(warmth=-2)
        run.rename_future(run.future, SECOND)
        run.advance(AFTER_FORK)
        run.save(path)
    return path


def place_in(run: sandbox.Run) -> tuple[float, float]:
    living = run.population
    return float(living["x"][0]), float(living["y"][0])


def biots_of(name: str, folder: Path) -> Path:
    path = folder / f"{name}-biots.json"
    if not path.exists():
        turns, params = BIOTS[name]
        run = sandbox.start("biots", SEED, **params)
        run.advance(turns)
        run.save(path)
    return path


def class_of(name: str, folder: Path) -> Path:
    """A folder of hand-ins, in which each pupil has run the lesson on a seed of their own."""
    lesson = resolve(LESSON).briefing.handout.lesson
    work = {"answers": {}, "done": list(range(1, len(lesson.steps) + 1))}
    for number in lesson.questions:
        work["answers"][number] = next(iter(lesson.steps[number - 1].choices), "42")
    play = partial(played, steps=resolve(LESSON).briefing.stop_at)
    for number in range(PUPILS[name]):
        if not (path := folder / f"{name}-class" / f"{number}.json").exists():
            pupil, seed = f"Pupil {number}", SEED + number
            hand_in(LESSON, path, pupil, seed, first=play, control=play, id=pupil, **work)
    return folder / f"{name}-class"

"""The manual's lesson, and hand-ins of it."""

import os
import re
from pathlib import Path

import msgspec

from sandbox.kit.params import changed
from sandbox.lessons.runs import begin_run
from sandbox.lessons.variants import variant_origin
from sandbox.lessons.work import Seen, Work
from sandbox.records.columns import columns_of
from sandbox.storage import savefile
from sandbox.storage.document import Document
from sandbox.storage.sources import configured, launch, open_source

_MANUAL = (Path(__file__).parents[2] / "docs" / "teaching" / "writing-a-lesson.md").read_text(
    encoding="utf-8"
)
LESSON = re.findall(r"```toml\n(.*?)```", _MANUAL, re.DOTALL)[-1]


def lesson_file(folder, text=LESSON):
    (path := folder / "lesson.toml").write_text(text, encoding="utf-8")
    return path


def played(timeline, steps=60):
    list(timeline.play(steps))
    return timeline


def hand_in(
    source,
    path,
    pupil,
    seed,
    *,
    first=played,
    control=played,
    answer="Better towns",
    minute=0,
    released=False,
    **work,
):
    """Save a pupil's two runs, as `first` and `control` play them. Return the first's metrics.

    With `released`, the first is kept as in format 2, as a summary in place of a future.
    """
    timeline = first(open_source(source, seed))
    metrics, earlier = timeline.simulation.values(), []
    if handout := timeline.origin.briefing.handout:
        variant = variant_origin(timeline.origin, handout.lesson.variants[0].name)
        if released:
            earlier, timeline = [_as_released(timeline)], launch(variant, seed)
        else:
            begin_run(timeline, configured(variant, seed, {}))
        timeline = control(timeline)
    answers = {"1": "worse", "4": answer}
    work = {"pupil": pupil, "answers": answers, "done": [2, 3], "earlier": earlier} | work
    work = msgspec.convert(msgspec.to_builtins(work), Work, str_keys=True)
    path.parent.mkdir(exist_ok=True)
    savefile.save(Document(timeline, lesson_work=work), path)
    os.utime(path, (1e9 + 60 * minute,) * 2)
    return metrics


def _as_released(timeline):
    return {
        "variant": None,
        "seed": timeline.simulation.seed,
        "start": timeline.origin.params,
        "changes": changed(timeline.simulation.params),
        "edits": len(timeline.journal),
        "ended": timeline.simulation.ending is not None,
        "columns": columns_of(timeline.history, 300),
    }


# Steps 1 to 4 are a prediction, a run, a number from that run, and a choice with a fixed key.
MARKED = """
world = "houses"
title = "Marked <i>towns"
stop_at = 20

[lesson]
name = "With selection"
variants = [{ name = "No selection", params = { selection = false } }]

[[lesson.steps]]
title = "Predict"
question = "The mean will…"
choices = ["rise", "fall"]
prediction = true
answer = { metric = "mean", since = 0, cases = [
    { choice = "rise", above = 0 },
    { choice = "fall" },
] }
feedback = "Better plans have more offspring."

[[lesson.steps]]
title = "Run"
view = { speed = 3000 }
run = true

[[lesson.steps]]
title = "Measure"
question = "What is the mean now?"
answer = { metric = "mean", within = 0.01 }
marks = 2

[[lesson.steps]]
title = "Choose"
question = "What picks the parents?"
choices = ["fitness", "chance"]
answer = "fitness"
feedback = "Chance only breaks ties."

[[lesson.steps]]
title = "Explain"
restart = "No selection"
run = true
question = "Why?"
answer = "Fitter plans breed more."
marks = 3
"""


def marked_hand_in(source, path, pupil, seed, *, error=0, steps=20, minute=0, **changes):
    """Save a pupil's work on MARKED, with a number that is `error` away from the run's own.

    `changes` replace fields of the work, except that `answers` are added. Return the run's mean.
    """
    timeline = played(open_source(source, seed), steps)
    mean, seen = timeline.simulation.values()["mean"], Seen(timeline.future.number, steps)
    lesson = timeline.origin.briefing.handout.lesson
    variant = variant_origin(timeline.origin, lesson.variants[0].name)
    begin_run(timeline, configured(variant, seed, {}))
    played(timeline, 20)
    answers = {1: "fall", 3: f"{mean + error:.3f}", 4: "fitness", 5: f"{pupil} says why."}
    changes = {"id": pupil, "done": frozenset({2, 5}), "seen": {3: seen}} | changes
    changes["answers"] = answers | changes.get("answers", {})
    path.parent.mkdir(exist_ok=True)
    savefile.save(Document(timeline, lesson_work=Work(pupil, **changes)), path)
    os.utime(path, (1e9 + 60 * minute,) * 2)
    return mean

"""Find what keeps a draft from being a lesson, and say it in the editor's words."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import msgspec

from ...engine.timed_edits import Table
from ...errors import SandboxError
from ...lessons.variants import variant_origin
from ..sources import launch
from .draft import Draft
from .steps import KIND, TASK_KEYS, has_task, written_step

Part = Literal["world", "variant", "step"]

# The scenario's reader speaks of keys. These are the messages that the editor's fields can cause.
_REWORDED = {
    r"unknown metric '(.*?)'.*": r"there is no measure or tracked group called “\1”",
    r"unknown variant '(.*?)'.*": r"the variant “\1” has been removed; choose another",
    r"(run|repeat) needs .*stop_at": "say where runs end, on the World page",
    r"since must be earlier than at": "the change must be measured from an earlier time",
    r"no number is above (\S+) and below (\S+)": r"no number is from \1 up to \2",
    r"a prediction needs .*": "a prediction needs a run after it, so add one",
    r"plots: ": "one of its charts cannot be drawn, because ",
}


class Mistake(NamedTuple):
    part: Part
    place: int  # of the step or the variant, counted from 0
    text: str

    def __str__(self) -> str:
        where = "" if self.part == "world" else f"{self.part.capitalize()} {self.place + 1}: "
        return f"{where}{self.text[:1].upper()}{self.text[1:].removesuffix('.')}."


def mistakes_of(draft: Draft) -> list[Mistake]:
    """List what each step lacks. If none lacks anything, give the reader's first objection."""
    found = [
        Mistake("step", at, text)
        for at, step in enumerate(draft.steps)
        if (text := next(_lacks(draft, step), ""))
    ]
    if draft.steps and not draft.scenario.get("title", "").strip():
        found.append(Mistake("world", 0, "give the lesson a title, on the World page"))
    found += [
        Mistake("variant", at, "the control is the same as your world; say what differs")
        for at, variant in enumerate(draft.variants)
        if draft.steps and variant["name"] == draft.control and not draft.differs(variant)
    ]
    if not found:
        try:
            draft.origin()
        except SandboxError as error:
            found.append(_reworded(str(error)))
    return found


def check_stored(draft: Draft) -> None:
    """Refuse a draft from a save whose tables are not as the editor leaves them."""
    try:
        draft.world_origin()
        draft.tracked_metrics()
        mistakes_of(draft)
        [written_step(step) for step in draft.steps]
    except (LookupError, TypeError, ValueError, AttributeError, msgspec.MsgspecError):
        raise SandboxError("this draft of a lesson is damaged") from None


def refused_start(draft: Draft) -> Mistake | None:
    """Start the world of each variant, which takes a moment, and return the first refusal."""
    origin = draft.origin()
    for at, name in enumerate(draft.variant_names if draft.steps else [""]):
        try:
            launch(variant_origin(origin, name) if at else origin, draft.seed)
        except SandboxError as error:
            return Mistake("variant" if at else "world", max(at - 1, 0), str(error))
    return None


def _lacks(draft: Draft, step: Table) -> Iterator[str]:
    if not step.get("title", "").strip():
        yield "give it a title"
    if step.get(KIND):
        yield from _question_lacks(step)
    if any(key in step for key in TASK_KEYS) and not has_task(step):
        yield "say what its button does"
    if "run_to" in step and not step["run_to"]:
        yield f"say to which {draft.world.step_name} it plays"
    if step.get("rewind_to", 0) is None:
        yield f"say to which {draft.world.step_name} it rewinds"
    if step.get("wait_for", {}).get("metric") == "":
        yield "choose the measure that it waits for"
    if "repeat" in step and not all(_listed(step["repeat"].get("metric", ""))):
        yield "choose the measure to draw for the many runs"


def _question_lacks(step: Table) -> Iterator[str]:
    if not step.get("question", "").strip():
        yield "type its question"
    if step[KIND] == "choice":
        choices = [each.strip() for each in step.get("choices", ())]
        if len(choices) < 2:
            yield "give at least two choices"
        if not all(choices):
            yield f"choice {choices.index('') + 1} is empty; type it, or remove it"
        if len(set(choices)) < len(choices):
            yield "two of its choices are the same"
    key = step.get("answer")
    if isinstance(key, dict):
        if "value" in key and key["value"] is None:
            yield "type the right number"
        if "" in (key.get("metric"), *key.get("largest", ()), *key.get("smallest", ())):
            yield "choose the measure that gives the right answer"
        if key.get("cases") == []:
            yield "say for which numbers each choice is right"
    elif step[KIND] == "number" and not step.get("unit"):
        yield "give the number's unit, or say where the right answer comes from"


def _listed(metrics: str | list[str]) -> list[str]:
    return [metrics] if isinstance(metrics, str) else metrics


def _reworded(message: str) -> Mistake:
    part: Part = "world"
    place = 0
    if found := re.match(r"lesson (step|variant) (\d+): ", message):
        part, place = "step" if found[1] == "step" else "variant", int(found[2]) - 1
        message = message[found.end() :]
    elif found := re.search(r"lesson\.(step|variant)s\[(\d+)]", message):
        part, place = "step" if found[1] == "step" else "variant", int(found[2])
    for theirs, ours in _REWORDED.items():
        message = re.sub(theirs, ours, message)
    return Mistake(part, place, message.removeprefix("lesson: "))

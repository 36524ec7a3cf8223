"""A lesson's step as a draft holds it.

It is the step's table, but for two things. An answer refers to a choice by its place, so that the
choice can be reworded. And a key that begins with "_" is the editor's own, and is never written.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, Literal

from ...engine.lesson import LessonStep
from ...engine.timed_edits import Table

Kind = Literal["", "choice", "number", "written", "tree"]

RIGHT = "_right"  # the places of the right choices
KIND = "_kind"  # of its question
ASIDE = "_aside"  # what was typed into parts that are now switched off, by the name of the part
TASK_KEYS = ("button", "restart", "edits", "run", "run_to", "wait_for", "rewind_to")
ANSWER_KEYS = ("choices", "answer", "unit", "tree", RIGHT)
QUESTION_KEYS = ("question", "feedback", "marks", "prediction")


def opened_step(table: Table) -> Table:
    step = deepcopy(table)
    choices, answer = step.get("choices", []), step.get("answer")
    is_number = isinstance(answer, int | float | dict) or step.get("unit")
    kind = "choice" if choices else "number" if is_number else "written"
    kind = "tree" if step.get("tree") else kind
    step[KIND] = kind if step.get("question") else ""
    if isinstance(answer, dict):
        for case in answer.get("cases", ()):
            case["choice"] = choices.index(case["choice"])
    elif isinstance(answer, int | float):
        step["answer"] = {"value": answer}
    elif choices and answer:
        right = step.pop("answer")
        step[RIGHT] = [
            choices.index(each) for each in ([right] if isinstance(right, str) else right)
        ]
    return step


def written_step(step: Table) -> Table:
    table = {key: deepcopy(value) for key, value in step.items() if not key.startswith("_")}
    choices, answer = table.get("choices", []), table.get("answer")
    if isinstance(answer, dict):
        for case in answer.get("cases", ()):
            case["choice"] = choices[case["choice"]]
        if answer.keys() == {"value"}:
            table["answer"] = answer["value"]
    elif right := [choices[at] for at in step.get(RIGHT, ())]:
        table["answer"] = right if len(right) > 1 else right[0]
    return table


def usual_marks(step: Table) -> int:
    """What a step's question is worth unless its marks are stated, even while it is half typed."""
    answer = "some" if step.get("answer") or step.get(RIGHT) else None
    choices, is_prediction = ("",) * (step.get(KIND) == "choice"), bool(step.get("prediction"))
    return LessonStep(
        "", question="?", choices=choices, answer=answer, prediction=is_prediction
    ).worth


def put_aside(step: Table, part: str, keys: Sequence[str]) -> None:
    """Switch a part of a step off, and remember what it held."""
    step.setdefault(ASIDE, {})[part] = {key: step.pop(key) for key in keys if key in step}


def bring_back(step: Table, part: str, otherwise: Table) -> None:
    """Switch a part of a step on, as it last was."""
    step.update(step.get(ASIDE, {}).pop(part, None) or deepcopy(otherwise))


def set_kind(step: Table, kind: Kind) -> None:
    """Change the kind of a step's question. Changing it back loses nothing."""
    if old := step.get(KIND):
        _forget_other_keys(step)
        put_aside(step, old, ANSWER_KEYS)
        put_aside(step, "question", QUESTION_KEYS)
    if kind:
        blank: dict[str, Table] = {
            "choice": {"choices": ["", ""]},
            "number": {"answer": {"metric": ""}},
        }
        bring_back(step, kind, blank.get(kind, {}))
        bring_back(step, "question", {})
    step[KIND] = kind


def add_choice(step: Table) -> None:
    _forget_other_keys(step)
    step["choices"].append("")
    for ranked in _ranked_lists(step):
        ranked.append("")


def remove_choice(step: Table, place: int) -> None:
    def moved(at: int) -> int:
        return at - (at > place)

    _forget_other_keys(step)
    del step["choices"][place]
    for ranked in _ranked_lists(step):
        del ranked[place]
    step[RIGHT] = [moved(at) for at in step.get(RIGHT, ()) if at != place]
    if isinstance(key := step.get("answer"), dict) and "cases" in key:
        kept = (case for case in key["cases"] if case["choice"] != place)
        key["cases"] = [case | {"choice": moved(case["choice"])} for case in kept]


def has_task(step: Table) -> bool:
    return "rewind_to" in step or any(step.get(key) for key in TASK_KEYS if key != "button")


def _forget_other_keys(step: Table) -> None:
    """Drop the answer keys that were put aside, which will not fit the question any more."""
    parts = step.get(ASIDE, {}).items()
    step[ASIDE] = {part: held for part, held in parts if not part.startswith("key ")}


def _ranked_lists(step: Table) -> list[list[Any]]:
    key = step.get("answer")
    return [key[way] for way in ("largest", "smallest") if isinstance(key, dict) and way in key]

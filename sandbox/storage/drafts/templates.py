"""The kinds of step that the editor offers to add. Any step can be made into any other."""

from ...engine.timed_edits import Table
from .draft import Draft
from .steps import Kind, set_kind

RUN_VARIANT, MANY_RUNS = "A Run of the Control, or Another Variant", "Try It 30 Times"
TEMPLATES: dict[str, tuple[Table, Kind]] = {
    "A Prediction": ({"title": "Predict", "prediction": True}, "choice"),
    "A Run": ({"title": "Run", "run": True}, ""),
    RUN_VARIANT: ({"title": "Change one thing", "run": True}, ""),
    "A Question with Choices": ({"title": "Look"}, "choice"),
    "A Question with a Number": ({"title": "Measure"}, "number"),
    "A Written Question": ({"title": "Explain"}, "written"),
    MANY_RUNS: ({"title": "Is it luck?"}, ""),
    "Text Only": ({"title": "Read"}, ""),
}


def new_step(draft: Draft, template: str) -> Table:
    """Make a step, and give the draft whatever that step needs."""
    fields, kind = TEMPLATES[template]
    step = dict(fields)
    set_kind(step, kind)
    if "run" in step:
        draft.give_an_end()
    if template == MANY_RUNS:
        step["repeat"] = new_repeat(draft)
    if template == RUN_VARIANT:
        if not draft.variants:
            draft.add_variant()
        started = {each.get("restart") for each in draft.steps}
        waiting = [name for name in draft.variant_names[1:] if name not in started]
        step["restart"] = [*waiting, draft.variant_names[1]][0]
    return step


def new_repeat(draft: Draft) -> Table:
    draft.give_an_end()
    return {"metric": "", "beside": draft.variant_names[1:2]}

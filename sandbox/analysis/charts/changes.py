"""The changes to a lesson's world that its charts mark and name."""

from itertools import groupby
from typing import NamedTuple

from ...engine.origin import AnyOrigin
from ...engine.timeline import Timeline
from ...lessons.review import attributed_edits


class Change(NamedTuple):
    step: int
    title: str


def timed_changes(origin: AnyOrigin, last: int) -> tuple[Change, ...]:
    """The timed edits that have a name, after the start and up to step `last`.

    Those of one step share a label, or one would seem to cause what the other did.
    """
    named = (each for each in origin.schedule if each.name and 0 < each.step <= last)
    return tuple(
        Change(step, " · ".join(each.title for each in together))
        for step, together in groupby(named, key=lambda each: each.step)
    )


def changes_of(timeline: Timeline) -> tuple[Change, ...]:
    """The changes in a lesson's run, as far as it has ever gone. Other runs have none.

    What a step's button changed has the title of that step.
    """
    if (handout := timeline.origin.briefing.handout) is None:
        return ()
    pressed = (
        Change(edit_group.step, handout.lesson.steps[number - 1].title)
        for edit_group, number in attributed_edits(timeline)
        if number and edit_group.step
    )
    return tuple(sorted([*timed_changes(timeline.origin, timeline.end.step), *pressed]))

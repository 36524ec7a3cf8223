"""The timed edits of a draft, and which of them each variant leaves out."""

from collections.abc import Iterable, Sequence
from itertools import count, groupby

import msgspec

from ...engine.timed_edits import Table, name_apart, step_of, timed_edit
from ...errors import SandboxError
from ...kit.world import AnyWorld
from ...lessons.variants import edit_names

LISTED_APART = ("set", "ramp", "release", "track")


class Change(msgspec.Struct):
    """Edits that are listed, moved and left out as one, such as the dabs of one brush stroke."""

    edits: list[Table]
    left_out_of: list[str] = []  # the names of variants

    @property
    def step(self) -> int:
        return step_of(self.edits[0])

    def move_to(self, step: int) -> None:
        for edit in self.edits:
            edit["step"] = step


def changes_of(world: AnyWorld, edits: Iterable[Table], variants: Sequence[Table]) -> list[Change]:
    """Group a scenario's edits into changes, and note the variants that leave each one out."""

    def likeness(edit: Table) -> tuple[list[str], object]:
        names = _names(world, edit) if variants else set()
        left_out = [each["name"] for each in variants if names & set(each.get("without", ()))]
        kind = id(edit) if edit["edit"] in LISTED_APART else edit["edit"]
        return left_out, (edit.get("step"), edit.get("name"), kind)

    return [Change(list(alike), left_out) for (left_out, _), alike in groupby(edits, likeness)]


def names_left_out(
    world: AnyWorld, changes: Sequence[Change], variants: Sequence[Table]
) -> list[list[object]]:
    """Return the `without` of each variant. A change that no word singles out is given a name."""
    for variant in variants:
        for change in changes:
            if variant["name"] in change.left_out_of and not _words(
                world, changes, variant, change
            ):
                _name(world, change, changes)
    return [_without(world, changes, variant) for variant in variants]


def _without(world: AnyWorld, changes: Sequence[Change], variant: Table) -> list[object]:
    stated, words = variant.get("without", ()), dict[object, None]()
    for change in changes:
        if variant["name"] in change.left_out_of:
            fitting = _words(world, changes, variant, change)
            words |= dict.fromkeys([each for each in fitting if each in stated] or fitting[:1])
    return [*(each for each in stated if each in words), *(w for w in words if w not in stated)]


def _words(
    world: AnyWorld, changes: Sequence[Change], variant: Table, change: Change
) -> list[object]:
    """The words that name all of a change and nothing that the variant keeps, the best first."""
    words = set.intersection(*(_names(world, edit) for edit in change.edits))
    for other in changes:
        if variant["name"] not in other.left_out_of:
            words = words.difference(*(_names(world, edit) for edit in other.edits))
    kind = change.edits[0]["edit"]
    return sorted(words, key=lambda word: (isinstance(word, int), word == kind, str(word)))


def _name(world: AnyWorld, change: Change, changes: Sequence[Change]) -> None:
    taken = {name for each in changes for edit in each.edits for name in _names(world, edit)}
    name = next(each for number in count(1) if (each := f"change {number}") not in taken)
    if any("name" in name_apart(world, edit)[0] for edit in change.edits):
        raise SandboxError("a variant cannot leave out only one of two such changes at one time")
    for edit in change.edits:
        edit["name"] = name


def _names(world: AnyWorld, edit: Table) -> set[object]:
    return edit_names(timed_edit(world, edit))

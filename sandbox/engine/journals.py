"""The journals of all a run's futures, kept as one tree, so that they share their beginnings."""

import hashlib
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, NamedTuple, Self

import msgspec

from ..records.tracking import only_measures
from .origin import EditGroup

Journal = list[EditGroup[Any]]


class Entry(NamedTuple):
    """One edit group of the tree, or the start of a journal, which has none."""

    previous: int
    edit_group: EditGroup[Any] | None
    length: int  # of the journal that ends here
    # Journals have the same course if they change the world alike, whatever groups they track.
    course: int


class Journals:
    """A journal is known by the number of its last entry. Equal journals have equal numbers."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._numbers: dict[tuple[int, bytes], int] = {}
        self._courses: dict[tuple[int, bytes], int] = {}

    def __getitem__(self, last: int) -> Entry:
        return self._entries[last]

    def copy(self) -> Self:
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items()})
        return twin

    def start(self) -> int:
        """Begin an empty journal that shares nothing with the others."""
        number = len(self._entries)
        self._entries.append(Entry(number, None, 0, number))
        return number

    def extended(self, last: int, edit_groups: Iterable[EditGroup[Any]]) -> int:
        """Return the journal that has these edit groups after those of `last`."""
        for edit_group in edit_groups:
            text = hashlib.sha256(msgspec.json.encode(edit_group, order="sorted")).digest()
            before, new = self[last], len(self._entries)
            if (number := self._numbers.setdefault((last, text), new)) == new:
                course = before.course
                if not only_measures(edit_group.edits):
                    course = self._courses.setdefault((course, text), new)
                self._entries.append(Entry(last, edit_group, before.length + 1, course))
            last = number
        return last

    def backwards(self, last: int) -> Iterator[int]:
        """Yield a journal, and then each shorter one that it begins with, down to the empty one."""
        while self[last].edit_group:
            yield last
            last = self[last].previous
        yield last

    def read(self, last: int, since: int = 0) -> Journal:
        """List a journal's edit groups, without the first `since` of them."""
        edit_groups = []
        while (entry := self[last]).edit_group and entry.length > since:
            edit_groups.append(entry.edit_group)
            last = entry.previous
        return edit_groups[::-1]

    def shortened(self, last: int, length: int) -> int:
        return next(each for each in self.backwards(last) if self[each].length <= length)

    def shared(self, one: int, other: int) -> int | None:
        """Count the edit groups with which both journals begin, or None if their starts differ."""
        while one != other:
            one, other = max(one, other), min(one, other)
            if not self[one].edit_group:
                return None
            one = self[one].previous
        return self[one].length

    def changes(self, last: int) -> Iterator[Entry]:
        """Yield the entries that change the world, the latest first, and then the start."""
        for entry in map(self.__getitem__, self.backwards(last)):
            if not entry.edit_group or entry.course != self[entry.previous].course:
                yield entry

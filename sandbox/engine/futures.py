"""All the futures of a run: those that are listed, those that are undone, and those removed."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple, Self
from weakref import WeakSet

from ..errors import SandboxError, quoted, unknown
from ..util.text import tidy
from .cursor import Cursor
from .future import Future
from .future_names import checked_name, unique
from .future_tree import FutureRow, tree_rows
from .journals import Journal, Journals
from .origin import Moment

MOST_REMOVED = 20
MOST_LISTED = 20  # names in a message


class Undone(NamedTuple):
    """What one Undo set aside, and Redo brings back."""

    future: Future
    moment: Moment  # where the run stood in it
    name: str = ""  # for the edit that was undone
    stand_in: int | None = None  # the number of the future that the Undo listed, if it listed one
    # The Undo restored a deleted future. Redo deletes it again, and goes to `moment` of `stand_in`.
    deletes: bool = False


@dataclass
class Deletion:
    """A future that was deleted. Undo restores it once all later edits are undone."""

    future: Future
    moment: Moment | None = None  # where the run stood in it, if it did
    later_edits: int = 0

    def __str__(self) -> str:
        return f"Delete the future “{self.future.name}”"


class Futures:
    """Going through it gives the listed futures, the oldest first. No two have the same name."""

    def __init__(self) -> None:
        self.journals = Journals()
        self.listed: dict[int, Future] = {}  # by number
        self.undone: list[Undone] = []
        self.deletions: list[Deletion] = []
        self.removed: list[Future] = []  # deleted, or undone and then left behind; the latest last
        self.next_number = 0
        self.awake: list[Future] = []  # all that may have a recording
        self.cursors: WeakSet[Cursor] = WeakSet()  # no future falls asleep under one of these

    def __iter__(self) -> Iterator[Future]:
        return (self.listed[number] for number in sorted(self.listed))

    def __len__(self) -> int:
        return len(self.listed)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"cursors": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, cursors=WeakSet())

    @property
    def kept(self) -> list[Future]:
        """The futures that are listed, and then those that only Redo can bring back."""
        return list(dict.fromkeys([*self, *(each.future for each in self.undone)]))

    @property
    def has_edits(self) -> bool:
        """Whether there is anything here that the origin alone would not give."""
        return bool(
            len(self) > 1 or self.undone or self.removed or next(iter(self)).end.edit_groups
        )

    def is_listed(self, future: Future) -> bool:
        return self.listed.get(future.number) is future

    def rows(self) -> list[FutureRow]:
        return tree_rows(self.journals, self)

    def named(self, name: str, among: list[Future] | None = None) -> Future:
        known = {each.name: each for each in (self if among is None else among)}
        if not isinstance(name, str) or tidy(name) not in known:
            listed = ", ".join(map(repr, list(known)[:MOST_LISTED])) or "none"
            more = ", …" * (len(known) > MOST_LISTED)
            raise SandboxError(f"{unknown('future', str(name), known)} (there are: {listed}{more})")
        return known[tidy(name)]

    def copy(self, present: Future) -> tuple[Self, Future]:
        """Return a copy that another thread can read, and the twin of `present` in it."""
        self.keep_places()
        twins = {each: each.copy() for each in {*self.kept, *self.removed, present}}
        twin = copy(self)
        twin.journals, twin.deletions = self.journals.copy(), []
        twin.listed = {number: twins[each] for number, each in self.listed.items()}
        twin.undone = [each._replace(future=twins[each.future]) for each in self.undone]
        twin.removed = [twins[each] for each in self.removed]
        twin.awake = [each for each in twins.values() if each.recording]
        return twin, twins[present]

    def keep_places(self) -> None:
        for cursor in self.cursors:
            cursor.keep_place()

    # Making futures from others

    def branch(self, future: Future, moment: Moment, later: Journal | None = None) -> Future:
        """Copy a future up to `moment`. The copy ends there, unless it is given `later` edits."""
        journals, made = self.journals, moment.edit_groups
        last = journals.extended(journals.shortened(future.last, made), later or ())
        journal = [*future.recording.journal[:made], *(later or ())] if future.recording else []
        branch = future.branch(moment, last, journal)
        if later is not None:
            added = journals[last].length - future.end.edit_groups
            branch.end = future.end._replace(edit_groups=journals[last].length)
            if (fork := future.fork) and moment <= fork:
                branch.fork = fork._replace(edit_groups=fork.edit_groups + added)
        self.awake.append(branch)
        return branch

    def adopt(self, future: Future) -> Future:
        """Return a future of another run as one that shares nothing with these."""
        last = self.journals.extended(self.journals.start(), future.awake.journal)
        self.awake.append(adopted := replace(future, last=last))
        return adopted

    # The list

    def add(self, future: Future, name: str) -> None:
        """List a new future last."""
        future.name, future.number = name, self.next_number
        self.next_number += 1
        self.put(future)

    def put(self, future: Future) -> None:
        """List a future under its number, in place of any that has that number."""
        taken = {each.name for number, each in self.listed.items() if number != future.number}
        future.name = unique(future.name, taken)
        self.listed[future.number] = future

    def rename(self, future: Future, name: str) -> None:
        name = checked_name(name)
        if any(each.name == name and each is not future for each in self):
            raise SandboxError(f"another future has the name {quoted(name)}")
        for version in [
            it for it in self.kept if (it.number, it.name) == (future.number, future.name)
        ]:
            version.name = name

    def remove(self, future: Future) -> None:
        """Keep a future where it can be restored. Of the older half, the shortest gives way."""
        if self.is_listed(future):
            del self.listed[future.number]
        taken = {each.name for each in self.removed}
        for namesake in (each for each in self.removed if each.name == future.name):
            namesake.name = unique(namesake.name, taken)
        self.removed.append(future)
        if len(self.removed) > MOST_REMOVED:
            older = self.removed[: MOST_REMOVED // 2]
            self.removed.remove(min(older, key=attrgetter("stays_awake", "own_steps")))

    def restore(self, future: Future) -> None:
        self.removed = [each for each in self.removed if each is not future]
        self.deletions = [each for each in self.deletions if each.future is not future]
        if any(each.number == future.number for each in self.kept):
            self.add(future, future.name)
        else:
            self.put(future)

    def end_redo(self) -> None:
        """Give up Redo. What it would have brought back joins the removed futures."""
        left: dict[int, Future] = {}
        for future, _, name, _, deletes in self.undone:
            if not (deletes or self.is_listed(future)):
                longest = left.setdefault(future.number, future)  # it holds those undone after it
                longest.name = name if future.number in self.listed else longest.name
        self.undone = []
        for future in left.values():
            self.remove(future)

    def count_edit(self, change: int) -> None:
        """Note that an edit was made or redone (1), or undone (−1), since the last deletion."""
        for deletion in self.deletions[-1:]:
            deletion.later_edits += change

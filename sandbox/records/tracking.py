"""To track a group is to record its size. These records keep its members as the run goes on."""

import math
import re
from copy import copy
from typing import Annotated, Self

import msgspec
import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from ..errors import SandboxError, quoted
from ..kit.edits import Count, Edges, Edit, Id, Place, Track, Untrack
from ..kit.report import NOBODY, Report
from ..kit.world import AnyWorld
from ..util.text import is_name, tidy
from .groups import Bearers

MAX_NAME = 60
GROUP_ENDED = "tracked group died out"
FIRST_PARENT_LINE = "first-parent line"  # what versions before 0.3 counted in place of a family
# Ancestry is in whole parts of this, so that its sum does not depend on how a run is divided.
WHOLE = 2**40

Counts = NDArray[np.int64]


class _Fields(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The individuals that are counted under one name.

    They are those who have `rule` and are in `place` and `box`, as far as these are given. With
    none of them, the group is a family: its founders, and all who descend from one through either
    parent.
    """

    members: set[Id]
    rule: str | None = None
    departed: list[tuple[Id, Count]] = []  # with the step, while an egg of theirs may yet hatch
    design: str | None = None  # the genome that was released
    deaths: dict[str, Count] = {}  # of a family's members, by cause
    ended: Count | None = None  # the step at which a family was known to be gone
    place: Place | None = None  # a point of the region that they are in
    box: Edges | None = None

    @property
    def is_family(self) -> bool:
        return self.rule is None and not self.is_place

    @property
    def is_place(self) -> bool:
        return self.place is not None or self.box is not None


class SavedGroup(_Fields):
    """A tracked group as a save holds it, with pairs in place of dicts."""

    ancestry: list[tuple[Id, Annotated[int, msgspec.Meta(ge=0, le=WHOLE)]]] = []
    generations: list[tuple[Id, Count]] = []
    order: Count = 0  # among the run's groups, since a save lists them by name


class TrackedGroup(_Fields):
    """A group that follows the births and deaths of a run."""

    # How much of each member's ancestry is the founders'. One who is not here has the WHOLE.
    ancestry: dict[int, int] = {}
    generations: dict[int, int] = {}  # since the release of the design, if there are any

    def saved(self, order: int = 0) -> SavedGroup:
        pairs = (sorted(each.items()) for each in (self.ancestry, self.generations))
        group = SavedGroup(*map(copy, astuple(self)[:-2]), *pairs)
        group.order = order
        return group

    @classmethod
    def restore(cls, saved: SavedGroup, living: set[int]) -> Self:
        """Rebuild a saved group. It leaves out members who are not alive, as in an edited save."""
        group = cls(*map(copy, astuple(saved)[:-3]))
        group.members &= living
        known = group.members | {id for id, _ in group.departed}
        group.ancestry = {id: share for id, share in saved.ancestry if id in known}
        group.generations = {id: count for id, count in saved.generations if id in known}
        return group

    @property
    def total_ancestry(self) -> int:
        """The founders' ancestry in all the living, in parts of WHOLE."""
        gone = {id for id, _ in self.departed}
        mixed = [share for id, share in self.ancestry.items() if id not in gone]
        return WHOLE * (len(self.members) - len(mixed)) + sum(mixed)

    @property
    def latest_generation(self) -> int:
        return max((self.generations.get(id, 0) for id in self.members), default=0)

    def follow_rule(self, report: Report, steps: Counts, world: AnyWorld) -> Counts:
        """Apply a report's births and deaths to a rule's bearers, and count them at each step."""
        assert self.rule is not None
        before = len(self.members)
        joined = report.births[Bearers(self.rule).among(report.genomes, world)]
        self.members.update(joined["id"].tolist())
        left = self._leave(report)
        return running_count(before, joined["step"], left["step"], steps)

    def follow_family(
        self,
        report: Report,
        steps: Counts,
        gestation: int,
        causes: tuple[str, ...],
        first_parent_only: bool = False,
    ) -> tuple[Counts, Counts]:
        """Apply a report's births and deaths to a family.

        Returns its size and its `total_ancestry` at each of `steps`. `causes` names the causes of
        death, with "" for one that is not to be counted.
        """
        if not (self.members or self.departed):
            return np.zeros(len(steps), np.int64), np.zeros(len(steps), np.int64)
        size, total = len(self.members), self.total_ancestry
        joined = self._join(report.births, first_parent_only)
        left = self._leave(report)
        gained, lost = (self._shares(each["id"]) for each in (joined, left))
        for id, step, cause in left.tolist():
            if causes[cause]:
                self.deaths[causes[cause]] = self.deaths.get(causes[cause], 0) + 1
            self.departed.append((id, step))
        self._forget_departed(steps, gestation)
        return (
            running_count(size, joined["step"], left["step"], steps),
            total + _sums(joined["step"], gained, steps) - _sums(left["step"], lost, steps),
        )

    def _join(self, births: NDArray[np.void], first_parent_only: bool) -> NDArray[np.void]:
        """Add the young of the members, each with the mean of its parents' ancestry."""
        members, departed, rows = self.members, dict(self.departed), []
        for row, (id, parent, mate) in enumerate(births[["id", "parent", "mate"]].tolist()):
            parents = (parent,) if mate == NOBODY or first_parent_only else (parent, mate)
            if not (ours := [each for each in parents if each in members or each in departed]):
                continue
            members.add(id)
            rows.append(row)
            share = sum(self.ancestry.get(each, WHOLE) for each in ours) // len(parents)
            if share < WHOLE:
                self.ancestry[id] = share
            if self.design and not first_parent_only:
                self.generations[id] = 1 + max(self.generations.get(each, 0) for each in ours)
        return births[rows]

    def _leave(self, report: Report) -> NDArray[np.void]:
        left = report.deaths[[id in self.members for id in report.deaths["id"].tolist()] or []]
        self.members.difference_update(left["id"].tolist())
        return left

    def _shares(self, ids: Counts) -> Counts:
        return np.array([self.ancestry.get(id, WHOLE) for id in ids.tolist()], np.int64)

    def _forget_departed(self, steps: Counts, gestation: int) -> None:
        """Keep only the dead whose eggs may still hatch, and note when the family has ended."""
        if not self.members:
            last = max(step for _, step in self.departed)
            if not gestation:
                self.ended = last
            elif len(steps) and steps[-1] > last + gestation:
                self.ended = last + gestation + 1
        oldest = math.inf if not gestation else steps[-1] - gestation if len(steps) else 0
        for id, step in self.departed:
            if step < oldest:
                self.ancestry.pop(id, None)
                self.generations.pop(id, None)
        self.departed = sorted((id, step) for id, step in self.departed if step >= oldest)


def running_count(before: int, joined: Counts, left: Counts, steps: Counts) -> Counts:
    """Count a group at each of `steps`, from the steps at which its members joined and left."""
    gained, lost = (np.searchsorted(np.sort(each), steps, "right") for each in (joined, left))
    return before + gained - lost


def _sums(when: Counts, amounts: Counts, steps: Counts) -> Counts:
    """Add up the amounts that have come by each of `steps`."""
    order = np.argsort(when)
    return np.append(0, amounts[order].cumsum())[np.searchsorted(when[order], steps, "right")]


def ancestry_metric(family: str) -> str:
    """The name of the metric that gives a family's share of the ancestry of the living."""
    return f"{family}_ancestry"


def only_measures(edits: tuple[Edit, ...]) -> bool:
    """Whether these edits leave the world itself as it is."""
    return all(isinstance(edit, Track | Untrack) for edit in edits)


def is_harmless(edit: Edit) -> bool:
    """Whether an edit only counts a group or names a species, and so cannot change a run."""
    return only_measures((edit,)) or edit.__struct_config__.tag == "rename"


def check_name(name: str, taken: frozenset[str]) -> None:
    if not is_name(name) or len(name) > MAX_NAME:
        raise SandboxError(f"a tracked count needs a name of 1 to {MAX_NAME} printable characters")
    check_free(name, taken)


def check_free(name: str, taken: frozenset[str]) -> None:
    if name in taken:
        raise SandboxError(f"the name {quoted(name)} is taken by another metric or a parameter")


def group_name(wanted: str, taken: frozenset[str]) -> str:
    """The user's own name for a group, with a number after it if it is taken."""
    stem = tidy("".join(each if is_name(f"a{each}") else " " for each in wanted))
    stem = stem[: MAX_NAME - 4].strip() or "My creatures"
    names = (stem, *(f"{stem} {number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)


def free_name(wanted: str, taken: frozenset[str]) -> str:
    """A metric name like `wanted` that is not yet taken."""
    stem = "_".join(re.findall(r"\w+", wanted.lower()))[: MAX_NAME - 4] or "tracked"
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)

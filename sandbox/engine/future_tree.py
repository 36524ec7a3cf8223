"""Where futures part. It is worked out from their journals, so it stays true as they change."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from .future import Future
from .journals import Journals
from .origin import Moment


class FutureRow(NamedTuple):
    """A future in the tree. It is the same as `parent` up to step `forked`. The first has none."""

    name: str
    parent: str
    forked: int
    end: int


def tree_rows(journals: Journals, futures: Iterable[Future]) -> list[FutureRow]:
    """List futures as a tree. A parent is the first of the earlier ones that share the most."""
    # For each course, the futures that stay on it for longer than all earlier ones do, with the
    # step at which each leaves it.
    stayers: dict[int, list[tuple[int, str]]] = {}
    rows: list[FutureRow] = []
    for future in futures:
        parent, forked, fork = rows[0].name if rows else "", 0, future.fork or future.end
        for course, joins, leaves in _stays(journals, future):
            others = stayers.setdefault(course, [])
            if is_shared := bool(others) and joins <= fork.edit_groups:
                forked = min(leaves.step, fork.step, others[-1][0])
                parent = others[bisect_left(others, forked, key=itemgetter(0))][1]
            if not others or leaves.step > others[-1][0]:
                others.append((leaves.step, future.name))
            if is_shared:
                break
        rows.append(FutureRow(future.name, parent, forked, future.end.step))
    return rows


def last_shared(journals: Journals, future: Future, other: Future) -> Moment | None:
    """Find the last moment of `future` at which `other` has the same world, if there is one."""
    theirs = {course: leaves.step for course, _, leaves in _stays(journals, other)}
    for course, _, leaves in _stays(journals, future):
        if (step := theirs.get(course)) is not None:
            made = sum(each.step <= step for each in journals.read(future.last))
            return min(leaves, Moment(step, made))
    return None


def last_identical(journals: Journals, future: Future, other: Future) -> Moment | None:
    """Find the last moment up to which two futures have also tracked the same groups."""
    if (shared := journals.shared(future.last, other.last)) is None:
        return None

    def last_step(each: Future) -> int:
        following = journals.read(journals.shortened(each.last, shared + 1), since=shared)
        return following[0].step if following else each.end.step

    return Moment(min(last_step(future), last_step(other)), shared)


def _stays(journals: Journals, future: Future) -> Iterator[tuple[int, int, Moment]]:
    """Yield each course that a future follows, the latest first.

    With each come the edit groups made as the future joins it, and the moment that it leaves it.
    """
    leaves = future.end
    for entry in journals.changes(future.last):
        yield entry.course, entry.length, leaves
        leaves = Moment(entry.edit_group.step if entry.edit_group else 0, entry.length - 1)

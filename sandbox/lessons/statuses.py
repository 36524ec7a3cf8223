"""Decide which of a class's hand-ins count, and why the others do not."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from ..errors import quoted
from .hand_ins import CHANGED, DOUBLED, FINISHED, OTHER_LESSON, UNFINISHED, HandIn, matching_steps
from .teachers_marks import GivenStatus
from .work import gaps_in_words


def with_statuses(
    saves: Sequence[HandIn], model: HandIn, overruled: Iterable[GivenStatus]
) -> list[HandIn]:
    """Give each hand-in its status. `model` is a hand-in of the class's lesson."""
    assert model.handout
    judged = _without_doubles([_judged(each, model) for each in saves], model.handout.seed is None)
    by_file = {each.file: each for each in judged}
    for given in overruled:
        copies = [each for each in judged if each.fingerprint == given.work]
        copies.sort(key=lambda each: (each.file != given.file, each.status == DOUBLED))
        own = _overruled_one(copies[0], given, judged) if copies else None
        if own and own.status == given.status:
            by_file[own.file] = own
        elif own:
            reason = f"the teacher set this; it was {own.status}"
            reason += f" ({own.reason})" if own.reason else ""
            by_file[own.file] = replace(
                own, status=given.status, reason=reason, overruled=own.status
            )
    return list(by_file.values())


def _overruled_one(hand_in: HandIn, given: GivenStatus, judged: Sequence[HandIn]) -> HandIn | None:
    """The hand-in that a status is for, so that handing in again cannot make a pupil count twice.

    It passes to the later save if that has the same answers and the same fault, and else lapses.
    """
    if hand_in.status != DOUBLED or given.was == DOUBLED:
        return hand_in
    later = (e for e in judged if e.is_same_pupils(hand_in) or e.identity == hand_in.identity)
    return next((e for e in later if (e.status, e.answers) == (given.was, hand_in.answers)), None)


def _judged(hand_in: HandIn, model: HandIn) -> HandIn:
    shares_a_question = hand_in.handout and matching_steps(hand_in.lesson, model.lesson)
    is_related = hand_in.title == model.title or shares_a_question
    if hand_in.experiment != model.experiment or not is_related:
        version = "another version of " * (hand_in.title == model.title)
        reason = f"it is of {version}{quoted(hand_in.title)}"
        return replace(hand_in, status=OTHER_LESSON, reason=reason)
    own_lesson, work = hand_in.lesson, hand_in.work
    if changes := work.changes_by_hand(own_lesson, hand_in.open_run):
        return replace(hand_in, status=CHANGED, reason=", ".join(changes))
    if missing := work.missing(own_lesson, hand_in.open_run):
        return replace(hand_in, status=UNFINISHED, reason=gaps_in_words(missing))
    return hand_in


def _without_doubles(hand_ins: list[HandIn], own_seeds: bool) -> list[HandIn]:
    """Set the status of duplicate hand-ins to DOUBLED.

    Of one pupil's saves, the newest finished one counts. If each pupil should have a seed of their
    own and two share one, the oldest counts.
    """
    by_age = sorted(hand_ins, key=lambda each: (each.saved_at, each.file))
    finished = [each for each in by_age if each.status == FINISHED]
    # A seed that most of the class has was given out by the teacher.
    users = Counter(seed for seed, _ in {(e.seed, e.pupil.casefold()) for e in finished})
    own_seeds &= max(users.values(), default=0) <= max(2, users.total() / 2)
    pupils = _pupils(by_age)

    def keys(each: HandIn) -> list[object]:
        """Keys that two saves of one pupil share, and those of two namesakes do not."""
        if each.work.id:
            return [pupils[each.identity]]
        # A save of format 2 has no id. With a shared seed, only its answers tell whose it is.
        sign = not own_seeds and tuple(each.answers)
        return [(each.pupil.casefold(), sign, seed) for seed in each.seeds]

    reasons = _duplicates(reversed(finished), keys, "is a later save of the same work")
    drafts = [each for each in by_age if each.work.id and each.status in (UNFINISHED, CHANGED)]
    best_first = reversed([*drafts, *finished])
    reasons = _duplicates(best_first, keys, "is another save of the same work") | reasons
    if own_seeds:
        counted = (each for each in finished if each.file not in reasons)
        reasons |= _duplicates(counted, lambda each: each.seeds, "has the same seed")
    return [
        replace(each, status=DOUBLED, reason=reasons[each.file]) if each.file in reasons else each
        for each in hand_ins
    ]


def _pupils(by_age: Sequence[HandIn]) -> dict[tuple[str, str], tuple[str, str]]:
    """Map each identity to its pupil's latest, which differs if the name was corrected."""
    newest = {each.identity: each for each in by_age if each.work.id}
    groups: list[list[HandIn]] = []
    for each in (each for each in reversed(by_age) if newest.get(each.identity) is each):
        if own := next((group for group in groups if all(map(each.is_same_pupils, group))), None):
            own.append(each)
        else:
            groups.append([each])
    return {each.identity: group[0].identity for group in groups for each in group}


def _duplicates(
    hand_ins: Iterable[HandIn], keys: Callable[[HandIn], Iterable[object]], phrase: str
) -> dict[str, str]:
    """Find each hand-in that shares a key with an earlier one. Return the reasons by file."""
    owners: dict[object, str] = {}
    reasons = {}
    for each in hand_ins:
        if owner := next((owners[key] for key in keys(each) if key in owners), None):
            reasons[each.file] = f"{owner} {phrase}"
        else:
            owners |= dict.fromkeys(keys(each), each.file)
    return reasons

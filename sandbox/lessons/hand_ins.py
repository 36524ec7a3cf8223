"""Mark a class's saves of one lesson: who handed in what, and which of them count."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Self

import msgspec
from msgspec import structs

from ..catalog import load_world
from ..engine.lesson import Handout, Lesson
from ..engine.timeline import Timeline
from ..errors import quoted
from ..kit.params import as_dict
from ..util.text import tidy
from .review import go_to_lessons_end, review, with_review
from .runs import OtherRuns
from .work import EarlierRun, RunReview, Work

FINISHED, UNFINISHED, CHANGED = "finished", "unfinished", "changed by hand"
DOUBLED, OTHER_LESSON = "doubled", "another lesson"
MOST_REASONS = 3
REWORDED = 0.8  # how alike two wordings of one question are, at the least


@dataclass(frozen=True)
class HandIn:
    """One pupil's save, with its status. Only a finished one counts in the results."""

    file: str
    saved_at: float
    world: str
    title: str
    handout: Handout | None
    work: Work
    open_run: RunReview
    seed: int
    step: int
    status: str = FINISHED
    reason: str = ""

    @classmethod
    def of(cls, timeline: Timeline, work: Work, file: str, saved_at: float) -> Self:
        """Review a save. A pupil's run is moved to where the lesson has it end."""
        origin, open_run = timeline.origin, RunReview(None, timeline.step)
        handout, title = origin.briefing.handout, origin.briefing.title or origin.world
        if handout and (work.pupil.strip() or work.answers):
            go_to_lessons_end(timeline)
            earlier = tuple(with_review(run, origin) for run in work.earlier)
            work = structs.replace(work, earlier=earlier)
            work = work.with_runs(handout.lesson, OtherRuns().of(timeline))
        if handout:
            open_run = review(timeline)
        seed, step = timeline.simulation.seed, timeline.step
        return cls(file, saved_at, origin.world, title, handout, work, open_run, seed, step)

    @property
    def pupil(self) -> str:
        return tidy(self.work.pupil)

    @property
    def answers(self) -> list[tuple[int, str, str]]:
        """The number, question and answer of each step that asks something in this copy."""
        questions = self.handout.lesson.questions if self.handout else {}
        return [(at, text, self.work.answers.get(at, "").strip()) for at, text in questions.items()]

    @cached_property
    def counted_earlier(self) -> list[EarlierRun]:
        """The earlier runs that count in the results."""
        if not self.handout:
            return []
        runs = self.work.runs(self.handout.lesson, self.open_run)
        kept = {run.variant: run for run in self.work.earlier}
        return [kept[variant] for variant, run in runs.items() if run is not self.open_run]

    @property
    def counts_open_run(self) -> bool:
        """Whether the open run counts. An earlier run of its variant may fit the lesson better."""
        return all(run.variant != self.open_run.variant for run in self.counted_earlier)

    @cached_property
    def seeds(self) -> set[int]:
        """The seeds of the runs that count."""
        return {*(run.seed for run in self.counted_earlier), *[self.seed] * self.counts_open_run}

    @cached_property
    def experiment(self) -> bytes:
        """A key that is equal for two copies of a lesson whose runs can be compared."""
        if not (handout := self.handout):
            return b""
        lesson, params = handout.lesson, as_dict(load_world(self.world).params()) | handout.params
        places = {name: place for place, name in enumerate(lesson.variant_names)}
        variants = [(each.params, each.without, each.edits) for each in lesson.variants]
        tasks = [
            (places.get(step.restart or ""), step.edits, step.run_to, step.wait_for)
            for step in lesson.steps
            if step.has_task
        ]
        setup = self.world, handout.seed, params, handout.edits, variants, tasks
        return msgspec.json.encode(setup, order="sorted")


@dataclass(frozen=True)
class ClassWork:
    """A class's hand-ins, and the lesson that they were marked against."""

    lesson: Lesson
    hand_ins: Sequence[HandIn]  # by name

    @property
    def left_out(self) -> list[HandIn]:
        return [each for each in self.hand_ins if each.status != FINISHED]

    def name_of(self, hand_in: HandIn, variant: str | None) -> str:
        """The class's name for a variant, which a pupil's copy may spell otherwise."""
        assert hand_in.handout
        names = dict(
            zip(hand_in.handout.lesson.variant_names, self.lesson.variant_names, strict=True)
        )
        return names.get(variant or hand_in.handout.lesson.name, variant or "")

    def rows(self) -> list[dict[str, object]]:
        """A row for each hand-in, with a column for each question that anyone answered."""
        answers = [_in_columns(each, self.lesson) for each in self.hand_ins]
        asked = [f"{at}. {question}" for at, question in self.lesson.questions.items()]
        columns = dict.fromkeys([*asked, *(name for each in answers for name in each)], "")
        return [
            {
                "pupil": each.pupil,
                "status": each.status,
                **(columns | own),
                "reason": "; ".join(filter(None, [each.reason, *_rewordings(each, self.lesson)])),
                "seed": each.seed,
                "step": each.step,
                "file": each.file,
            }
            for each, own in zip(self.hand_ins, answers, strict=True)
        ]


def class_work(saves: Sequence[HandIn]) -> ClassWork | None:
    """Mark each save against the commonest lesson. Return None if most have no name or answer."""
    written = [each for each in saves if each.handout and (each.pupil or each.work.answers)]
    if 2 * len(written) < len(saves):
        return None
    experiments = Counter(each.experiment for each in written)
    wordings = Counter(map(_wording, written))
    model = max(written, key=lambda each: (experiments[each.experiment], wordings[_wording(each)]))
    assert model.handout
    marked = [_marked(each, model, model.handout.lesson) for each in saves]
    marked = _without_doubles(marked, own_seeds=model.handout.seed is None)
    marked.sort(key=lambda each: (not each.pupil, each.pupil.casefold(), each.file))
    return ClassWork(model.handout.lesson, marked)


def _wording(hand_in: HandIn) -> tuple[object, ...]:
    """A key that is equal for two copies of a lesson with the same names and questions."""
    assert hand_in.handout
    lesson = hand_in.handout.lesson
    return hand_in.experiment, hand_in.title, *lesson.variant_names, *lesson.questions.items()


def _matches(hand_in: HandIn, lesson: Lesson) -> dict[int, int]:
    """Match each of a pupil's steps to the class's step with the same or a reworded question."""
    own = {at: question for at, question, _ in hand_in.answers}
    matches = {at: at for at in own if own[at] == lesson.questions.get(at)}
    for likeness in (1, REWORDED):
        for at in [at for at in own if at not in matches]:
            free = {text: to for to, text in lesson.questions.items() if to not in matches.values()}
            for text in get_close_matches(own[at], free, 1, likeness):
                matches[at] = free[text]
    return matches


def _in_columns(hand_in: HandIn, lesson: Lesson) -> dict[str, str]:
    """A pupil's answers by column. A question that the class did not have gets its own."""
    columns = {at: f"{to}. {lesson.questions[to]}" for at, to in _matches(hand_in, lesson).items()}
    return {
        columns.get(at, f"{at}. {question}"): answer
        for at, question, answer in hand_in.answers
        if answer
    }


def _rewordings(hand_in: HandIn, lesson: Lesson) -> Iterable[str]:
    """Yield a note on each question that this pupil's copy words differently."""
    own = {at: question for at, question, _ in hand_in.answers}
    for at, to in _matches(hand_in, lesson).items():
        if own[at] != lesson.questions[to]:
            yield f"question {to} read “{own[at]}”"


def _marked(hand_in: HandIn, model: HandIn, lesson: Lesson) -> HandIn:
    """Return the hand-in with its status. `model` is a hand-in of the class's lesson."""
    is_related = hand_in.title == model.title or _matches(hand_in, lesson)
    if hand_in.experiment != model.experiment or not is_related:
        version = "another version of " * (hand_in.title == model.title)
        reason = f"it is of {version}{quoted(hand_in.title)}"
        return replace(hand_in, status=OTHER_LESSON, reason=reason)
    assert hand_in.handout
    own_lesson, work = hand_in.handout.lesson, hand_in.work
    if changes := work.changes_by_hand(own_lesson, hand_in.open_run):
        return replace(hand_in, status=CHANGED, reason=", ".join(changes))
    if missing := work.missing(own_lesson, hand_in.open_run):
        reason = ", ".join(missing[:MOST_REASONS] + ["and more"] * bool(missing[MOST_REASONS:]))
        return replace(hand_in, status=UNFINISHED, reason=reason)
    return hand_in


def _without_doubles(hand_ins: list[HandIn], own_seeds: bool) -> list[HandIn]:
    """Set the status of duplicate hand-ins to DOUBLED.

    Of one pupil's saves, the newest counts. If each pupil should have a seed of their own and two
    share one, the oldest counts.
    """
    by_age = sorted(hand_ins, key=lambda each: (each.saved_at, each.file))
    finished = [each for each in by_age if each.status == FINISHED]
    # A seed that most of the class has was given out by the teacher.
    users = Counter(seed for seed, _ in {(e.seed, e.pupil.casefold()) for e in finished})
    own_seeds &= max(users.values(), default=0) <= max(2, users.total() / 2)

    def keys(each: HandIn) -> list[object]:
        """Keys that two saves of one pupil share, and those of two namesakes do not."""
        # A save of format 2 has no id. With a shared seed, only its answers tell whose it is.
        sign = each.work.id or (not own_seeds and tuple(each.answers))
        return [(each.pupil.casefold(), sign, seed) for seed in each.seeds]

    reasons = _duplicates(reversed(finished), keys, "is a later save of the same work")
    if own_seeds:
        counted = (each for each in finished if each.file not in reasons)
        reasons |= _duplicates(counted, lambda each: each.seeds, "has the same seed")
    return [
        replace(each, status=DOUBLED, reason=reasons[each.file]) if each.file in reasons else each
        for each in hand_ins
    ]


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

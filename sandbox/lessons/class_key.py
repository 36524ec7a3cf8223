"""Choose the answer key that a class is marked against. One pupil's copy never decides it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ..engine.lesson import Lesson, LessonStep
from ..errors import SandboxError
from .answers import Expected, expected_answers, fixed_answer
from .hand_ins import HandIn, matching_steps

KEY_FIELDS = ("choices", "answer", "unit", "worth", "prediction")


@dataclass(frozen=True)
class ClassKey:
    """The class's lesson, with the answers and marks that count."""

    lesson: Lesson
    commonest: Lesson  # as most hand-ins have it
    disputed: frozenset[int]  # the steps for which as many pupils have one key as another

    def differing(self, hand_in: HandIn) -> list[int]:
        """The class's steps for which this pupil's copy has another key than most have."""
        return [
            to
            for at, to in matching_steps(hand_in.lesson, self.lesson).items()
            if _key_of(hand_in.lesson.steps[at - 1]) != _key_of(self.commonest.steps[to - 1])
        ]

    def expected(self, hand_in: HandIn, is_same_experiment: bool) -> dict[int, Expected]:
        """A pupil's right answers, by the numbers of that pupil's own steps."""
        found: dict[int, Expected | None] = {}
        unread = {}
        for at, to in matching_steps(hand_in.lesson, self.lesson).items():
            step = self.lesson.steps[to - 1]
            if not step.has_key or to in self.disputed:
                continue
            if fixed := fixed_answer(step):
                found[at] = fixed
            elif is_same_experiment:
                step = _renamed(step, self.lesson, hand_in.lesson)
                if _key_of(step) == _key_of(hand_in.lesson.steps[at - 1]):
                    found[at] = hand_in.expected.get(at)
                else:
                    unread[at] = step
        if unread:
            try:
                found |= expected_answers(hand_in.reopen(), hand_in.work, unread)
            except SandboxError:  # the file has gone since it was read
                found |= dict.fromkeys(unread)
        return {at: each for at, each in found.items() if each is not None}


def class_key(lesson: Lesson, hand_ins: Sequence[HandIn], teachers: Lesson | None) -> ClassKey:
    """Give each question the key of the teacher's lesson, or else the one that most pupils have."""
    steps, disputed = list(lesson.steps), set()
    copies = {
        (e.work.id or e.identity, *pair): None for e in hand_ins for pair in _steps(e, lesson)
    }
    for number in lesson.questions:
        theirs = [step for _, to, step in copies if to == number]
        votes = Counter(map(_key_of, theirs))
        best = [step for step in theirs if votes[_key_of(step)] == max(votes.values())]
        if len(set(map(_key_of, best))) > 1:
            disputed.add(number)
        steps[number - 1] = _with_key(steps[number - 1], min(best, key=lambda step: step.worth))
    commonest = replace(lesson, steps=tuple(steps))
    for at, to in matching_steps(teachers, lesson).items() if teachers else ():
        assert teachers
        steps[to - 1] = _with_key(steps[to - 1], _renamed(teachers.steps[at - 1], teachers, lesson))
        disputed.discard(to)
    return ClassKey(replace(lesson, steps=tuple(steps)), commonest, frozenset(disputed))


def _steps(hand_in: HandIn, lesson: Lesson) -> Iterator[tuple[int, LessonStep]]:
    """Yield each of the class's questions that a pupil has, with only the key of that copy."""
    for at, to in matching_steps(hand_in.lesson, lesson).items():
        yield to, _with_key(LessonStep("Key", question="?"), hand_in.lesson.steps[at - 1])


def _key_of(step: LessonStep) -> tuple[object, ...]:
    return tuple(getattr(step, name) for name in KEY_FIELDS)


def _with_key(step: LessonStep, other: LessonStep) -> LessonStep:
    fields = ("choices", "answer", "unit", "marks", "prediction", "feedback")
    return replace(step, **{name: getattr(other, name) for name in fields})


def _renamed(step: LessonStep, source: Lesson, target: Lesson) -> LessonStep:
    """Give a key's variants the names that they have in another copy of the lesson."""
    if not (key := step.key) or not (key.variant or key.minus):
        return step
    pairs = zip(source.variant_names, target.variant_names, strict=False)
    names: dict[str | None, str] = {a: b for a, b in pairs if a not in target.variant_names}
    variant, minus = names.get(key.variant, key.variant), names.get(key.minus, key.minus)
    return replace(step, answer=replace(key, variant=variant, minus=minus))

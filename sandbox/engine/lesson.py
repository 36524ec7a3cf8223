"""A lesson as an origin carries it. What is done with one is in `sandbox.lessons`."""

from typing import Annotated, Any

from msgspec import Meta

from ..errors import SandboxError
from ..kit.edits import Count, Place, Seed
from ..kit.params import Value
from .lesson_crosses import Cross, Mystery, Name
from .lesson_crosses import Table as _Table
from .lesson_specimens import Evidence, Kinship, Specimens

MAX_STEPS = 40
MAX_VARIANTS = 8
MAX_CHOICES = 10
MAX_MARKS = 100
GENERATION = "mean_generation"  # the metric by which a lesson tells time

Line = Annotated[str, Meta(max_length=500)]
Paragraphs = Annotated[str, Meta(max_length=10_000)]
Later = Annotated[int, Meta(ge=1, le=2**53)]
Number = Annotated[float, Meta(ge=-1e15, le=1e15)]
Choices = Annotated[tuple[Line, ...], Meta(max_length=MAX_CHOICES)]


class View(_Table, frozen=True):
    """What the window shows when a step opens. What is left out stays as it is."""

    plot: Line = ""
    trait: Line = ""
    colour_by: Line = ""
    colour_range: tuple[Count, Count] | None = None  # in place of that gene's whole range
    map: Line = ""
    speed: Annotated[float, Meta(gt=0)] | None = None  # steps a second
    tempo: Annotated[float, Meta(ge=0.5, le=8)] | None = None  # act steps out, in place of `speed`
    fit: bool = False
    look_at: Place | None = None
    zoom: Annotated[float, Meta(gt=0, le=1000)] = 1
    locus: Line = ""  # to follow on the Genetics page, with its table of counts
    group: Line = ""  # a tracked group to select

    def __post_init__(self) -> None:
        if (ends := self.colour_range) and not (self.colour_by and ends[0] < ends[1]):
            raise ValueError("colour_range needs colour_by, and a low number before a higher one")


class Wait(_Table, frozen=True):
    """What a step waits for: a kind of event, or a metric that goes `above` or `below` a value."""

    event: str | None = None
    metric: str | None = None
    above: float | None = None
    below: float | None = None

    def holds(self, value: float) -> bool:
        """Whether this value of the metric ends the wait."""
        return value >= self.above if self.above is not None else value <= (self.below or 0)


class Repeat(_Table, frozen=True):
    """Runs of the lesson's world on many seeds, beside runs of some variants.

    With a list of metrics, each gets a plot of its own, and `share_of` and `titles` are lists too.
    """

    metric: str | Annotated[tuple[str, ...], Meta(min_length=1, max_length=4)]
    share_of: str | tuple[str, ...] | None = None
    titles: tuple[Name, ...] = ()
    axis: Line = ""
    variant: str | None = None  # to repeat in place of the lesson's own world
    beside: Annotated[tuple[str, ...], Meta(max_length=3)] = ()
    times: Annotated[int, Meta(ge=2, le=500)] = 30
    run_to: Later | None = None  # the scenario's `stop_at`, if left out
    frequency: bool = False  # draw a share from 0 to 1, and not as a percentage

    @property
    def measures(self) -> list[tuple[str, str | None]]:
        """Each metric to plot, paired with the metric that it is a share of, if any."""
        metrics = (self.metric,) if isinstance(self.metric, str) else self.metric
        wholes = (
            self.share_of if isinstance(self.share_of, tuple) else [self.share_of] * len(metrics)
        )
        if len(wholes) != len(metrics) or len(self.titles) not in (0, len(metrics)):
            raise SandboxError("share_of and titles need one entry for each metric")
        return list(zip(metrics, wholes, strict=True))


class Variant(_Table, frozen=True):
    """The lesson's world with something changed, such as a control."""

    name: Name
    params: dict[str, Value] = {}  # for the whole run, whatever a timed edit sets
    without: tuple[str | int, ...] = ()  # edits to leave out, by kind, tracked name or step
    edits: tuple[dict[str, Any], ...] = ()  # timed edits to add


class Case(_Table, frozen=True):
    """A choice that is right when the run's number is at least `above` and at most `below`."""

    choice: Line
    above: Number | None = None
    below: Number | None = None

    def holds(self, value: float) -> bool:
        is_high = self.above is None or value >= self.above
        return is_high and (self.below is None or value <= self.below)


class AnswerKey(_Table, frozen=True):
    """An answer that is a fixed `value`, or that is read from each pupil's own run.

    `metric` gives a number, which `cases` can turn into a choice. `largest` and `smallest` have a
    metric for each choice. Wherever a metric is named, a formula of metrics will do.
    """

    value: Number | None = None
    metric: Line = ""
    largest: Choices = ()
    smallest: Choices = ()
    cases: Annotated[tuple[Case, ...], Meta(max_length=2 * MAX_CHOICES)] = ()
    within: Annotated[float, Meta(ge=0, le=1e15)] | None = None
    variant: str | None = None  # the one that the step is about, if left out
    at: Count | None = None  # where the lesson's steps leave that run, if left out
    since: Count | None = None  # take the change since this time
    minus: str | None = None  # take the difference from this variant
    specimens: Kinship = ""  # in place of a metric
    mystery: bool = False  # the right choice is the name of the pupil's own pattern

    @property
    def formulas(self) -> tuple[str, ...]:
        """All that it reads from a run."""
        return (self.metric,) if self.metric else self.largest or self.smallest


class LessonStep(_Table, frozen=True):
    """One step of a lesson: its text, and optionally a task and a question.

    Its button does `restart`, then `edits`, and then plays until `run_to` or `wait_for`.
    """

    title: Name
    text: Paragraphs = ""
    view: View | None = None
    controls: tuple[str, ...] = ()
    button: Line = ""
    restart: str | None = None  # a variant's name, or the lesson's own
    edits: tuple[dict[str, Any], ...] = ()
    run: bool = False  # the reader makes it a `run_to`, at the scenario's `stop_at`
    run_to: Later | None = None
    wait_for: Wait | None = None
    rewind_to: Count | None = None  # what its button does, in place of a task
    repeat: Repeat | None = None
    question: Line = ""
    choices: Choices = ()
    # With choices, text is the right one. Without, it is a model answer for the teacher.
    answer: Paragraphs | Number | Choices | AnswerKey | None = None
    unit: Annotated[str, Meta(max_length=30)] = ""  # of a number
    feedback: Paragraphs = ""
    marks: Annotated[int, Meta(ge=0, le=MAX_MARKS)] | None = None  # see `worth`
    prediction: bool = False
    specimens: Evidence = ""  # to show, in the place of the world
    tree: bool = False  # the answer is a tree of the specimens, which the pupil builds
    cross: Cross | None = None  # to breed, in the place of the world

    @property
    def key(self) -> AnswerKey | None:
        """The answer, if it is a number or is read from the run."""
        if isinstance(self.answer, int | float):
            return AnswerKey(self.answer)
        return self.answer if isinstance(self.answer, AnswerKey) else None

    @property
    def wants_number(self) -> bool:
        return not (self.choices or self.tree) and bool(self.key or self.unit)

    @property
    def asks_of_specimens(self) -> bool:
        """Whether the history of the species would give its answer away."""
        return self.tree or bool(self.key and self.key.specimens)

    @property
    def has_key(self) -> bool:
        """Whether an answer can be checked without the teacher."""
        return bool(self.key or (self.choices and self.answer))

    @property
    def worth(self) -> int:
        """Its marks. Unless they are stated, a prediction or a choice with no key has none."""
        is_opinion = self.prediction or (self.choices and not self.answer)
        return int(bool(self.question) and not is_opinion) if self.marks is None else self.marks

    @property
    def waits(self) -> bool:
        return bool(self.run_to or self.wait_for)

    @property
    def has_task(self) -> bool:
        return self.waits or self.restart is not None or bool(self.edits)

    @property
    def has_outcome(self) -> bool:
        """Whether it runs or breeds something that can be predicted."""
        return self.has_task or self.cross is not None


class Lesson(_Table, frozen=True):
    """A scenario's `[lesson]` table.

    Steps are counted from 1. In place of a variant's name, None means the unchanged world.
    """

    steps: Annotated[tuple[LessonStep, ...], Meta(min_length=1, max_length=MAX_STEPS)]
    name: Name = "As set up"  # of the unchanged world, beside its variants
    control: Name | None = None  # the variant that the others are compared with
    locked: bool | tuple[str, ...] = False
    tools: bool = False  # whether pupils are meant to change the world by hand
    variants: Annotated[tuple[Variant, ...], Meta(max_length=MAX_VARIANTS)] = ()
    specimens: Specimens | None = None
    generations: bool = True  # whether time is shown in them, in a world that counts them
    mystery: Mystery | None = None

    @property
    def variant_names(self) -> list[str]:
        """The name of the unchanged world, and then those of its variants."""
        return [self.name, *(each.name for each in self.variants)]

    @property
    def questions(self) -> dict[int, str]:
        """Each question, by the number of its step."""
        return {at: step.question for at, step in enumerate(self.steps, 1) if step.question}

    @property
    def total_marks(self) -> int:
        """What all of its questions are worth."""
        return sum(step.worth for step in self.steps if step.question)


class Handout(_Table, frozen=True):
    """A lesson with its world as the file set it up, so that any variant can be started later."""

    lesson: Lesson
    seed: Seed | None = None
    params: dict[str, Value] = {}
    edits: tuple[dict[str, Any], ...] = ()
    lines: tuple[Count, ...] = ()  # where each step begins in the file
    variant: str | None = None  # the one that this run is

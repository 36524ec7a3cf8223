"""The fields for a step's question and its answer key."""

from functools import partial

from PySide6.QtWidgets import QWidget

from sandbox.engine.lesson import MAX_CHOICES, MAX_MARKS
from sandbox.engine.timed_edits import Table
from sandbox.storage.drafts.steps import (
    ASIDE,
    KIND,
    RIGHT,
    Kind,
    add_choice,
    bring_back,
    put_aside,
    remove_choice,
    set_kind,
    usual_marks,
)

from ...common.widgets import STRETCH
from .form import LAST_STEP, Owner, put
from .world_fields import WorldForm

ANY_NUMBER = (-1e15, 1e15)
KINDS: dict[Kind, str] = {
    "": "None",
    "choice": "With choices",
    "number": "A number",
    "written": "A written answer",
}
TREE: dict[Kind, str] = {"tree": "A tree of the specimens"}  # only where a lesson came with it
PREDICTION = "It is locked once the run begins, and is never marked wrong."
NO_KEY = "No choice is ticked as right, so this is worth no marks."
OTHER = "other"  # a kind of key that the editor keeps, but has no fields for
READING_KEYS = ("variant", "at", "since", "minus")
UNFOLDED = "_unfolded"  # whether the fields for those keys are showing
KEY_PARTS = ("answer", RIGHT)


class QuestionForm(WorldForm):
    def __init__(self, owner: Owner, step: Table) -> None:
        super().__init__(owner)
        self.step = step

    def add_question(self) -> None:
        step, kind = self.step, self.step.get(KIND, "")
        kinds = KINDS | TREE if kind == "tree" or "tree" in step.get(ASIDE, ()) else KINDS
        self.heading()
        self.add("Question", self.choice("Kind of question", kinds, kind, partial(set_kind, step)))
        if not kind:
            return
        self.add("", self.text("Question", step, "question", 500, "What pupils are asked"))
        if kind == "choice":
            self._add_choices()
        elif kind == "number":
            self._add_number()
        elif kind == "written":
            hint = "For you to mark against. The lesson never shows it, but its file holds it."
            self.add("Model answer", self.text("Model answer", step, "answer", 10_000, hint))
        is_prediction = bool(step.get("prediction"))
        when = "the run is over" if is_prediction else "the answer is checked"
        self.add("Feedback", self.text("Feedback", step, "feedback", 10_000, f"Shown once {when}"))
        marks = self.number("Marks", step, "marks", (0, MAX_MARKS), str(usual_marks(step)))
        self.add("Marks", marks, STRETCH, self.key_tick("It is a prediction", step, "prediction"))
        if is_prediction:
            self.note(PREDICTION)
        elif kind == "choice" and not usual_marks(step):
            self.note(
                NO_KEY if step.get("marks") is None else "No choice is ticked as right.", "bad"
            )

    def _add_source(self, titles: dict[str, str], blanks: dict[str, Table]) -> str:
        """Add the choice of where the right answer comes from, and return which it is."""
        step, key = self.step, self.step.get("answer", {})
        now = next((each for each in titles if each in key), OTHER if key else "")
        if now == OTHER or f"key {OTHER}" in step.get(ASIDE, ()):
            titles = titles | {OTHER: "Worked out by the lesson itself"}

        def choose(source: str) -> None:
            put_aside(step, f"key {now}", KEY_PARTS)
            bring_back(
                step, f"key {source}", {"answer": blanks[source]} if source in blanks else {}
            )

        caption = "What happens" if step.get("prediction") else "Right answer"
        self.add(caption, self.choice("Where the right answer comes from", titles, now, choose))
        return now

    def _add_choices(self) -> None:
        step, choices, key = self.step, self.step["choices"], self.step.get("answer", {})
        right = step.get(RIGHT, [])

        def mark(at: int, is_right: bool) -> None:
            put(step, RIGHT, sorted({*right, at} if is_right else {*right} - {at}))

        for at, text in enumerate(choices):
            line = self.line(f"Choice {at + 1}", text, partial(choices.__setitem__, at), 500)
            line.setPlaceholderText(f"Choice {at + 1}")
            name = f"Choice {at + 1} is right"
            ticks = [] if key else [self.tick("right", at in right, partial(mark, at), name)]
            remover = self.remover(f"choice {at + 1}", partial(remove_choice, step, at))
            self.add("", line, *ticks, remover)
        if len(choices) < MAX_CHOICES:
            self.add("", self.button("Add a Choice", partial(add_choice, step)), STRETCH)
        titles = {
            "": "Those that are ticked",
            "cases": "Depends on a measure in their run",
            "largest": "The largest in their run",
            "smallest": "The smallest in their run",
        }
        blanks: dict[str, Table] = {
            way: {way: [""] * len(choices)} for way in ("largest", "smallest")
        }
        blanks["cases"] = {"metric": "", "cases": [{"choice": at} for at in range(len(choices))]}
        source = self._add_source(titles, blanks)
        if source in ("", OTHER):
            return
        if source == "cases":
            self.add_formula("Measure", "Measure for the answer", key, "metric")
            self._add_cases(key["cases"])
        else:
            for at in range(len(choices)):
                self.add_formula(
                    f"Choice {at + 1}", f"Measure for choice {at + 1}", key[source], at
                )
        self._add_reading(key)
        self.add("Too close to call within", self._within(key, "0"), STRETCH)

    def _add_cases(self, cases: list[Table]) -> None:
        titles = {at: text or f"Choice {at + 1}" for at, text in enumerate(self.step["choices"])}
        self.note("The first line that fits the measure gives the right choice.")
        for at, case in enumerate(cases):
            name = f"line {at + 1}"
            store = partial(case.__setitem__, "choice")
            self.add(
                "",
                self.choice(f"Choice of {name}", titles, case["choice"], store),
                self.number(f"Least value of {name}", case, "above", ANY_NUMBER, "from any"),
                self.number(f"Greatest value of {name}", case, "below", ANY_NUMBER, "up to any"),
                self.remover(name, partial(cases.pop, at)),
            )
        if titles and len(cases) < 2 * MAX_CHOICES:
            self.add("", self.button("Add a Line", lambda: cases.append({"choice": 0})), STRETCH)

    def _add_number(self) -> None:
        step, key = self.step, self.step.get("answer", {})
        titles = {
            "metric": "Read from the pupil's own run",
            "value": "A fixed number",
            "": "I will mark it",
        }
        source = self._add_source(titles, {"metric": {"metric": ""}, "value": {"value": None}})
        if source == "metric":
            self.add_formula("Measure", "Measure for the answer", key, "metric")
            self._add_reading(key)
        elif source == "value":
            self.add("Number", self.number("Right number", key, "value", ANY_NUMBER), STRETCH)
        unit = self.key_line("Unit", step, "unit", 30, "unit")
        if source:
            self.add("Give or take", self._within(key, "rounding"), unit, STRETCH)
        else:
            self.add("Unit", unit)

    def _within(self, key: Table, blank: str) -> QWidget:
        return self.number("How far out it may be", key, "within", (0.0, ANY_NUMBER[1]), blank)

    def _add_reading(self, key: Table) -> None:
        """Add the fields that say in which run, and when, a measure is read."""

        def unfold(is_on: bool) -> None:
            self.step[UNFOLDED] = is_on
            for each in READING_KEYS:
                key.pop(each, None)

        name = self.step_name
        is_on = bool(self.step.get(UNFOLDED) or key.keys() & set(READING_KEYS))
        self.add(" ", self.tick("At another time, or as a change", is_on, unfold))
        if not is_on:
            return
        if self.draft.variants:
            self.add("In the run", self.variant("Run to read", key, "variant", "This step's run"))
        at = self.number(f"The {name} to read", key, "at", (0, LAST_STEP), "its end")
        self.add(f"At {name}", at, STRETCH)
        since = self.number(f"The {name} to count from", key, "since", (0, LAST_STEP), "")
        self.add(f"As the change since {name}", since, STRETCH)
        if self.draft.variants:
            other = self.variant("Run to take away", key, "minus", "No other run")
            self.add("As the difference from", other)

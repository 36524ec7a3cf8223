"""The form for one step: its words, its question, its button, its view and its many runs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from sandbox.engine.timed_edits import Table
from sandbox.lessons.checks import awaitable_events
from sandbox.storage.drafts.changes import Change
from sandbox.storage.drafts.steps import TASK_KEYS, bring_back, put_aside
from sandbox.storage.drafts.templates import new_repeat

from ...common.widgets import STRETCH, button, label, tip
from .form import LAST_STEP, Owner, put
from .picker import Option
from .question_fields import ANY_NUMBER, QuestionForm

MOST_MEASURES, MOST_BESIDE = 4, 3
USUAL_TIMES = 30
CAPTURE_HELP = (
    "Have this step show the chart, the colours, the place and the speed that you see now"
)
KEPT_PARTS = {"cross": "a cross to breed", "specimens": "a table of specimens"}
NO_SHARE = Option(None, "Nothing", "Draw the measure as it is.")


class Views(Protocol):
    """The window's view, as a step's `view` table."""

    def capture(self, old: Table) -> Table: ...

    def show(self, view: Table) -> None: ...

    def describe(self, view: Table) -> str: ...


class StepPage(QuestionForm):
    def __init__(self, owner: Owner, step: Table, views: Views) -> None:
        super().__init__(owner, step)
        self.add("Title", self.key_line("Title of the step", step, "title", 60))
        self.add("", self.text("Text of the step", step, "text", 10_000, "What pupils read"))
        self._add_view(views)
        for key, what in KEPT_PARTS.items():
            if key in step:
                self.note(f"This step also shows {what}, which the editor keeps as it is.")
        self.add_question()
        if self._add_part("A button that runs or changes the world", TASK_KEYS, self._first_task):
            self._add_task()
        times = step.get("repeat", {}).get("times", USUAL_TIMES)
        if self._add_part(
            f"Offer Try It {times} Times", ("repeat",), self._first_repeat, "Offer many runs"
        ):
            self._add_repeat(step["repeat"])
        self.heading("Parameters that pupils can set in this step")
        self.add_parameter_list(step, "controls", "Offer a Parameter")

    def _add_part(
        self, text: str, keys: Sequence[str], first: Callable[[], Table], name: str = ""
    ) -> bool:
        """Add the tick box of a part that a step may have, and return whether it has it."""

        def switch(is_on: bool) -> None:
            if is_on:
                bring_back(self.step, keys[0], first())
            else:
                put_aside(self.step, keys[0], keys)

        self.heading()
        is_on = any(key in self.step for key in keys)
        tick = self.tick(text, is_on, switch, name)
        tick.setProperty("role", "heading")
        self.add("", tick)
        return is_on

    # The button

    def _first_task(self) -> Table:
        self.draft.give_an_end()
        return {"run": True}

    def _add_task(self) -> None:
        step, name = self.step, self.step_name
        starts: dict[str | None, str] = {None: "Goes on with the same run"}
        starts |= {each: f"Starts again as “{each}”" for each in self.draft.variant_names}

        def start(variant: str | None) -> None:
            step.setdefault("edits", [])  # which keeps this part switched on
            put(step, "restart", variant)

        self.add(
            "It first",
            self.choice("What the button does first", starts, step.get("restart"), start),
        )
        edits = step.get("edits", [])
        for at, edit in enumerate(edits):
            self.add_edit([edit], f"change {at + 1}", partial(edits.pop, at), is_timed=False)

        def add(chosen: str | Change) -> None:
            step["edits"] = [*edits, *self.take_edits(chosen, is_timed=False)]

        options = partial(self.edit_options, movable=True)
        self.add(" ", self.picking("Make a Change…", "Make a Change", options, add), STRETCH)
        plays = {
            "run": "Plays to the end",
            "run_to": f"Plays to a given {name}",
            "metric": "Plays until a measure is reached",
            "event": "Plays until something happens",
            "": "Does not play",
            "rewind_to": "Only rewinds",
        }
        wait = step.get("wait_for", {})
        now = next(
            (
                key
                for key in ("metric", "event", "run_to", "run", "rewind_to")
                if key in wait | step
            ),
            "",
        )
        self.add("It then", self.choice("How far the button plays", plays, now, self._play))
        if wait:
            self._add_wait(wait)
        if wait or now == "run_to":
            caption = f"At the latest, {name}" if wait else name.capitalize()
            box = self.number(caption, step, "run_to", (1, LAST_STEP), "the end" if wait else None)
            self.add(caption, box, STRETCH)
        if now == "rewind_to":
            caption = f"To {name}"
            self.add(caption, self.number(caption, step, now, (0, LAST_STEP)), STRETCH)
        usual = {"": "Do It", "rewind_to": "Rewind"}.get(now, "Run")
        self.add("Its words", self.key_line("Words on the button", step, "button", 60, usual))

    def _play(self, how: str) -> None:
        step, end = self.step, self.draft.give_an_end()
        for key in ("run", "run_to", "wait_for", "rewind_to"):
            step.pop(key, None)
        ways: dict[str, Table] = {
            "run": {"run": True},
            "run_to": {"run_to": max(end // 2, 1)},
            "metric": {"wait_for": {"metric": "", "above": 0.0}},
            "event": {"wait_for": {"event": awaitable_events(self.world)[0]}},
            "rewind_to": {"rewind_to": 0},
            "": {"edits": step.get("edits", [])},
        }
        step.update(ways[how])

    def _add_wait(self, wait: Table) -> None:
        if "event" in wait:
            kinds = {each: each.capitalize() for each in awaitable_events(self.world)}
            store = partial(put, wait, "event")
            self.add("Event", self.choice("Event to wait for", kinds, wait["event"], store))
            return
        way = "above" if "above" in wait else "below"
        store = partial(put, wait, "metric")
        self.add("Until", self.measure("Measure to wait for", wait["metric"], store))
        ways = {"above": "rises to", "below": "falls to"}
        turn = self.choice("Rises or falls", ways, way, lambda to: wait.update({to: wait.pop(way)}))
        self.add(" ", turn, self.number("Value to wait for", wait, way, ANY_NUMBER))

    # Many runs

    def _first_repeat(self) -> Table:
        return {"repeat": new_repeat(self.draft)}

    def _add_repeat(self, repeat: Table) -> None:
        self._add_repeated_measures(repeat)
        names, beside = self.draft.variant_names, repeat.get("beside", [])
        if len(names) > 1:
            self.add("Runs of", self.variant("Variant to repeat", repeat, "variant", names[0]))

        def draw(name: str, is_on: bool) -> None:
            put(repeat, "beside", [*beside, name] if is_on else [e for e in beside if e != name])

        for name in names:
            if name in beside or name != repeat.get("variant", names[0]):
                tick = self.tick(f"Beside “{name}”", name in beside, partial(draw, name))
                tick.setEnabled(name in beside or len(beside) < MOST_BESIDE)
                self.add(" ", tick)
        times = self.number("Number of runs", repeat, "times", (2, 500), str(USUAL_TIMES))
        end = self.number("End of each run", repeat, "run_to", (1, LAST_STEP), "the end")
        self.add("How many", times, label(f" to {self.step_name} "), end, STRETCH)
        self.add(
            "Axis", self.key_line("Title of the axis", repeat, "axis", 500, "The measure's title")
        )

    def _add_repeated_measures(self, repeat: Table) -> None:
        """List the measures. `share_of` and `titles` may each have an entry for every one."""
        is_list, whole = isinstance(repeat["metric"], list), repeat.get("share_of")
        metrics = repeat["metric"] if is_list else [repeat["metric"]]
        lists = [each for each in (whole, repeat.get("titles")) if isinstance(each, list)]

        def choose(at: int, metric: str) -> None:
            metrics[at] = metric
            repeat["metric"] = metrics if len(metrics) > 1 else metric

        def remove(at: int) -> None:
            for each in (metrics, *lists):
                del each[at]

        def add(metric: str) -> None:
            for each in lists:
                each.append(each[-1])
            repeat["metric"] = [*metrics, metric]

        def set_whole(metric: str | None) -> None:
            put(repeat, "share_of", metric)
            put(repeat, "frequency", bool(metric and repeat.get("frequency")))

        for at, metric in enumerate(metrics):
            name = f"measure {at + 1} to draw"
            removers = [self.remover(name, partial(remove, at))] if len(metrics) > 1 else []
            self.add(
                "Draw", self.measure(name.capitalize(), metric, partial(choose, at)), *removers
            )
            if isinstance(whole, list):
                store = partial(whole.__setitem__, at)
                self.add("as a share of", self.measure(f"Whole of {name}", whole[at], store))
            if titles := repeat.get("titles"):
                store = partial(titles.__setitem__, at)
                self.add("titled", self.line(f"Title of {name}", titles[at], store, 60))
        if not isinstance(whole, list):
            share = self.measure("As a share of", whole or NO_SHARE.title, set_whole, NO_SHARE)
            self.add("as a share of", share)
        if whole:
            self.add(" ", self.key_tick("From 0 to 1, not in per cent", repeat, "frequency"))
        if all(metrics) and len(metrics) < MOST_MEASURES:
            name = "Draw Another Measure"
            self.add(" ", self.picking(f"{name}…", name, self.measure_options, add), STRETCH)

    # The view

    def _add_view(self, views: Views) -> None:
        step, view = self.step, self.step.get("view", {})
        capture = self.button("Capture the View", lambda: step.update(view=views.capture(view)))
        capture.setToolTip(tip(CAPTURE_HELP))
        if not view:
            self.add("View", capture, label("or keep the last", "muted"), STRETCH)
            return
        remover = self.remover("the view", partial(step.pop, "view"))
        self.add("View", capture, button("Show It", partial(views.show, view)), STRETCH, remover)
        self.note(views.describe(view))

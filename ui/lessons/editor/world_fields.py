"""Fields for a world's parameters, metrics and edits, each under its plain title."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QSizePolicy, QWidget

from sandbox.engine.timed_edits import Table, name_apart
from sandbox.kit.edits import LONGEST_RAMP
from sandbox.kit.params import AUTO, Parameter, Value, find, parameters
from sandbox.storage.drafts.changes import Change
from sandbox.storage.drafts.titles import described, measures_of, with_names, with_titles

from ...common.number_box import NumberBox, number_field
from ...common.widgets import STRETCH, label
from .form import LAST_STEP, Form
from .picker import Option

MOST_RELEASED = 100_000
FORMULA = Option(None, "A formula…", "Work something out from several measures, such as a share.")
FORMULA_HINT = "Use + − * / ^, brackets, sqrt and abs, as in 100 * 'Hunters' / 'Creatures'."


class WorldForm(Form):
    """A form that knows the draft's world."""

    @property
    def step_name(self) -> str:
        return self.world.step_name

    # Parameters

    def parameter_options(self, is_offered: Callable[[Parameter], bool]) -> list[Option]:
        declared = parameters(self.world.params).values()
        return [Option(each.name, each.title, each.help) for each in declared if is_offered(each)]

    def value_at_start(self, name: str) -> Value:
        value = self.draft.params.get(name, find(self.world.params, name).default)
        return AUTO if value is None else value

    def value(self, values: Table, name: str, where: str, in_world: bool = False) -> QWidget:
        """A field for the value of one parameter."""
        parameter = find(self.world.params, name)
        title, now = f"{parameter.title}, {where}", parameter.read(values[name])

        def store(value: Value) -> None:
            values[name] = AUTO if value is None else value

        if parameter.kind in (int, float):
            box = NumberBox(replace(parameter, name=parameter.title, title=title), now)
            return self.box(box, store, in_world)
        titles: dict[Value, str] = {each: each for each in parameter.choices}
        titles = titles or {True: "on", False: "off"}
        return self.choice(title, titles, now, store, in_world)

    def add_parameter_list(self, table: Table, key: str, adding: str) -> None:
        """List some parameters by their titles, with a button that adds another."""
        names = table.get(key) or []

        def store(names: list[str]) -> None:
            table[key] = names

        for name in names:
            title, rest = find(self.world.params, name).title, [e for e in names if e != name]
            self.add("", label(title, wrap=True), self.remover(title, partial(store, rest)))
        options = partial(self.parameter_options, lambda each: each.name not in names)
        adder = self.picking(f"{adding}…", adding, options, lambda name: store([*names, name]))
        self.add("", adder, STRETCH)

    # Metrics

    def measure_options(self) -> list[Option]:
        return [Option(e.name, e.title, e.help) for e in measures_of(self.draft).values()]

    def measure(
        self, name: str, chosen: str, take: Callable[[Any], object], *more: Option
    ) -> QWidget:
        """A button that shows a metric, and chooses another or one of `more`."""
        metric = measures_of(self.draft).get(chosen)
        title = metric.title if metric else chosen or "Choose a Measure…"
        made = self.picking(title, name, lambda: [*more, *self.measure_options()], take)
        made.setAccessibleDescription(title)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return made

    def add_formula(self, caption: str, name: str, holder: Any, key: str | int) -> None:
        """Add a field for `holder[key]`, which is a metric or a formula of metrics."""
        measures, formula = measures_of(self.draft), holder[key]

        def choose(metric: str | None) -> None:
            holder[key] = metric or (f"1 * '{formula}'" if formula else "100 *")

        def insert(metric: str) -> None:
            typed = f"{line.text()} {with_titles(metric, measures)}"
            holder[key] = with_names(typed, measures)

        def store(text: str) -> None:
            holder[key] = with_names(text, measures)

        if not formula or formula in measures:
            self.add(caption, self.measure(name, formula, choose, FORMULA))
            return
        line = self.line(name, with_titles(formula, measures), store, 400)
        line.setToolTip(FORMULA_HINT)
        self.add(caption, line)
        adder = self.picking("Add a Measure…", f"Add to: {name}", self.measure_options, insert)
        self.add("", label(FORMULA_HINT, "muted", wrap=True), adder)

    # Edits

    def add_edit(
        self,
        edits: list[Table],
        where: str,
        remove: Callable[[], object],
        *,
        is_timed: bool,
        in_world: bool = False,
    ) -> None:
        """Show edits that belong together. If they only set parameters, those can be changed."""
        first, remover = edits[0], self.remover(where, remove, in_world)
        sets = len(edits) == 1 and first["edit"] in ("set", "ramp")
        words = first.get("name", "").capitalize() if sets else described(self.world, edits)
        is_release = len(edits) == 1 and first["edit"] == "release"
        if is_release:  # its number has a field, and may change
            words = re.sub(r"(?<=elease )(a copy|[\d,]+( copies)?)", "copies", words, count=1)
        when: list[QWidget] = []
        if is_timed:
            field = number_field(f"The {self.step_name} of {where}", 0, LAST_STEP)
            box = self.box(NumberBox(field, first.get("step", 0)), Change(edits).move_to, in_world)
            when = [label(f"at {self.step_name}", "muted"), box]
        self.add("", label(words or "A change of parameters", wrap=True), *when, remover)
        if sets:
            self._add_values(first, where, in_world)
        elif is_release:
            field = number_field(f"The number released in {where}", 1, MOST_RELEASED)
            count = NumberBox(field, first.get("count", 1))
            store = partial(first.__setitem__, "count")
            self.add_indented("How many", self.box(count, store, in_world))

    def edit_options(self, *, movable: bool) -> list[Option]:
        """Offer each parameter that can change during a run, and the world's own changes."""
        help = "Take this change out of the world, and make it here."
        moved = [
            Option(each, f"{described(self.world, each.edits)} ({self.when(each)})", help)
            for each in self.draft.changes
            if movable
        ]
        settable = self.parameter_options(lambda each: not each.restart)
        return [*moved, *(each._replace(title=f"Set {each.title}") for each in settable)]

    def take_edits(self, chosen: str | Change, *, is_timed: bool) -> list[Table]:
        """Make the edits for one of `edit_options`."""
        if isinstance(chosen, str):
            edit = {"edit": "set", "values": {chosen: self.value_at_start(chosen)}}
            end = self.draft.scenario.get("stop_at") or self.world.default_steps
            return [{"step": end // 2} | edit if is_timed else edit]
        self.draft.changes[:] = [each for each in self.draft.changes if each is not chosen]
        self.owner.typed(in_world=True)
        if is_timed:
            return chosen.edits
        unnamed = (name_apart(self.world, edit)[0] for edit in chosen.edits)
        return [{key: value for key, value in edit.items() if key != "step"} for edit in unnamed]

    def when(self, change: Change) -> str:
        return f"{self.step_name} {change.step:,}" if change.step else "at the start"

    def _add_values(self, edit: Table, where: str, in_world: bool) -> None:
        def spread(steps: int | None) -> None:
            edit.pop("over", None)
            edit.update({"edit": "ramp", "over": steps} if steps else {"edit": "set"})

        changed = [find(self.world.params, name) for name in edit["values"]]
        for name, parameter in zip(edit["values"], changed, strict=True):
            value = self.value(edit["values"], name, where, in_world)
            self.add_indented(f"Set {parameter.title} to", value)
        if all(each.kind in (int, float) and not each.optional for each in changed):
            name = f"The {self.step_name}s that {where} takes"
            field = number_field(name, 1, LONGEST_RAMP, optional=True)
            over = self.box(NumberBox(field, edit.get("over"), "at once"), spread, in_world)
            self.add_indented(f"over so many {self.step_name}s", over)

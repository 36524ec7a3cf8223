"""Check a scenario's lesson against its world, and attach it to the origin."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from ..catalog import load_world
from ..engine.lesson import AnswerKey, Handout, Lesson, LessonStep, Repeat, Variant, Wait
from ..engine.origin import AnyOrigin, EditGroup, checked_edit
from ..engine.schedule import Schedule
from ..engine.timed_edits import Table, added_metrics, tables_of, timed_edit
from ..errors import SandboxError, blaming, quoted, unknown
from ..kit.edits import Edit, ParameterEdit, Release
from ..kit.params import as_dict, checked, find, override
from ..kit.world import AnyWorld
from ..records.census import TAKEOVER
from ..records.crashes import CRASH, CRISIS
from ..records.tracking import GROUP_ENDED
from ..util.formulas import names_in
from ..util.text import is_name
from ..util.toml_lines import Key, TomlLines
from .cross_checks import check_cross, check_mystery, check_mystery_key
from .specimen_checks import check_specimens, check_use_of_specimens
from .tasks import predicted_step, started_variants, tasks_until
from .variants import edit_names


def with_lesson(origin: AnyOrigin, lesson: Lesson, lines: TomlLines | None = None) -> AnyOrigin:
    """Check a lesson, and return the origin with it. `lines` lets an error name its line."""
    lines = lines or TomlLines("")
    lesson = _Checker(origin, lesson, lines).checked()
    edits = tuple(tables_of(origin.schedule))
    # Every parameter is stated, so that a saved lesson's later runs have the same defaults.
    params = as_dict(load_world(origin.world).params()) | origin.params
    handout = Handout(lesson, origin.seed, params, edits, lines.headers("lesson.steps"))
    return replace(origin, briefing=replace(origin.briefing, handout=handout))


def awaitable_events(world: AnyWorld) -> list[str]:
    """The kinds of event for which a step can wait."""
    return [*world.event_kinds, CRASH, CRISIS, TAKEOVER, GROUP_ENDED]


def _check_known(what: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise SandboxError(unknown(what, name, known))


class _Checker:
    """Checks a lesson, and returns it with each parameter under its declared name."""

    def __init__(self, origin: AnyOrigin, lesson: Lesson, lines: TomlLines) -> None:
        self._world: AnyWorld = load_world(origin.world)
        self._schedule: Schedule = origin.schedule
        self._lesson, self._lines, self._stop_at = lesson, lines, origin.briefing.stop_at
        self._metrics = [each.name for each in self._world.metrics] + added_metrics(origin.schedule)
        self._names, self._params = [lesson.name], origin.params

    def checked(self) -> Lesson:
        lesson, locked = self._lesson, self._lesson.locked
        if not isinstance(locked, bool):
            with self._at("locked"):
                locked = self._parameters(locked)
        variants = tuple(self._variant(at, each) for at, each in enumerate(lesson.variants))
        with self._at("control"):
            _check_known("variant", lesson.control or lesson.name, self._names)
        if lesson.mystery:
            with self._at("mystery"):
                check_mystery(self._world, self._starting_params(), lesson.mystery)
        if lesson.specimens:
            with self._at("specimens"):
                check_specimens(self._world, self._starting_params(), lesson.specimens)
        steps = tuple(self._step(at, each) for at, each in enumerate(lesson.steps))
        self._lesson = lesson = replace(lesson, locked=locked, variants=variants, steps=steps)
        for at, step in enumerate(steps):  # a prediction may name a group that a later step tracks
            self._check_question(at, step)
            if step.rewind_to is not None:
                with self._at("steps", at, "rewind_to"):
                    self._check_rewind(at + 1, step, step.rewind_to)
        return lesson

    @contextmanager
    def _at(self, *keys: Key) -> Iterator[None]:
        where = "lesson"
        if len(keys) > 1:
            where += f" {str(keys[0]).removesuffix('s')} {int(keys[1]) + 1}"
        with blaming(where), self._lines.naming("lesson", *keys):
            yield

    def _variant(self, at: int, variant: Variant) -> Variant:
        with self._at("variants", at, "name"):
            if variant.name in self._names:
                raise SandboxError(f"the name {quoted(variant.name)} is used twice")
            if not is_name(variant.name):
                raise SandboxError("a name must be one line of text")
        self._names.append(variant.name)
        with self._at("variants", at, "params"):
            params = checked(self._world.params, variant.params)
        groups = self._schedule
        known = {name for each in groups for name in edit_names(each)}
        with self._at("variants", at, "without"):
            for name in variant.without:
                if name not in known:
                    raise SandboxError(f"no edit has the kind, name or step {quoted(name)}")
        edits = []
        for index, table in enumerate(variant.edits):
            with self._at("variants", at, "edits", index):
                timed = timed_edit(self._world, table)
                edits.append(tables_of([timed])[0] | self._table(timed.edits[0]))
        return replace(variant, params=params, edits=tuple(edits))

    def _step(self, at: int, step: LessonStep) -> LessonStep:
        with self._at("steps", at, "run"):
            if step.run and not (step.run_to or self._stop_at):
                raise SandboxError("run needs the scenario to have a stop_at")
        if step.run:
            step = replace(step, run=False, run_to=step.run_to or self._stop_at)
        with self._at("steps", at, "controls"):
            controls = self._parameters(step.controls)
        with self._at("steps", at, "restart"):
            _check_known("variant", step.restart or self._lesson.name, self._names)
        with self._at("steps", at, "button"):
            if step.button and not step.has_task and step.rewind_to is None:
                raise SandboxError(
                    "a button needs restart, edits, run, run_to, wait_for or rewind_to"
                )
        edits = []
        for index, table in enumerate(step.edits):
            with self._at("steps", at, "edits", index):
                edits.append(self._table(checked_edit(self._world, table)))
        if step.wait_for:
            with self._at("steps", at, "wait_for"):
                self._check_wait(step.wait_for)
        if step.repeat:
            with self._at("steps", at, "repeat"):
                self._check_repeat(step.repeat)
        if step.cross:
            with self._at("steps", at, "cross"):
                if step.has_task:
                    raise SandboxError("a cross hides the world, so its step cannot run or edit it")
                check_cross(self._world, self._starting_params(), step.cross, self._lesson.mystery)
        return replace(step, controls=controls, edits=tuple(edits))

    def _starting_params(self) -> object:
        return override(self._world.params(), self._params)

    def _parameters(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(find(self._world.params, name).name for name in names))

    def _table(self, edit: Edit) -> Table:
        if isinstance(edit, ParameterEdit):
            edit = replace(edit, values=checked(self._world.params, edit.values))
            for name in edit.values:
                if find(self._world.params, name).restart:
                    raise SandboxError(f"{name} needs a restart, so put it in a variant's params")
        elif isinstance(edit, Release):
            self._world.genome.parse(edit.genome)
        self._metrics += added_metrics([EditGroup(0, (edit,))])
        table: Table = msgspec.to_builtins(edit)
        return table

    def _check_wait(self, wait: Wait) -> None:
        limits = sum(limit is not None for limit in (wait.above, wait.below))
        if wait.event is not None and wait.metric is None and not limits:
            _check_known("kind of event", wait.event, awaitable_events(self._world))
        elif wait.event is None and wait.metric is not None and limits == 1:
            _check_known("metric", wait.metric, self._metrics)
        else:
            raise SandboxError("wait_for needs an event, or a metric with one of above and below")

    def _check_rewind(self, number: int, step: LessonStep, time: int) -> None:
        if step.has_task:
            raise SandboxError("a step that rewinds cannot also run, restart or edit the world")
        earlier = tasks_until(self._lesson, number).values()
        if not any(each.wait_for or (each.run_to or 0) > time for each in earlier):
            raise SandboxError(f"no earlier step runs past {time:,}, so there is nothing to rewind")

    def _check_repeat(self, repeat: Repeat) -> None:
        for metric, whole in repeat.measures:
            self._check_formula(metric)
            if whole is not None:
                _check_known("metric", whole, self._metrics)
        for name in (repeat.variant or self._lesson.name, *repeat.beside):
            _check_known("variant", name, self._names)
        if not (repeat.run_to or self._stop_at):
            raise SandboxError("repeat needs run_to, since the scenario has no stop_at")

    def _check_formula(self, formula: str) -> None:
        # A misspelt name of two words is no formula, and should get "did you mean".
        is_one_name = formula in self._metrics or not set(formula) & set("+-*/^²×÷−('")
        for name in [formula] if is_one_name else names_in(formula):
            _check_known("metric", name, self._metrics)

    def _check_question(self, at: int, step: LessonStep) -> None:
        for name in ("choices", "answer", "unit", "feedback", "marks", "prediction"):
            with self._at("steps", at, name):
                if not step.question and getattr(step, name) != getattr(LessonStep("?"), name):
                    raise SandboxError(f"a step with {name} needs a question")
        with self._at("steps", at, "prediction"):
            if step.prediction and predicted_step(self._lesson, at + 1) is None:
                raise SandboxError("a prediction needs something to run, in its step or after it")
        with self._at("steps", at, "unit"):
            if step.unit and step.choices:
                raise SandboxError("a unit is for a number, so it cannot go with choices")
        with self._at("steps", at, "specimens"):
            check_use_of_specimens(self._lesson, step)
        with self._at("steps", at, "answer"):
            if step.key and step.key.specimens:
                return
            if step.key and step.key.mystery:
                check_mystery_key(step, self._lesson.mystery)
            elif step.key:
                self._check_key(at + 1, step, step.key)
            elif isinstance(step.answer, tuple) and not step.choices:
                raise SandboxError("a list of answers needs choices")
            elif step.choices and step.answer:
                for choice in step.answer if isinstance(step.answer, tuple) else [step.answer]:
                    _check_known("choice", str(choice), step.choices)

    def _check_key(self, number: int, step: LessonStep, key: AnswerKey) -> None:
        _check_shape(step, key)
        for formula in key.formulas:
            self._check_formula(formula)
        started = started_variants(self._lesson, None if step.prediction else number)
        for name in filter(None, (key.variant, key.minus)):
            _check_known("variant", name, self._names)
            if name not in started:
                when = "" if step.prediction else " before this question"
                raise SandboxError(f"no step runs {quoted(name)}{when}")
        last = max(self._stop_at or 0, *(each.run_to or 0 for each in self._lesson.steps))
        if last and (latest := max(key.at or 0, key.since or 0)) > last:
            raise SandboxError(f"no run gets as far as {latest:,}, since they stop at {last:,}")
        if key.at is not None and key.since is not None and key.since >= key.at:
            raise SandboxError("since must be earlier than at")


def _check_shape(step: LessonStep, key: AnswerKey) -> None:
    """Check that a key's parts fit together, and fit the question's choices."""
    ranked = key.largest or key.smallest
    if sum(map(bool, (key.value is not None, key.metric, key.largest, key.smallest))) != 1:
        raise SandboxError("an answer needs one of value, metric, largest and smallest")
    if key.value is not None and step.choices:
        raise SandboxError("with choices, give the right one's words between quotation marks")
    if key.value is not None and key != AnswerKey(key.value, within=key.within):
        raise SandboxError("a value is the same in every run, so it takes only within")
    if ranked and (key.cases or len(ranked) != len(step.choices)):
        raise SandboxError("largest and smallest need one metric for each choice, and no cases")
    if key.metric and bool(key.cases) != bool(step.choices):
        raise SandboxError("a metric needs cases if there are choices, and cases need choices")
    for case in key.cases:
        _check_known("choice", case.choice, step.choices)
        if case.above is not None and case.below is not None and case.above > case.below:
            raise SandboxError(f"no number is above {case.above:g} and below {case.below:g}")

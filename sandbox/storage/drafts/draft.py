"""What the lesson editor works on: a scenario's own tables, which may still have mistakes.

Since they are the tables of the file, a key survives even if the editor knows nothing of it.
"""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from ...catalog import load_world
from ...engine.lesson import Lesson, LessonStep
from ...engine.origin import AnyOrigin, Briefing, EditGroup, Origin
from ...engine.schedule import names_an_individual, without
from ...engine.timed_edits import Table, added_metrics, schedule_of, tables_of, timed_edit
from ...kit.edits import Ramp, Seed, SetParams, Track
from ...kit.metrics import Plot
from ...kit.params import Value, as_dict, checked
from ...kit.world import AnyWorld
from ...lessons.variants import control_name
from ...util.formulas import all_read
from ..scenario import origin_of_tables, scenario_tables, without_nones
from .changes import Change, changes_of, names_left_out
from .steps import opened_step, written_step

OWN_NAME = Lesson((LessonStep("?"),)).name  # of the unchanged world, unless a lesson names it
_NAMES_A_VARIANT = ("restart", "variant", "beside", "minus", "control")


class Draft(msgspec.Struct):
    """A scenario that is being written. With no steps it is no lesson."""

    world_name: str
    seed: Seed
    is_seeded: bool  # see `states_its_seed`
    params: dict[str, Value]
    changes: list[Change]
    steps: list[Table]  # see `steps.py`
    variants: list[Table]
    lesson: Table  # the other keys of its lesson
    scenario: Table  # the other keys of the file, such as `title` and `plots`
    is_seed_chosen: bool = True  # if not, a lesson leaves out a seed that it does not need

    @classmethod
    def of(cls, origin: AnyOrigin, *, is_seeded: bool) -> Self:
        """Open an origin that has a seed and no snapshot."""
        assert origin.seed is not None
        tables = scenario_tables(origin)
        edits, lesson = tables.pop("edits", []), tables.pop("lesson", {})
        steps, variants = lesson.pop("steps", []), lesson.pop("variants", [])
        for key in ("world", "seed", "params"):
            tables.pop(key, None)
        if variants and (handout := origin.briefing.handout):
            lesson["control"] = control_name(handout.lesson)  # or a change could make it another
        if not origin.briefing.handout:
            lesson["locked"] = True
        changes = changes_of(load_world(origin.world), edits, variants)
        steps, params = [opened_step(each) for each in steps], dict(origin.params)
        return cls(
            origin.world, origin.seed, is_seeded, params, changes, steps, variants, lesson, tables
        )

    @property
    def world(self) -> AnyWorld:
        return load_world(self.world_name)

    @property
    def own_name(self) -> str:
        return str(self.lesson.get("name", OWN_NAME))

    @property
    def variant_names(self) -> list[str]:
        """The name of the unchanged world, and then those of its variants."""
        return [self.own_name, *(each["name"] for each in self.variants)]

    @property
    def control(self) -> str:
        """The name of the variant that the others are compared with."""
        return str(self.lesson.get("control", self.own_name))

    @property
    def states_its_seed(self) -> bool:
        """Whether everyone gets the same run. Until that is chosen, pupils do only if they must."""
        if self.is_seed_chosen or not (self.is_seeded and self.steps):
            return self.is_seeded
        # What is done at a place, such as a meteor, may miss the land of another seed's map.
        edits = (edit for each in self._timed(self.changes) for edit in each.edits)
        is_general = all(isinstance(edit, SetParams | Ramp | Track) for edit in edits)
        return not is_general or self.needs_its_seed()

    def choose_seed(self, is_seeded: bool) -> None:
        self.is_seeded, self.is_seed_chosen = is_seeded, True

    def differs(self, variant: Table) -> bool:
        """Whether a variant is any different from the unchanged world."""
        own = as_dict(self.world.params()) | self.params
        params = checked(self.world.params, variant.get("params", {}))
        timed = (name for each in self.changes for e in each.edits for name in e.get("values", ()))
        return bool(
            variant.get("edits")
            or any(variant["name"] in each.left_out_of for each in self.changes)
            or any(value != own[name] for name, value in params.items())
            or params.keys() & set(timed)  # its value holds against those changes
        )

    def give_an_end(self) -> int:
        """Return the step at which runs end. If there is none, take the world's usual one."""
        return int(self.scenario.setdefault("stop_at", self.world.default_steps))

    def lock(self) -> None:
        """Lock everything, as a new lesson has it, unless some parameters are locked already."""
        self.lesson["locked"] = self.lesson.get("locked") or True

    def copy(self) -> Self:
        return deepcopy(self)

    # What it makes

    def origin(self) -> AnyOrigin:
        """The scenario, as its file would open. Raises SandboxError if it has a mistake."""
        draft = self.copy()
        tables = draft.scenario | {"world": self.world_name, "params": self.params}
        if self.states_its_seed:
            tables["seed"] = self.seed
        if self.steps:
            tables.pop("challenge", None)  # a scenario cannot have both
            left_out = names_left_out(self.world, draft.changes, draft.variants)
            pairs = zip(draft.variants, left_out, strict=True)
            tables["lesson"] = draft.lesson | {
                "variants": [each | {"without": names} for each, names in pairs],
                "steps": [written_step(step) for step in draft.steps],
            }
        tables["edits"] = [edit for change in draft.changes for edit in change.edits]
        return origin_of_tables(tables)

    def world_origin(self) -> AnyOrigin:
        """Its world alone, for the writer to try and to change. No lock or challenge holds."""
        schedule = schedule_of(self._timed(self.changes))
        known = {"step", *(each.name for each in self.world.metrics), *added_metrics(schedule)}
        plots = msgspec.convert(self.scenario.get("plots", ()), tuple[Plot, ...])
        plots = tuple(plot for plot in plots if known.issuperset(all_read(plot.metrics, known)))
        briefing = Briefing(self.scenario.get("title", ""), paused=True, plots=plots)
        layout = self.scenario.get("layout", "")
        return Origin(self.world_name, self.seed, dict(self.params), layout, schedule, briefing)

    def tracked_metrics(self) -> list[str]:
        """The metrics that its tracked groups add, whichever part of it tracks them."""
        edits = [edit for each in self.changes for edit in each.edits]
        edits += [edit for each in (*self.variants, *self.steps) for edit in each.get("edits", ())]
        tracking = (edit for edit in edits if edit["edit"] == "track" or "track" in edit)
        return added_metrics([timed_edit(self.world, edit) for edit in tracking])

    def needs_its_seed(self) -> bool:
        """Whether a change names an individual, which another seed would make someone else."""
        return any(map(_is_about_one_run, self._timed(self.changes)))

    # Changing its world

    def set_parameters(self, values: Mapping[str, object]) -> None:
        """Set the values with which the world starts. No change at step 0 then overrides them."""
        self.params |= (asked := checked(self.world.params, values))
        for change in (each for each in self.changes if each.step == 0):
            kept = []
            for timed in self._timed([change]):
                edit = timed.edits[0]
                if left := edit if isinstance(edit, Ramp) else without(edit, asked, seed=False):
                    kept.append(replace(timed, edits=(left,)))
            change.edits = plain_tables(kept)
        self.changes = [each for each in self.changes if each.edits]

    def add(self, edit_group: EditGroup[Any]) -> None:
        """Take in what was done by hand. A parameter that was set holds from the start."""
        if values := parameters_set([edit_group]):
            self.set_parameters(values)
        else:
            self.add_change(edit_group)

    def add_change(self, edit_group: EditGroup[Any]) -> None:
        self.changes.append(Change(plain_tables([edit_group])))
        self.is_seeded |= names_an_individual(edit_group)

    def take_back(self, edit_group: EditGroup[Any], params: Mapping[str, Value]) -> None:
        """Forget what was done by hand and undone. `params` are those that then hold."""
        for name in parameters_set([edit_group]):
            self.params[name] = params[name]
        edits = plain_tables([edit_group])
        if made := [at for at, each in enumerate(self.changes) if each.edits == edits]:
            del self.changes[made[-1]]

    def start_from(self, start: AnyOrigin) -> None:
        """Take another world, and keep the words. Later changes go on being left out as before."""
        other, old = self.of(start, is_seeded=self.is_seeded), self.changes

        def untimed(change: Change) -> list[Table]:
            return [edit | {"step": 0} for edit in change.edits]

        for change in other.changes:
            alike = (each.left_out_of for each in old if untimed(each) == untimed(change))
            change.left_out_of = next(alike, [])
        self.params, self.changes = other.params, other.changes
        self.scenario["layout"] = start.layout

    # Changing its variants

    def add_variant(self) -> None:
        """Add a variant that changes nothing yet. The first is the control."""
        names = ["Control"] * (not self.variants) + [f"Variant {at}" for at in range(2, 20)]
        self.variants.append({"name": next(e for e in names if e not in self.variant_names)})
        if len(self.variants) == 1:
            self.lesson["control"] = self.variants[0]["name"]

    def rename_variant(self, old: str, new: str) -> None:
        if old == self.own_name:
            self.lesson["name"] = new
        for variant in self.variants:
            if variant["name"] == old:
                variant["name"] = new
        self._replace_references(old, new)

    def remove_variant(self, name: str) -> None:
        """Remove a variant. A step that starts it keeps its name, which is then a mistake."""
        self.variants = [each for each in self.variants if each["name"] != name]
        if self.lesson.get("control") == name:
            self.lesson["control"] = self.own_name
        for names in (
            *(change.left_out_of for change in self.changes),
            *(step.get("repeat", {}).get("beside", []) for step in self.steps),
        ):
            names[:] = [each for each in names if each != name]

    def _replace_references(self, old: str, new: str) -> None:
        def renamed(value: Any) -> Any:
            if isinstance(value, list):
                return [renamed(each) for each in value]
            return new if value == old else value

        def walk(table: Table) -> None:
            for key, value in table.items():
                if key in _NAMES_A_VARIANT:
                    table[key] = renamed(value)
                elif isinstance(value, dict):
                    walk(value)

        for table in (self.lesson, *self.steps):
            walk(table)
        for change in self.changes:
            change.left_out_of = renamed(change.left_out_of)

    def _timed(self, changes: Iterable[Change]) -> list[EditGroup[Any]]:
        return [timed_edit(self.world, edit) for change in changes for edit in change.edits]


def parameters_set(journal: Iterable[EditGroup[Any]]) -> dict[str, Value]:
    """The values that were set in the Parameters dock. A named act, such as an ice age, is not."""
    values: dict[str, Value] = {}
    for group in journal:
        if not group.name and all(isinstance(edit, SetParams) for edit in group.edits):
            for edit in group.edits:
                values |= edit.values
    return values


def plain_tables(timed: Iterable[EditGroup[Any]]) -> list[Table]:
    tables: list[Table] = without_nones(tables_of(timed))
    return tables


def _is_about_one_run(timed: EditGroup[Any]) -> bool:
    # A world that was kept as it stood tracks individuals that it has placed itself.
    is_placed = timed.step == 0 and isinstance(timed.edits[0], Track)
    return names_an_individual(timed) and not is_placed

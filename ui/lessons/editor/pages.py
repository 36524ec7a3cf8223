"""The editor's pages about the lesson as a whole: its world, its variants and its pupils."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from sandbox.engine.lesson import GENERATION, MAX_VARIANTS
from sandbox.engine.timed_edits import Table
from sandbox.kit.metrics import MAX_PLOTS
from sandbox.kit.params import find, parameters, typed
from sandbox.storage.drafts.changes import Change
from sandbox.storage.drafts.titles import described, measures_of
from sandbox.util.text import is_name

from ...common import theme
from ...common.widgets import STRETCH, button, label
from .form import LAST_STEP, Owner
from .picker import Option
from .world_fields import WorldForm

CHART_PAGE = "Lesson"
SET_UP = (
    "Set the world up in the window, with its parameters, tools and Designer. A parameter holds "
    "from the start, and anything else happens at the {} at which you do it."
)
VARIANTS = (
    "A variant is this world with something changed, such as a control. A step's button can start "
    "it, with the same seed."
)
LOCKED = "Pupils cannot change parameters."
UNLOCKED = (
    "Pupils can change any parameter that is not locked. The run still counts, but it is charted "
    "apart, and the marks sheet names the change. A run in which one was changed and put back "
    "does not count."
)
OFFERED = "A parameter that a step offers or sets is never locked."
NO_TOOLS = "The tools will not change the world."
TOOLS_SPOIL = "The tools work, but a run that was changed with them does not count."
TOOLS_COUNT = "The tools work, and a run that was changed with them counts."


class WorldPage(WorldForm):
    def __init__(self, owner: Owner, commands: Sequence[QAction]) -> None:
        """`commands` open the window's own ways to set the world up."""
        super().__init__(owner)
        scenario = self.draft.scenario
        self.add("Title", self.key_line("Title", scenario, "title", 200))
        hint = "What the world is, and what to look for"
        self.add("", self.text("Introduction", scenario, "text", 100_000, hint))
        caption = f"Runs end at {self.step_name}"
        end = self.number(caption, scenario, "stop_at", (1, LAST_STEP), "never")
        self.add("", label(caption), end, STRETCH)
        if not self.draft.steps:  # a lesson always does
            self.add("", self.key_tick("It opens paused", scenario, "paused"))
        if self.draft.steps and "challenge" in scenario:
            self.note("A lesson cannot also be a challenge, so the challenge will be left out.")

        self.heading("How the world starts")
        self.note(SET_UP.format(self.step_name))
        buttons = [button(e.iconText(), e.trigger, help=e.statusTip()) for e in commands]
        for first in range(0, len(buttons), 2):
            self.add("", *buttons[first : first + 2], STRETCH)
        self._add_changes()
        self._add_charts()
        self._add_parameters()

    def _add_parameters(self) -> None:
        values, declared = self.draft.params, parameters(self.world.params).values()
        changed = [each for each in declared if values.get(each.name, each.default) != each.default]
        self.heading("Its own parameters")
        for each in changed:
            value = typed(values[each.name])
            self.add("", label(each.title, wrap=True), label(value))
        self.note(f"Every {'other ' * bool(changed)}parameter has its usual value.")

    def _add_changes(self) -> None:
        changes = self.draft.changes

        def add(name: str) -> None:
            changes.append(Change(self.take_edits(name, is_timed=True)))

        self.heading("What is done to it")
        for at, change in enumerate(changes):
            remove = partial(changes.pop, at)
            self.add_edit(change.edits, f"change {at + 1}", remove, is_timed=True, in_world=True)
        options = partial(self.edit_options, movable=False)
        name = "Change a Parameter Later"
        self.add("", self.picking(f"{name}…", name, options, add, in_world=True), STRETCH)

    def _add_charts(self) -> None:
        plots = self.draft.scenario.get("plots", [])

        def add(metric: str) -> None:
            curve = {"metric": metric, "colour": theme.SERIES[len(plots) % len(theme.SERIES)]}
            page = plots[-1]["page"] if plots else CHART_PAGE
            plot = {"page": page, "axis": measures_of(self.draft)[metric].title, "curves": [curve]}
            self.draft.scenario["plots"] = [*plots, plot]

        self.heading("Its own charts")
        for at, plot in enumerate(plots):
            remover = self.remover(f"chart {at + 1}", partial(plots.pop, at), in_world=True)
            self.add("", label(f"{plot['axis']}, on the page {plot['page']}", wrap=True), remover)
        if len(plots) < MAX_PLOTS:
            adder = self.picking("Add a Chart…", "Add a Chart", self.measure_options, add, True)
            self.add("", adder, STRETCH)


class VariantsPage(WorldForm):
    def __init__(self, owner: Owner) -> None:
        super().__init__(owner)
        draft = self.draft
        self.note(VARIANTS)
        if draft.variants:
            self.add("Your world is called", self._name("Name of your world", 0))
        for at, variant in enumerate(draft.variants, 1):
            self._add_variant(at, variant)
        self.heading()
        if len(draft.variants) < MAX_VARIANTS:
            text = "Add Another Variant" if draft.variants else "Add a Control"
            self.add("", self.button(text, draft.add_variant, "Add a Variant"), STRETCH)

    def _name(self, name: str, at: int) -> QWidget:
        """A field for a variant's name. One that is empty or taken is not kept."""

        def rename(new: str) -> None:
            if is_name(new) and new not in self.draft.variant_names:
                self.draft.rename_variant(self.draft.variant_names[at], new)

        def finish() -> None:
            names = self.draft.variant_names
            if at < len(names) and made.text().strip() != names[at]:
                made.setText(names[at])
                self.owner.show_problem("Each variant needs a name of its own.")

        made = self.line(name, self.draft.variant_names[at], rename, 60)
        made.editingFinished.connect(finish)
        return made

    def _add_variant(self, at: int, variant: Table) -> None:
        draft, where = self.draft, f"variant {at}"
        self.heading()
        remover = self.remover(where, lambda: draft.remove_variant(variant["name"]))
        self.add(f"Variant {at}", self._name(f"Name of {where}", at), remover)

        def make_control(is_on: bool) -> None:
            draft.lesson["control"] = variant["name"] if is_on else draft.own_name

        is_control = draft.control == variant["name"]
        text = "This is the control"
        self.add("", self.tick(text, is_control, make_control, f"{text}: {where}"))
        params, edits = variant.setdefault("params", {}), variant.setdefault("edits", [])
        for name in params:
            title = find(self.world.params, name).title
            usual = typed(self.value_at_start(name))
            remover = self.remover(f"{title} from {where}", partial(params.pop, name))
            caption = label(f"{title}, in place of {usual}", wrap=True)
            self.add("", caption, self.value(params, name, where), remover)
        left_out = [each for each in draft.changes if variant["name"] in each.left_out_of]
        for change in left_out:
            words = f"{described(self.world, change.edits)} ({self.when(change)})"
            keep = partial(lambda each: each.left_out_of.remove(variant["name"]), change)
            remover = self.remover(f"from {where}: without {words}", keep)
            self.add("", label(f"Without: {words}", wrap=True), remover)
        for index, edit in enumerate(edits):
            name = f"change {index + 1} of {where}"
            self.add_edit([edit], name, partial(edits.pop, index), is_timed=True)
        if not (params or edits or left_out):
            self.note("So far it is the same as your world.")
        self._add_adders(where, variant)

    def _add_adders(self, where: str, variant: Table) -> None:
        def differences() -> list[Option]:
            help = "Leave this change out of the variant."
            left_out = [
                Option(e, f"Without: {described(self.world, e.edits)} ({self.when(e)})", help)
                for e in reversed(self.draft.changes)
                if variant["name"] not in e.left_out_of
            ]
            others = self.parameter_options(lambda each: each.name not in variant["params"])
            return [*left_out, *others]

        def differ(chosen: str | Change) -> None:
            if isinstance(chosen, Change):
                chosen.left_out_of.append(variant["name"])
            else:
                variant["params"][chosen] = self.value_at_start(chosen)

        def add(chosen: str | Change) -> None:
            variant["edits"] += self.take_edits(chosen, is_timed=True)

        options = partial(self.edit_options, movable=True)
        self.add(
            "",
            self.picking("What Differs…", f"What differs in {where}", differences, differ),
            self.picking("Add a Later Change…", f"A later change in {where}", options, add),
            STRETCH,
        )


class PupilsPage(WorldForm):
    def __init__(self, owner: Owner) -> None:
        super().__init__(owner)
        draft, lesson = self.draft, self.draft.lesson
        runs = {True: f"The same for all (seed {draft.seed})", False: "Different for each"}
        is_same = draft.states_its_seed
        self.add("Pupils' runs", self.choice("Pupils' runs", runs, is_same, draft.choose_seed))
        if is_same:
            self.note("Everyone gets the run that you see in the window.")
        elif draft.needs_its_seed():
            self.note(
                "A change names an individual, and in another run that is someone else.", "bad"
            )
        else:
            self.note(
                "Each opening takes a new seed, which also draws any random map or maze anew."
            )
        if not draft.steps:
            return
        if any(each.name == GENERATION for each in self.world.metrics):
            is_on, show = (
                lesson.get("generations", True),
                partial(lesson.__setitem__, "generations"),
            )
            self.add("", self.tick("Show them time in generations", is_on, show))
        self.heading("What pupils may change")
        locked = lesson.get("locked", False)
        locks: dict[str, object] = {"none": False, "some": [], "all": True}
        titles = {"none": "Nothing", "some": "Some parameters", "all": "Everything"}
        now = "some" if isinstance(locked, list) else "all" if locked else "none"
        self.add(
            "Locked", self.choice("Locked", titles, now, lambda to: lesson.update(locked=locks[to]))
        )
        if now == "some":
            self.add_parameter_list(lesson, "locked", "Lock a Parameter")
        self.note(f"{LOCKED if now == 'all' else UNLOCKED} {OFFERED}")
        self.add("", self.key_tick("They are meant to use the tools", lesson, "tools"))
        without_tools = NO_TOOLS if now == "all" else TOOLS_SPOIL
        self.note(TOOLS_COUNT if lesson.get("tools") else without_tools)

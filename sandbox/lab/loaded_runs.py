"""Read finished runs from a sweep's folder, or from a folder of saved worlds."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Protocol

from msgspec import structs

from ..analysis.groups.population_table import population_table
from ..catalog import load_world
from ..engine.edit_fields import is_edit_field, short_name
from ..errors import SandboxError, quoted
from ..kit.metrics import Metric
from ..kit.params import Value, find, parameters, typed
from ..kit.world import AnyWorld
from ..lessons.marks_sheet import ClassWork, class_work, is_class
from ..lessons.teachers_marks import MARKS_FILE
from ..lessons.variants import control_name
from ..records.history import MetricRows
from ..records.metric_names import unknown_metric
from ..storage.document import Document
from ..storage.sources import configured, launch, resolve, schedule_notice
from ..util.files import StrPath, path_of
from ..util.text import counted, tidy
from .design import REACHED, UNTIL, Outcome, Setting, value_labels
from .folder import DESCRIPTION, POPULATIONS, SAVES, SERIES, SOURCES, TOTALS, Folder
from .plan import milestone_column
from .populations import Columns
from .saved_runs import (
    RunsOfFile,
    SavedRun,
    control_first,
    duplicates_among,
    read_save,
    with_briefing,
)
from .task import start_run

MAX_SAVES = 2_000
OTHER_RULES = (
    "The world's code has changed since the sweep, so this run may differ from its record."
)
# Figures and tables that were written beside the saves are skipped silently.
_OUTPUTS = (".png", ".svg", ".csv", ".html", ".mp4", ".gif", ".pdf")

# A setting's number, a treatment's name, or parameters' values: as `KEY=VALUE,…` or in a dict.
Choice = str | int | Mapping[str, Value]


class ReadSeries(Protocol):
    def __call__(
        self, outcome: Outcome, names: Sequence[str], /, totals: bool = True
    ) -> MetricRows:
        """Read a run's rows of the named metrics. It is quicker without the totals for means."""


@dataclass(frozen=True)
class LoadedRuns:
    """The finished runs of a sweep, or of a folder of saves, grouped into settings."""

    world: AnyWorld
    settings: Sequence[Setting]
    metrics: tuple[str, ...]
    outcomes: Sequence[Outcome]
    series: ReadSeries
    reopen: Callable[[Outcome], Document]  # a sweep's run at its start; a save where it stands
    population: Callable[[Outcome], Columns | None]  # its last, if that was kept
    why_no_population: str
    steps: int | None = None  # that a sweep asked of each run
    best_columns: tuple[str, ...] = ()  # of a sweep that records the best so far
    unread: tuple[str, ...] = ()  # a sentence for each file that was left out
    class_work: ClassWork | None = None  # if the saves are a lesson's hand-ins
    regroup: Callable[[], "LoadedRuns"] | None = None  # a class, by the teacher's latest marks
    seed_caveat: str = ""  # if a run of an older sweep is not independent of the save it began from
    until: str = ""  # the condition at which a sweep's runs stop
    own_outcomes: tuple[str, ...] = ()  # as a sweep's design has these two
    measures: tuple[str, ...] = ()
    # If they are aligned: the step that each now counts from, by its setting and file.
    starts: Mapping[tuple[int, str], int] | None = None
    seeds_asked: int = 0  # by a sweep, for each setting

    def metric(self, name: str) -> Metric:
        """Find a metric that has a value at each step."""
        if name in self.own_outcomes:
            raise SandboxError(f"{name} has one value for each run, and none for each step")
        if name in (REACHED, UNTIL) and name not in self.metrics:
            raise SandboxError(f"only a sweep with `until` has {name}")
        return metric_named(self.world, (*self.own_outcomes, *self.metrics), name)

    @property
    def time_axis(self) -> str:
        """What its steps are, such as "turn"."""
        return self.world.step_name + ("" if self.starts is None else "s since the start")

    @cached_property
    def _value_labels(self) -> dict[str, dict[Value, str]]:
        names = self.settings[0].values
        return {name: value_labels(each.values[name] for each in self.settings) for name in names}

    def value_label(self, setting: Setting, name: str) -> str:
        return self._value_labels[name][setting.values[name]]

    def labels(self) -> dict[int, str]:
        """A label for each setting, naming only what differs between the settings."""
        treatments = {each.number: each.treatment for each in self.settings}
        if self.class_work and len(set(treatments.values())) == len(treatments):
            return treatments
        first = self.settings[0]
        names = [
            name
            for name, value in first.values.items()
            if any(each.values[name] != value for each in self.settings)
        ]
        named = not names or any(each.treatment != first.treatment for each in self.settings)
        # A teacher knows a parameter by its title.
        words = {e: f"{find(self.world.params, e).title} " for e in names if self.class_work}
        return {
            each.number: ", ".join(
                [each.treatment] * named
                + [words.get(name, f"{name}=") + self.value_label(each, name) for name in names]
            )
            for each in self.settings
        }

    def matching(self, words: Choice) -> list[Setting]:
        """The settings that a choice picks out. A value may be given as its label rounds it."""
        if isinstance(words, Mapping):
            words = ",".join(f"{name}={typed(value)}" for name, value in words.items())
        text = str(words).strip()
        found = [each for each in self.settings if str(each.number) == text]
        found = found or [each for each in self.settings if tidy(each.treatment) == tidy(text)]
        parts = [part.strip() for part in text.split(",")]
        found = found or [
            each for each in self.settings if all(self._fits(each, part) for part in parts)
        ]
        if not found:
            known = "; ".join(f"{at}: {label}" for at, label in list(self.labels().items())[:20])
            raise SandboxError(f"no setting is {quoted(words)}. There are {known}")
        return found

    def only(self, choices: Choice | Iterable[Choice]) -> "LoadedRuns":
        """The runs of the settings that any of the choices picks out."""
        if isinstance(choices, str | Mapping) or not isinstance(choices, Iterable):
            choices = [choices]
        numbers = {each.number for choice in choices for each in self.matching(choice)}
        if not numbers:
            raise SandboxError("only needs at least one setting")
        settings = [each for each in self.settings if each.number in numbers]
        outcomes = [each for each in self.outcomes if each.setting in numbers]
        return replace(self, settings=settings, outcomes=outcomes)

    @property
    def milestone(self) -> str:
        return milestone_column(self.world)

    @property
    def timed(self) -> str:
        """The column that a summary times. Runs that `until` stops may miss the milestone."""
        return UNTIL if self.until else self.milestone

    @property
    def timed_event(self) -> str:
        """What that column times, in words."""
        return self.until or self.milestone.removeprefix("steps_to_").replace("_", " ")

    def filled_up(self, outcome: Outcome) -> bool:
        """Whether a run stopped because it reached its world's population limit."""
        return outcome.finished and "population_limit" in parameters(self.world.params)

    def start_of(self, outcome: Outcome) -> int:
        return int(self.series(outcome, self.metrics[:1], totals=False).steps[0])

    def is_cut_short(self, outcome: Outcome) -> bool:
        """Whether a sweep's run filled up before its last step, and before it met `until`."""
        if self.steps is None or outcome.has_reached or not self.filled_up(outcome):
            return False
        return outcome.step - self.start_of(outcome) < self.steps

    def is_final(self, outcome: Outcome) -> bool:
        """Whether a run's last value also stands for all later steps."""
        return outcome.has_reached or (outcome.finished and not self.filled_up(outcome))

    @property
    def missing_caveat(self) -> str:
        """A warning that the folder lacks runs that its sweep asked for, or ""."""
        asked = self.seeds_asked * len(self.settings)
        if (missing := asked - len(self.outcomes)) <= 0:
            return ""
        return f"The sweep is unfinished: it lacks {missing:,} of {counted(asked, 'run')}."

    @property
    def milestone_caveat(self) -> str:
        """A warning that some milestones were read from a thinned history, or ""."""
        if not (gaps := [each.milestone_gap for each in self.outcomes if each.milestone_gap]):
            return ""
        return (
            f"{self.milestone} is approximate for {counted(len(gaps), 'save')}: only some steps "
            f"were kept, so it may be late by up to {counted(max(gaps), 'step')}."
        )

    def _fits(self, setting: Setting, part: str) -> bool:
        name, equals, value = part.partition("=")
        if not equals:
            return part.lower() == setting.treatment.lower()
        if is_edit_field(name):
            return any(
                short_name(each) == short_name(name)
                and value.strip() in (self.value_label(setting, each), typed(own), str(own))
                for each, own in setting.values.items()
            )
        parameter = find(self.world.params, name)
        if parameter.name not in setting.values:
            return False
        if value.strip() == self.value_label(setting, parameter.name):
            return True
        return setting.values[parameter.name] == parameter.read(value)


def metric_named(world: AnyWorld, known: Sequence[str], name: str) -> Metric:
    """Find the metric that a user means by `name`, in any case."""
    if not isinstance(name, str):
        raise SandboxError(f"give each metric's name on its own, not {quoted(name)}")
    folded = {each.lower(): each for each in known}
    found = name if name in known else folded.get(name.strip().lower())
    if found is None:
        raise SandboxError(unknown_among("metric", name, known))
    described = (each for each in world.metrics if each.name == found)
    return next(described, Metric(found, found, "A tracked count."))


def unknown_among(what: str, word: str, known: Sequence[str]) -> str:
    """Say that `word` is no known `what`, and list those that are."""
    told = unknown_metric(word, known, what)
    return f"{told}{'' if told.endswith('?') else '.'} There are: {', '.join(known)}"


def load_runs(where: StrPath) -> LoadedRuns:
    """Read a sweep's folder, a folder of saved worlds, or one saved world."""
    path = path_of(where)
    try:
        if (path / DESCRIPTION).is_file():
            return _of_sweep(Folder(path))
        if path.is_dir():
            return _of_saves(
                path, sorted(set(_files_in(path)) - {path / MARKS_FILE}), is_whole=True
            )
        if path.is_file():
            return _of_saves(path.parent, [path], is_whole=False)
    except OSError as error:
        raise SandboxError(f"{path}: {(error.strerror or str(error)).lower()}") from None
    raise SandboxError(f"{path}: no such folder")


def _of_sweep(folder: Folder) -> LoadedRuns:
    design = folder.design
    if not folder.settings:
        raise SandboxError(f"{folder.path / DESCRIPTION}: it describes no setting")

    def reopen(outcome: Outcome) -> Document:
        setting = folder.settings[outcome.setting - 1]
        source = folder.path / design.treatment(setting).file
        origin = design.edited(folder.stated_in_full(resolve(source)), setting)
        overrides = design.overrides(setting)
        if origin.snapshot:
            timeline = start_run(origin, outcome.seed, overrides, folder.forks(outcome.seed))
        else:
            schedule = folder.schedule_of(origin, setting)
            origin = structs.replace(configured(origin, outcome.seed, overrides), schedule=schedule)
            timeline = launch(origin)
        notice = schedule_notice(timeline)
        if folder.has_other_plugin_code() or folder.description.rules != timeline.world.rules:
            notice = OTHER_RULES
        steps = int(outcome.until) if outcome.has_reached else design.steps
        return with_briefing(Document(timeline, notice=notice), stop_at=timeline.step + steps)

    outcomes = list(folder.outcomes().values())
    world = load_world(design.world)
    why = (
        "Repeat the sweep with populations on, and it makes them again"
        if folder.description.has_populations
        else "The sweep was begun by a version that kept none. Repeat it with --saves or "
        "saves=True, or in a new folder, and it makes them again"
    )
    return LoadedRuns(
        world,
        folder.settings,
        design.metrics,
        outcomes,
        folder.series,
        reopen,
        folder.population,
        why,
        design.steps,
        design.best,
        seed_caveat=_seed_caveat(folder, outcomes),
        until=design.until,
        own_outcomes=design.own_outcomes,
        measures=tuple(design.measures),
        seeds_asked=folder.count_seeds(),
    )


def _seed_caveat(folder: Folder, outcomes: Sequence[Outcome]) -> str:
    unforked = {each.seed for each in outcomes if not folder.forks(each.seed)}
    if not (reused := unforked and unforked & folder.seeds_of_sources()):
        return ""
    return (
        f"Seed {min(reused)} is the saved world's own. An older version gave its runs random "
        "numbers that the world had used, so they may repeat its history. "
        "Sweep again into a new folder."
    )


def files_read(folder: Path) -> Iterator[Path]:
    """The files that `load_runs` may open."""
    if not (folder / DESCRIPTION).exists():
        return _files_in(folder)
    parts = (folder.glob(f"{part}/*") for part in (SERIES, TOTALS, SOURCES, POPULATIONS, SAVES))
    return chain([folder / DESCRIPTION], *parts)


def _files_in(folder: Path) -> Iterator[Path]:
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        if DESCRIPTION in names:
            raise SandboxError(f"{folder} is not a sweep's folder, but {parent} is")
        for name in names:
            if not name.startswith(".") and not name.lower().endswith(_OUTPUTS):
                if (count := count + 1) > MAX_SAVES:
                    raise SandboxError(f"{folder} holds over {MAX_SAVES:,} files, and no sweep")
                yield Path(parent, name)


def _of_saves(folder: Path, paths: list[Path], is_whole: bool) -> LoadedRuns:
    files, unread = [], []
    for path in paths:
        try:
            if path.name == MARKS_FILE:
                raise SandboxError(f"{path}: these marks count only when their folder is opened")
            files.append(read_save(path, path.relative_to(folder).as_posix()))
        except SandboxError as error:
            unread.append(str(error))
    if not files:
        raise SandboxError("\n".join([f"{folder} holds no sweep and no saved world", *unread[:20]]))
    if is_class([each.hand_in for each in files]):
        return _of_class(folder, files, unread, is_whole)
    saves = [each.runs[0] for each in files]
    [(name, _)] = Counter(save.world for save in saves).most_common(1)
    unread += [
        f"{folder / save.outcome.file}: it is of {save.world}, and most are of {name}"
        for save in saves
        if save.world != name
    ]
    saves = [save for save in saves if save.world == name]
    duplicates = duplicates_among(saves)
    unread += [f"{folder / file}: {why}" for file, why in sorted(duplicates.items())]
    saves = control_first([save for save in saves if save.outcome.file not in duplicates])
    return _loaded(saves[0], saves, unread, None)


def _of_class(
    folder: Path, files: list[RunsOfFile], unread: list[str], is_whole: bool
) -> LoadedRuns:
    work = class_work([each.hand_in for each in files], folder, is_whole)
    runs = {each.hand_in.file: each.runs for each in files}
    saves = [
        replace(run, title=work.name_of(hand_in, run.variant), variant=None)
        for hand_in in sorted(work.hand_ins, key=lambda each: Path(each.file))
        for run in runs[hand_in.file][0 if hand_in.counts_open_run else 1 :]
        if work.pools(hand_in, run.variant)
    ]
    # The control comes first, with the parameters that most pupils had.
    sizes, lesson = Counter(save.kind for save in saves), work.lesson
    saves.sort(key=lambda save: (-sizes[save.kind], len(save.changes), save.kind))
    saves.sort(key=lambda save: (save.title != control_name(lesson), save.title != lesson.name))
    left_out = [f"{folder / each.file}: {each.status} ({each.reason})" for each in work.left_out]
    left_out += [f"{folder / MARKS_FILE}: {work.lost_notice}"] * bool(work.lost_notice)
    loaded = _loaded(runs[work.model.file][0], saves, unread + left_out, work)
    return replace(loaded, regroup=partial(_of_class, folder, files, unread, is_whole))


def _loaded(
    sample: SavedRun, saves: list[SavedRun], unread: list[str], work: ClassWork | None
) -> LoadedRuns:
    """Group saves into settings. `sample` gives the world, since a class may have no saves."""
    world = load_world(sample.world)
    defaults = {
        key: parameter.default
        for key, parameter in parameters(world.params).items()
        if any(key in save.changes for save in saves)
    }
    settings: dict[object, Setting] = {}
    outcomes, found = [], {}
    for save in saves:
        setting = Setting(len(settings) + 1, save.treatment, defaults | save.changes)
        number = settings.setdefault(save.kind, setting).number
        outcomes.append(replace(save.outcome, setting=number))
        found[number, save.outcome.file] = save

    def population(outcome: Outcome) -> Columns | None:
        save = found[outcome.setting, outcome.file]
        return population_table(save.reopen().timeline) if outcome.digest else None

    return LoadedRuns(
        world,
        list(settings.values()) or [Setting(1, sample.treatment, {})],
        tuple(dict.fromkeys(name for save in saves or [sample] for name in save.history.names)),
        outcomes,
        lambda run, names, totals=True: found[run.setting, run.file].history.under(names),
        lambda outcome: found[outcome.setting, outcome.file].reopen(),
        population,
        "A hand-in keeps only the curves of the runs that a restart ended",
        unread=tuple(unread),
        class_work=work,
    )

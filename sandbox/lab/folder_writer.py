"""Begin a sweep's folder, and add results to it."""

import io
import platform
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from itertools import count, groupby
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..catalog import LISTINGS, app_version, fingerprint, load_world
from ..engine.timeline import Timeline
from ..errors import SandboxError
from ..kit.params import as_dict
from ..storage import savefile
from ..storage.document import Document
from ..storage.scenario import scenario_text
from ..storage.tables import CsvWriter, table
from ..util.files import (
    IN_USE,
    FileInUse,
    StrPath,
    attempting,
    path_of,
    unused_name,
    user_folder,
    write,
)
from .design import MEASURE_ERROR, Outcome, Setting
from .folder import DESCRIPTION, FORMAT, RUNS, SPARE_RUNS, Description, Folder
from .folder_checks import check_folder, subfolders
from .plan import Plan
from .respelling import respell_booleans
from .task import Task, TaskResult

LOCK = ".lock"


class FolderWriter(Folder):
    """A sweep folder that results are being added to."""

    def __init__(self, path: Path, plan: Plan) -> None:
        super().__init__(path)
        self._plan, self._rules = plan, fingerprint(plan.design.world)
        origins = {name: self.stated_in_full(each) for name, each in plan.origins.items()}
        self._origins = {
            each.number: self.design.edited(origins[each.treatment], each) for each in self.settings
        }
        self.finished = self.outcomes()
        self._runs = path / RUNS  # or the spare that takes its rows

    @property
    def notice(self) -> str:
        """What to tell the user if `runs.csv` lacks some runs."""
        if self._runs.name == RUNS:
            return ""
        return (
            f"{self.path / RUNS} is out of date: {IN_USE}. Every run is kept in {self._runs.name}. "
            f"Close {RUNS} and repeat the sweep to update it; no run is made twice."
        )

    def is_complete(self, setting: int, seed: int) -> bool:
        """Whether a run is done, and has every file that the plan asks for."""
        outcome = self.finished.get((setting, seed))
        if outcome is None or outcome.error or outcome.measure_error:
            return False
        # Resuming an older folder does not make all its runs again for what it never kept.
        populations = self._plan.populations and self.description.has_populations
        paths = [self.series_path(outcome)]
        paths += [self.totals_path(outcome)] * (self.design.every > 1)
        paths += [self.population_path(outcome)] * populations
        paths += [self.save_path(outcome)] * self._plan.saves
        return all(path.exists() for path in paths)

    def missing_tasks(self) -> list[Task]:
        """A task for each run that is still to be made, seed by seed."""
        return [
            self._task(setting, seed)
            for seed in self._plan.seeds
            for setting in self.settings
            if not self.is_complete(setting.number, seed)
        ]

    def tasks_to_repeat(self) -> list[Task]:
        """The runs to repeat before changed code adds to the folder: each setting's longest.

        There are none if the code is the same.
        """
        if self.description.app_hash == self._rules.app:
            return []
        by_length = sorted(self.finished.values(), key=lambda each: (each.step, -each.seed))
        longest = {each.setting: each.seed for each in by_length if each.digest}
        return [
            task.bare()
            for task in (self._task(self.settings[at - 1], seed) for at, seed in longest.items())
        ]

    def _task(self, setting: Setting, seed: int) -> Task:
        plan, origin = self._plan, self._origins[setting.number]
        options = plan.populations, plan.saves, self.forks(seed), plan.measures
        # An older folder's families follow first parents only, so its runs restore the save anew.
        is_same = origin.first_parent_lines == plan.origins[setting.treatment].first_parent_lines
        restored = plan.restored.get(setting.treatment) if is_same else None
        return Task(self.design, setting, seed, origin, self._rules, *options, restored)

    def add(self, done: TaskResult) -> bool:
        """Write a result, and its row of `runs.csv` last, so that no row lacks its files.

        False if a recorded run was made again and did not repeat. Then its record stands.
        """
        known = self.finished.get(done.outcome.key)
        differs = known and known.digest not in ("", done.outcome.digest)
        if differs and self.series_path(done.outcome).exists():
            return False
        description = replace(
            self.description,
            population_types=self.description.population_types | done.population_types,
            app_hash=self._rules.app,
            plugin_hash=self._rules.plugin,
        )
        if description != self.description:
            _write_description(self.path, description)
            self.description = description
        self._add_save(done, is_same_run=bool(known and known.digest == done.outcome.digest))
        files: dict[Path, str | bytes] = {
            self.population_path(done.outcome): done.population,
            self.totals_path(done.outcome): done.totals,
            self.series_path(done.outcome): done.series,
        }
        for path, content in files.items():
            if content:
                write(path, content)
            elif known and known.digest != done.outcome.digest:  # it is of the run that is replaced
                with attempting("remove", path):
                    path.unlink(missing_ok=True)
        line = io.StringIO()
        CsvWriter(line).add([self._cells(done.outcome)])
        self.finished[done.outcome.key] = done.outcome
        with attempting("write", self._runs):
            try:
                with self._runs.open("ab") as file:
                    file.write(line.getvalue().encode())
            except PermissionError:
                self.tidy()
        return True

    def _add_save(self, done: TaskResult, is_same_run: bool) -> None:
        """Write a run's save. An existing one is kept, since its user may have played on in it."""
        path = self.save_path(done.outcome)
        if path.exists() and not is_same_run:
            with attempting("rename", path):
                path.rename(unused_name(path, "earlier"))
        if done.save and not path.exists():
            write(path, done.save)

    def tidy(self) -> None:
        """Rewrite `runs.csv` in order, with each run once. If it is in use, write a spare."""
        try:
            with table(self.path / RUNS, self.design.columns) as out:
                out.add(self._cells(self.finished[key]) for key in sorted(self.finished))
            self._runs = self.path / RUNS
        except FileInUse as error:
            self._runs = error.kept
        for spare in list(self.path.glob(SPARE_RUNS)):
            if spare.name != self._runs.name:
                with suppress(OSError):
                    spare.unlink()

    def _cells(self, outcome: Outcome) -> list[object]:
        design = self.design
        row: dict[str, object] = {**outcome.metrics, design.milestone: outcome.milestone}
        row |= outcome.best_cells(design.best) | outcome.own_cells(design.own_outcomes)
        row |= {MEASURE_ERROR: outcome.measure_error} if design.measures else {}
        facts = {"step": outcome.step, "finished": outcome.finished, "digest": outcome.digest}
        known = {"error": outcome.error} if outcome.error else row | facts
        rest = design.columns[len(design.leading) :]
        leading = self.settings[outcome.setting - 1].cells.values()
        return [*leading, outcome.seed, *(known.get(name, "") for name in rest)]


def new_folder(world: str) -> Path:
    """A name that is not yet taken among the user's experiments."""
    paths = (user_folder() / "experiments" / f"{world}-{number}" for number in count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def writing_to(out: StrPath, plan: Plan) -> Iterator[FolderWriter]:
    """Create or reopen a sweep's folder, and lock it while results are added."""
    path = path_of(out)
    with attempting("write", path):
        path.mkdir(parents=True, exist_ok=True)
    with _locked(path):
        check_folder(path, plan)
        _describe(path, plan)
        writer = FolderWriter(path, plan)
        respell_booleans(writer)
        writer.tidy()
        try:
            yield writer
        finally:
            writer.tidy()


def _describe(path: Path, plan: Plan) -> None:
    """Write `sweep.json` and the sources, and create the subfolders."""
    known = (path / DESCRIPTION).exists()
    world = load_world(plan.design.world)
    description = (
        Folder(path).description
        if known
        else Description(
            FORMAT,
            _versions(world.name),
            plan.design,
            [],
            world.rules,
            as_dict(world.params()),
            has_populations=True,
            app_hash=fingerprint(world.name).app,
            plugin_hash=fingerprint(world.name).plugin,
        )
    )
    description.design = replace(description.design, measures=plan.design.measures)
    if description.unforked_seeds is None:
        description.unforked_seeds = description.seeds
    description.seeds = list(dict.fromkeys([*description.seeds, *_stretches(plan.seeds)]))
    _write_description(path, description)
    with attempting("write", path):
        for name in subfolders(plan):
            (path / name).mkdir(exist_ok=True)
    folder = Folder(path)
    for treatment in plan.design.treatments:
        origin = folder.stated_in_full(plan.origins[treatment.name])
        title = origin.briefing.title or treatment.name
        origin = replace(origin, briefing=replace(origin.briefing, title=title))
        text = (
            savefile.encode(Document(Timeline.begin(origin)))
            if origin.snapshot
            else scenario_text(origin)
        )
        write(path / treatment.file, text)


def _write_description(path: Path, description: Description) -> None:
    write(path / DESCRIPTION, msgspec.json.format(msgspec.json.encode(description)) + b"\n")


def _stretches(seeds: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The first and the last of each stretch of consecutive seeds."""
    for _, pairs in groupby(enumerate(sorted(seeds)), lambda pair: pair[1] - pair[0]):
        stretch = [seed for _, seed in pairs]
        yield stretch[0], stretch[-1]


def _versions(world: str) -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "numba")}
    system = {"python": platform.python_version(), "platform": platform.platform()}
    plugin = {"plugin": LISTINGS[world].plugin} if LISTINGS[world].plugin else {}
    return {"demiurge": app_version()} | plugin | libraries | system


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Lock a folder. SQLite's lock works on every platform, and always ends with its process."""
    try:
        lock = sqlite3.connect(path / LOCK, timeout=0)
    except sqlite3.Error:
        raise SandboxError(f"cannot write in {path}") from None
    with closing(lock):
        try:
            lock.execute("pragma journal_mode = off")
            lock.execute("begin exclusive")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise SandboxError(f"another sweep is writing to {path} now") from None
            raise SandboxError(f"cannot write in {path}: {error}") from None
        yield

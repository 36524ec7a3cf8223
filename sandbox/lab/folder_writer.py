"""Begin a sweep's folder or check that it holds the same sweep, and add results to it."""

import io
import platform
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..catalog import LISTINGS, load_world
from ..engine.schedule import overridden
from ..engine.timeline import Timeline
from ..errors import SandboxError, quoted
from ..kit.params import as_dict
from ..storage import savefile
from ..storage.scenario import scenario_text
from ..storage.tables import CsvWriter, table
from ..util.files import (
    IN_USE,
    FileInUse,
    StrPath,
    attempting,
    path_of,
    write,
)
from .design import Design, Outcome
from .folder import (
    DESCRIPTION,
    FORMAT,
    POPULATIONS,
    RUNS,
    SAVES,
    SERIES,
    SOURCES,
    SPARE_RUNS,
    TOTALS,
    Description,
    Folder,
)
from .plan import Plan
from .respelling import respell_booleans
from .task import TaskResult

LOCK = ".lock"


class FolderWriter(Folder):
    """A sweep folder that results are being added to."""

    def __init__(self, path: Path, plan: Plan) -> None:
        super().__init__(path)
        self._plan = plan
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

    def has(self, setting: int, seed: int) -> bool:
        """Whether a run is done, and has every file that the plan asks for."""
        outcome = self.finished.get((setting, seed))
        if outcome is None or outcome.error:
            return False
        # Resuming an older folder does not make all its runs again for what it never kept.
        populations = self._plan.populations and self.description.has_populations
        paths = [self.series_path(outcome)]
        paths += [self.totals_path(outcome)] * (self.design.every > 1)
        paths += [self.population_path(outcome)] * populations
        paths += [self.save_path(outcome)] * self._plan.saves
        return all(path.exists() for path in paths)

    def add(self, done: TaskResult) -> bool:
        """Write a result, and its row of `runs.csv` last, so that no row lacks its files.

        False if a recorded run was made again and did not repeat. Then its record stands.
        """
        known = self.finished.get(done.outcome.key)
        if (
            known
            and known.digest not in ("", done.outcome.digest)
            and self.series_path(known).exists()
        ):
            return False
        types = self.description.population_types
        if not done.population_types.items() <= types.items():
            types.update(done.population_types)
            _write_description(self.path, self.description)
        files: dict[Path, str | bytes] = {
            self.save_path(done.outcome): done.save,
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

    def tidy(self) -> None:
        """Put the rows in order, each run once. They go to a spare if `runs.csv` is in use."""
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
        row |= outcome.best_cells(design.best)
        facts = {"step": outcome.step, "finished": outcome.finished, "digest": outcome.digest}
        known = {"error": outcome.error} if outcome.error else row | facts
        rest = design.columns[len(design.leading) :]
        leading = self.settings[outcome.setting - 1].cells.values()
        return [*leading, outcome.seed, *(known.get(name, "") for name in rest)]


def check_folder(out: StrPath, plan: Plan) -> None:
    """Refuse a folder that holds another sweep, or files that this one would be mixed up with."""
    path = path_of(out)
    with attempting("write", path):
        if (path / DESCRIPTION).exists():
            _check_same(folder := Folder(path), plan.design)
            _check_labels(folder, plan)
        elif path.exists() and not path.is_dir():
            raise SandboxError(f"{path} is a file, and a sweep needs a folder")
        elif path.exists():
            for each in sorted(path.iterdir()):
                hidden = each.name.startswith(".")
                ours = each.name in (RUNS, TOTALS, *_subfolders(plan)) or each.match(SPARE_RUNS)
                if ours or (each.suffix == ".json" and not hidden):
                    raise SandboxError(
                        f"{path} holds {each.name}, and no sweep; choose another folder"
                    )


@contextmanager
def writing_to(out: StrPath, plan: Plan) -> Iterator[FolderWriter]:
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
        )
    )
    description.seeds = list(dict.fromkeys([*description.seeds, *_stretches(plan.seeds)]))
    _write_description(path, description)
    with attempting("write", path):
        for name in _subfolders(plan):
            (path / name).mkdir(exist_ok=True)
    folder = Folder(path)
    for treatment in plan.design.treatments:
        origin = folder.stated_in_full(plan.origins[treatment.name])
        title = origin.briefing.title or treatment.name
        origin = replace(origin, briefing=replace(origin.briefing, title=title))
        text = savefile.encode(Timeline.begin(origin)) if origin.snapshot else scenario_text(origin)
        write(path / treatment.file, text)


def _write_description(path: Path, description: Description) -> None:
    write(path / DESCRIPTION, msgspec.json.format(msgspec.json.encode(description)) + b"\n")


def _subfolders(plan: Plan) -> list[str]:
    wanted = {TOTALS: plan.design.every > 1, POPULATIONS: plan.populations, SAVES: plan.saves}
    return [SERIES, SOURCES, *(name for name in wanted if wanted[name])]


def _stretches(seeds: Iterable[int]) -> Iterator[tuple[int, int]]:
    """The first and the last of each stretch of consecutive seeds."""
    for _, pairs in groupby(enumerate(sorted(seeds)), lambda pair: pair[1] - pair[0]):
        stretch = [seed for _, seed in pairs]
        yield stretch[0], stretch[-1]


def _versions(world: str) -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "numba")}
    system = {"python": platform.python_version(), "platform": platform.platform()}
    plugin = {"plugin": LISTINGS[world].plugin} if LISTINGS[world].plugin else {}
    return {"demiurge": version("demiurge-sandbox")} | plugin | libraries | system


def _check_same(folder: Folder, design: Design) -> None:
    def facts(design: Design, rules: int, plugin: str) -> dict[str, object]:
        return {
            "world": design.world,
            "treatments": [each.name for each in design.treatments],
            "varied parameters": {name: list(values) for name, values in design.vary.items()},
            "order of varied parameters": list(design.vary),
            "set parameters": design.params,
            "steps": design.steps,
            "every": design.every,
            "version of the world's rules": rules,
            "plug-in": plugin,
        }

    theirs = facts(folder.design, folder.description.rules, folder.plugin)
    ours = facts(design, load_world(design.world).rules, LISTINGS[design.world].plugin)
    differing = (
        f"{key}: {theirs[key]} there, {ours[key]} here" for key in ours if ours[key] != theirs[key]
    )
    # A folder keeps its own columns, though a later version may measure more.
    same = folder.design == replace(design, metrics=folder.design.metrics, best=folder.design.best)
    edited = folder.design.plugin_code != design.plugin_code
    otherwise = "the plug-in's code has changed" if edited else "its source has changed"
    difference = next(differing, "" if same else otherwise)
    if difference:
        raise SandboxError(
            f"{folder.path} holds a different sweep ({difference}); choose another folder"
        )


def _check_labels(folder: Folder, plan: Plan) -> None:
    """Version 0.1.0, which recorded no defaults, let an edit at step 0 overrule the sweep."""
    asked = [plan.design.overrides(setting) for setting in folder.settings]
    for name, origin in plan.origins.items():
        overruled = any(overridden(origin, each, seed=True) != origin.schedule for each in asked)
        if overruled and not folder.description.defaults:
            raise SandboxError(
                f"{folder.path} holds runs in which an edit at step 0 of {quoted(name)} overruled "
                "the sweep's settings or seeds; choose another folder"
            )


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """SQLite's lock works on every platform, and ends with its process, however that ends."""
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

"""Read a sweep's folder: `sweep.json`, `runs.csv`, its sources, and the files of each run."""

import csv
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from ..catalog import code_digest, find_world, fingerprint, load_world
from ..engine.baseline import baseline
from ..engine.origin import AnyOrigin
from ..engine.schedule import Schedule, filtered, overridden
from ..engine.timed_edits import family_names
from ..errors import SandboxError, blaming, quoted
from ..kit.capabilities import Best
from ..kit.params import Value, parameters
from ..lessons.teachers_marks import MARKS_FILE
from ..records.history import MetricRows
from ..storage.tables import cell, csv_reader, plain_numbers, text_of
from ..util.files import MEGABYTE, StrPath, decoding, path_of, read_text
from .design import MEASURE_ERROR, UNTIL, Design, Outcome, Setting
from .populations import Columns, read_population

FORMAT = 1
DESCRIPTION, RUNS, SERIES, SOURCES = "sweep.json", "runs.csv", "series", "sources"
TOTALS, POPULATIONS, SAVES = "totals", "populations", "saves"
SPARE_RUNS = "runs-new-*.csv"  # written while another program has runs.csv open
_RECORDS_BELOW = (
    f"{SOURCES}/*",
    *(f"{name}/setting-*-seed-*" for name in (SERIES, TOTALS, POPULATIONS)),
)
MAX_TABLE = 2048 * MEGABYTE
DIGEST_LENGTH = 64


class _Header(msgspec.Struct):
    format: int


class _SavedSeed(msgspec.Struct):
    seed: int


class Description(msgspec.Struct):
    """The contents of `sweep.json`."""

    format: int
    versions: dict[str, str]
    design: Design
    seeds: list[tuple[int, int]]  # the first and the last, of each stretch that was asked for
    rules: int = 1  # the version of the world's rules
    defaults: dict[str, Value] = {}  # of every parameter, when the folder was made
    has_populations: bool = False  # False if it was begun by a version that kept none
    population_types: dict[str, str] = {}  # of each column: bool, int, float or text
    app_hash: str = ""  # of the code that added the latest run, as its `Fingerprint` has them
    plugin_hash: str = ""
    # The stretches of `seeds` that were asked for before a seed forked a save; None for all.
    unforked_seeds: list[tuple[int, int]] | None = None


class Folder:
    """An existing sweep folder, for reading."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with blaming(path / DESCRIPTION), decoding("this is not a sweep's description"):
            text = read_text(path / DESCRIPTION, 16 * MEGABYTE)
            if (found := msgspec.json.decode(text, type=_Header).format) != FORMAT:
                raise SandboxError(f"its format is {found}, and this app reads {FORMAT}")
            self.description = msgspec.json.decode(text, type=Description)
        self.design = self.description.design
        self.plugin = self.description.versions.get("plugin", "")
        if self.plugin:
            with blaming(path):
                find_world(self.design.world, self.plugin)
        self.settings = self.design.settings()

    def stated_in_full(self, origin: AnyOrigin) -> AnyOrigin:
        """Return the origin, with the folder's recorded default for each parameter that it omits.

        In a folder from before version 0.3, families go on following first parents only.
        """
        if self.description.versions.get("demiurge") == "0.1.0":
            lines = (*origin.first_parent_lines, *family_names(origin.schedule))
            origin = replace(origin, first_parent_lines=tuple(dict.fromkeys(lines)))
        if origin.snapshot:
            return origin
        defaults = baseline(origin.world) | self.description.defaults
        known = parameters(load_world(origin.world).params)
        params = {name: value for name, value in defaults.items() if name in known}
        return replace(origin, params=params | origin.params)

    def forks(self, seed: int) -> bool:
        """Whether this seed's runs fork a saved world. Before version 0.3 they reseeded it."""
        unforked = self.description.unforked_seeds
        stretches = self.description.seeds if unforked is None else unforked
        return not any(first <= seed <= last for first, last in stretches)

    def count_seeds(self) -> int:
        """How many different seeds have been asked for. Their stretches may overlap."""
        count, highest = 0, -1
        for first, last in sorted(self.description.seeds):
            count += max(last - max(first - 1, highest), 0)
            highest = max(highest, last)
        return count

    def seeds_of_sources(self) -> set[int]:
        """The seed of each source that is a saved world."""
        seeds = set()
        for file in (each.file for each in self.design.treatments if each.file.endswith(".json")):
            with suppress(SandboxError, msgspec.DecodeError):  # results can do without a source
                text = read_text(self.path / file, MAX_TABLE)
                seeds.add(msgspec.json.decode(text, type=_SavedSeed).seed)
        return seeds

    def schedule_of(self, origin: AnyOrigin, setting: Setting) -> Schedule:
        """The timed edits that a setting's runs were made with.

        Version 0.1, which recorded no defaults, let an edit at step 0 overrule the sweep. Version
        0.2 left out a `set_NAME` at step 0 whenever the sweep gave the parameter NAME. Both call
        themselves 0.1.0.
        """
        asked = self.design.overrides(setting)
        if not self.description.defaults:
            return origin.schedule
        schedule = overridden(origin, asked, seed=True)
        if self.description.versions.get("demiurge") != "0.1.0":
            return schedule
        dropped = {f"set_{name}" for name in asked}
        first = [edit_group for edit_group in schedule if edit_group.step == 0]
        kept = filtered(first, lambda it: None if it.__struct_config__.tag in dropped else it)
        return (*kept, *schedule[len(first) :])

    def has_other_plugin_code(self) -> bool:
        """Whether the world is a plug-in whose code has changed since the folder was begun."""
        if recorded := self.description.plugin_hash:
            return recorded != fingerprint(self.design.world).plugin
        return self.design.plugin_code != code_digest(load_world(self.design.world))

    def outcomes(self) -> dict[tuple[int, int], Outcome]:
        """The outcomes by setting and seed."""
        outcomes = self._outcomes_in(self.path / RUNS)
        for spare in self.path.glob(SPARE_RUNS):
            done = {key: each for key, each in outcomes.items() if not each.error}
            outcomes |= self._outcomes_in(spare) | done
        return dict(sorted(outcomes.items()))

    def _outcomes_in(self, path: Path) -> dict[tuple[int, int], Outcome]:
        """Read one table of runs. A last row that was cut short by a kill is left out."""
        if not path.exists():
            return {}
        outcomes = {}
        with blaming(path):
            lines = read_text(path, MAX_TABLE).split("\n")
            for number, cells in _rows(lines, self.design.columns):
                try:
                    outcome = self._outcome(cells)
                except ValueError as error:
                    if number < len(lines):
                        first = number - "".join(cells).count("\n")  # a genome can span lines
                        raise SandboxError(f"line {first}: {str(error)[:200]}") from None
                else:
                    outcomes[outcome.key] = outcome
        return outcomes

    def series(self, outcome: Outcome, names: Sequence[str], totals: bool = True) -> MetricRows:
        """A run's series, with its `totals` if the series skips steps and the folder has them."""
        design = self.design
        header = [*design.leading, "step", *design.metrics]
        rows = self._read(self.series_path(outcome), header, names, outcome)
        if not totals:
            return rows
        if not (path := self.totals_path(outcome)).exists():
            return rows.totalled()
        wanted = [f"{name}_{part}" for part in ("sum", "steps") for name in names]
        kept = self._read(path, ["step", *design.totals], wanted, outcome)
        if not np.isin(rows.steps, kept.steps).all() or np.isnan(kept.values).any():
            raise SandboxError(f"{path}: it lacks totals for some steps of its series")
        sums = kept.values[kept.steps.searchsorted(rows.steps)]
        return MetricRows(rows.names, rows.steps, rows.values, sums.reshape(len(rows), 2, -1))

    def population(self, outcome: Outcome) -> Columns | None:
        """A run's last population, if it was kept."""
        if not (path := self.population_path(outcome)).exists():
            return None
        return read_population(path, self.design.leading, self.description.population_types)

    def _read(
        self, path: Path, header: list[str], names: Sequence[str], outcome: Outcome
    ) -> MetricRows:
        wanted = [header.index(name) for name in ("step", *names)]
        with blaming(path):
            text, first = read_text(path, MAX_TABLE), header.index("step")
            if (plain := plain_numbers(text, header, first)) is not None:
                numbers = plain[:, np.subtract(wanted, first)]
            else:  # it has been edited, so read it line by line, and name any that is wrong
                rows = _rows(text.split("\n"), header)
                numbers = np.array([_numbers(line, cells, wanted) for line, cells in rows])
            if not len(numbers):
                raise SandboxError("it has no rows")
            steps = numbers[:, 0]
            if not (np.diff(steps) > 0).all() or steps[-1] != outcome.step:
                raise SandboxError(
                    f"its steps do not rise to {outcome.step:,}, where its run ended"
                )
        return MetricRows(tuple(names), steps.astype(np.int64), numbers[:, 1:])

    def series_path(self, outcome: Outcome) -> Path:
        return self.path / SERIES / f"setting-{outcome.setting}-seed-{outcome.seed}.csv"

    def totals_path(self, outcome: Outcome) -> Path:
        return self.path / TOTALS / self.series_path(outcome).name

    def population_path(self, outcome: Outcome) -> Path:
        return self.path / POPULATIONS / f"{self.series_path(outcome).name}.gz"

    def save_path(self, outcome: Outcome) -> Path:
        return self.path / SAVES / f"{self.series_path(outcome).stem}.json"

    def _outcome(self, cells: list[str]) -> Outcome:
        design = self.design
        if len(cells) != len(design.columns):
            raise ValueError(f"it has {len(cells)} cells, not {len(design.columns)}")
        row = dict(zip(design.columns, map(str.strip, cells), strict=True))
        setting, seed = _whole(row["setting"]), _whole(row["seed"])
        if not 1 <= setting <= len(self.settings):
            raise ValueError(f"this sweep has no setting {setting}")
        if row["error"]:
            return Outcome(setting, seed, error=row["error"])
        if len(row["digest"]) != DIGEST_LENGTH:
            raise ValueError(f"{quoted(row['digest'])} is not a digest")
        if (finished := row["finished"].lower()) not in ("true", "false"):
            raise ValueError(f"finished must be TRUE or FALSE, not {quoted(finished)}")
        genome, fitness, step = [row[name] for name in design.best] or ["", "", ""]
        return Outcome(
            setting,
            seed,
            _whole(row["step"]),
            finished == "true",
            _number(row.get(design.milestone, "")),
            {name: _number(row[name]) for name in design.metrics},
            digest=row["digest"],
            best=Best(text_of(genome), _number(fitness), _whole(step)) if step else None,
            until=_number(row[UNTIL]) if design.until else math.nan,
            measures={name: _number_or_truth(row[name]) for name in design.measures},
            measure_error=text_of(row[MEASURE_ERROR]) if design.measures else "",
        )


def check_not_a_record(output: StrPath) -> None:
    """Refuse an output in place of a file on which a sweep's results or a class's marks depend."""
    with suppress(OSError, ValueError, RuntimeError):  # writing it will say what is wrong
        path = path_of(output).resolve()
        if path.name.casefold() == MARKS_FILE:
            raise SandboxError(f"{path.name} is for a teacher's marks; choose another name")
        folder, patterns = path.parent, (DESCRIPTION, RUNS, SPARE_RUNS)
        if path.exists() and (
            ((folder / DESCRIPTION).exists() and any(map(path.match, patterns)))
            or (folder.with_name(DESCRIPTION).exists() and any(map(path.match, _RECORDS_BELOW)))
        ):
            raise SandboxError(f"{output} is a sweep's own record; choose another name")


def _numbers(line: int, cells: list[str], wanted: list[int]) -> list[float]:
    try:
        return [_number(cells[at]) for at in wanted]
    except (ValueError, IndexError):
        raise SandboxError(f"line {line} is short, or holds what is not a number") from None


def _rows(lines: list[str], header: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number of its last line."""
    reader = csv_reader((f"{line}\n" for line in lines), spaced=True)
    try:
        rows = ((reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
        _, found = next(rows, (0, []))
        if len(found) == 1:
            raise SandboxError(
                f"its first row is not columns that commas separate: {quoted(found[0])}. "
                "Restore the file, and work on a copy"
            )
        if [name.strip().lower() for name in found] != [
            str(cell(name)).strip().lower() for name in header
        ]:
            raise SandboxError(
                f"its columns are no longer those that the sweep wrote: {quoted(','.join(found))}. "
                "Restore the file, and work on a copy"
            )
        yield from rows
    except csv.Error as error:
        raise SandboxError(f"line {reader.line_num}: {error}") from None


def _number_or_truth(text: str) -> float:
    return text.lower() == "true" if text.lower() in ("true", "false") else _number(text)


def _number(text: str) -> float:
    try:
        return math.nan if text.strip() in ("", "NA") else float(text)
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a number") from None


def _whole(text: str) -> int:
    """Read a whole number. pandas writes 8 as 8.0 in a column that has a blank."""
    try:
        return int(text.removesuffix(".0"))
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a whole number") from None

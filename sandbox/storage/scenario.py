"""Scenarios: TOML files that set up a world and say what to look for."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

import msgspec
import tomli_w

from ..catalog import LISTINGS, load_world
from ..engine.baseline import VERSIONS, added, earlier_defaults
from ..engine.challenge import Challenge
from ..engine.lesson import Lesson
from ..engine.origin import AnyOrigin, Briefing, EditGroup, FileStruct, Origin, Step, edit_kinds
from ..engine.schedule import Schedule
from ..engine.timed_edits import added_metrics, schedule_of, tables_of, timed_edit
from ..errors import SandboxError, blaming, quoted, unknown
from ..kit.capabilities import HasLayoutFiles
from ..kit.ecosystem.capability import goal_metrics
from ..kit.edits import Edit, Seed
from ..kit.metrics import MAX_PLOTS, Plot
from ..kit.params import Value, checked, parameters
from ..kit.world import AnyWorld, Setup
from ..lessons.checks import with_lesson
from ..records.metric_names import unknown_metric
from ..util.files import MEGABYTE, decoding, path_of, read_text, stem_of
from ..util.formulas import all_read
from ..util.numerals import COMMA_ADVICE, WITH_COMMAS
from ..util.toml_lines import STRING_OR_COMMENT, TomlLines
from ..util.toml_text import toml_text

Purpose = Literal["watch", "learn", "play"]

SUFFIX = ".toml"
MAX_SCENARIO = 8 * MEGABYTE
MAX_KEYS = 100_000
MAX_VALUES = 1_000_000
MAX_EDITS = 5_000
DEFAULTS_COMMENT = "# These had their default values when this file was written.\n"

_HEADED = ("edits", "plots", "lesson", "lesson.variants", "lesson.steps", "challenge")
_MISTAKE = "this scenario has a mistake"
# Outside an array, no comma of TOML's own is followed by digits.
_NUMBER_WITH_COMMAS = re.compile(
    rf"{STRING_OR_COMMENT.pattern}|(?P<number>=[ \t]*+{WITH_COMMAS})(?![\w.]|,\d)", re.DOTALL
)
_TABLE = re.compile(r"^[ \t]*+\[[^\],\n]*+\]", re.MULTILINE)
_LONG_KEY = re.compile(r"(?:\.[^.=,\n]*+){5}")


class _ScenarioFile(FileStruct, frozen=True):
    world: str
    defaults: str | float | None = None
    title: str = ""
    text: str = ""
    seed: Seed | None = None
    stop_at: Step | None = None
    paused: bool = False
    layout: str = ""
    params: dict[str, Value] = {}
    plots: Annotated[tuple[Plot, ...], msgspec.Meta(max_length=MAX_PLOTS)] = ()
    edits: list[dict[str, Any]] = []
    lesson: Lesson | None = None
    purpose: Purpose | None = None
    layout_file: str = ""
    challenge: Challenge | None = None


@dataclass(frozen=True)
class Scenario:
    """A built-in scenario."""

    name: str  # as a SOURCE: "biots/rocks"
    title: str
    text: str
    purpose: Purpose = "watch"
    steps: int = 0  # of its lesson
    is_challenge: bool = False


def scenario_path(name: str) -> Path | None:
    """The file of a scenario that comes with the app."""
    return _built_in().get(name.strip().lower().replace("\\", "/"))


def opening_source(source: str) -> str:
    """What the window opens for a source: a world's scenario called `opening`, if it has one."""
    opening = f"{source.strip().lower()}/opening"
    return opening if opening in _built_in() else source


def scenarios() -> list[Scenario]:
    """The built-in scenarios. No world is loaded to list them."""
    return [_described(name, path) for name, path in _built_in().items()]


def _described(name: str, path: Path) -> Scenario:
    try:
        file, _ = _read(path)
    except SandboxError as error:  # a plug-in's mistake must not hide the others
        return Scenario(name, f"{path.stem} (cannot be read)", str(error))
    purpose = file.purpose or ("learn" if file.lesson else "play" if file.challenge else "watch")
    steps = len(file.lesson.steps) if file.lesson else 0
    return Scenario(name, file.title, file.text.strip(), purpose, steps, bool(file.challenge))


def read_scenario(path: Path) -> AnyOrigin:
    with blaming(path):
        file, lines = _read(path)
        return _origin_of(file, lines, path.parent, stem_of(path))


def origin_of_tables(tables: dict[str, Any]) -> AnyOrigin:
    """Read a scenario from its tables, as if they were those of a file."""
    with decoding(_MISTAKE):
        file = msgspec.convert(tables, _ScenarioFile)
    return _origin_of(file, TomlLines(""), Path(), "")


def _origin_of(file: _ScenarioFile, lines: TomlLines, folder: Path, stem: str) -> AnyOrigin:
    with lines.naming("world"):
        world = load_world(file.world.strip().lower())
    with blaming("params"):
        params = _read_params(world, file.params, lines)
    with lines.naming("layout_file"):
        setup = _setup_of(world, file, folder)
    with lines.naming("defaults"):
        params = _earlier_defaults(world, file.defaults, params) | dict(setup.params) | params
    _check_count(file.edits)
    first_edits = [EditGroup(0, (edit,)) for edit in setup.edits]
    schedule = schedule_of(chain(first_edits, _timed_edits(world, file.edits, lines)))
    _check_plots(world, file.plots, schedule, lines)
    _check_challenge(world, file, schedule, lines)
    title, text = file.title or stem, file.text.strip()
    briefing = Briefing(title, text, file.stop_at, file.paused, file.plots, None, file.challenge)
    origin: AnyOrigin = Origin(world.name, file.seed, params, setup.layout, schedule, briefing)
    return with_lesson(origin, file.lesson, lines) if file.lesson else origin


def scenario_text(origin: AnyOrigin) -> str:
    """Write an origin that has no snapshot as the text of a scenario."""
    text = toml_text(scenario_tables(origin), _HEADED) + _params_table(origin)
    _check_size(text)  # what is written must open again
    return text


def scenario_tables(origin: AnyOrigin) -> dict[str, Any]:
    """Return the tables of an origin's scenario, without its parameters."""
    briefing, handout = origin.briefing, origin.briefing.handout
    file = _ScenarioFile(
        origin.world,
        VERSIONS[-1],
        briefing.title,
        briefing.text,
        origin.seed,
        briefing.stop_at,
        briefing.paused,
        origin.layout,
        {},
        briefing.plots,
        tables_of(origin.schedule),
        handout.lesson if handout and handout.variant is None else None,
        challenge=briefing.challenge,
    )
    _check_count(file.edits)
    tables: dict[str, Any] = without_nones(msgspec.to_builtins(file))
    for step in tables.get("lesson", {}).get("steps", ()):
        if "wait_for" not in step and step.get("run_to", -1) == briefing.stop_at:
            step["run"] = bool(step.pop("run_to"))  # so that it follows a change of `stop_at`
    return tables


def _setup_of(world: AnyWorld, file: _ScenarioFile, folder: Path) -> Setup:
    """Read the layout. A scenario from someone else may read no file outside its own folder."""
    if not file.layout_file:
        return Setup(layout=file.layout)
    if file.layout.strip():
        raise SandboxError("give either layout or layout_file, not both")
    if not isinstance(world, HasLayoutFiles):
        raise SandboxError(f"{world.name} has no files of its own")
    name = PureWindowsPath(path_of(file.layout_file))  # which takes both kinds of slash
    if name.anchor or ".." in name.parts:
        raise SandboxError("layout_file must be in the scenario's folder, or in a folder below it")
    with blaming(quoted(file.layout_file)):
        return world.read_layout_file(folder.joinpath(*name.parts))


def _params_table(origin: AnyOrigin) -> str:
    """Write the parameters as TOML: the changed ones first, and then those at their defaults."""
    declared = parameters(load_world(origin.world).params)
    changed, usual = "", ""
    for name, value in origin.params.items():
        line = tomli_w.dumps({name: "auto" if value is None else value})
        if value == declared[name].default:
            usual += line
        else:
            changed += line
    return f"\n[params]\n{changed}{usual and DEFAULTS_COMMENT}{usual}" if origin.params else ""


def _read_params(world: AnyWorld, stated: dict[str, Value], lines: TomlLines) -> dict[str, Value]:
    params: dict[str, Value] = {}
    for name, value in stated.items():
        with lines.naming("params", name):
            params |= checked(world.params, {name: value})
    return params


def _earlier_defaults(
    world: AnyWorld, named: str | float | None, stated: dict[str, Value]
) -> dict[str, Value]:
    """Return the defaults of the version that a scenario names, where they are not today's."""
    if named is None:
        # Version 0.1 wrote every parameter that it had, so its files lack only the later ones.
        oldest = added(world.name)
        is_complete = parameters(world.params).keys() <= stated.keys() | oldest.keys()
        named = "0.1" if is_complete else "0.2"
    version = ".".join(str(named).strip().split(".")[:2])
    if version not in VERSIONS:
        known = ", ".join(VERSIONS)
        raise SandboxError(
            f"defaults must be one of the versions {known}, not {quoted(named)}; "
            "if the scenario is from a later version, update Demiurge"
        )
    return earlier_defaults(world.name, version)


def _built_in() -> dict[str, Path]:
    return {
        f"{world}/{path.stem.lower()}": path
        for world, listing in LISTINGS.items()
        for path in sorted(listing.scenarios.glob(f"*{SUFFIX}"))
    }


def _read(path: Path) -> tuple[_ScenarioFile, TomlLines]:
    with decoding(_MISTAKE):
        text = read_text(path, MAX_SCENARIO)
        _check_size(text)
        plain = _NUMBER_WITH_COMMAS.sub(_with_underscores, text)
        try:
            fields = {key.lower(): value for key, value in tomllib.loads(plain).items()}
        except ValueError as error:
            raise SandboxError(f"{_MISTAKE}: {error}{_advice(text, str(error))}") from None
    lines = TomlLines(plain)
    with lines.naming(), decoding(_MISTAKE):
        return msgspec.convert(fields, _ScenarioFile), lines


def _with_underscores(found: re.Match[str]) -> str:
    """Rewrite 10,000 as 10_000, which keeps the columns for any message about the line."""
    return found[0].replace(",", "_") if found["number"] else found[0]


def _advice(text: str, error: str) -> str:
    """Give advice if tomllib stopped at an odd space, a curly quote or a comma between digits."""
    if not (place := re.search(r"line (\d+), column (\d+)", error)):
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    if (stopped_at := line[column - 1 : column]).isspace() and not stopped_at.isascii():
        return "; that is a special kind of space, as on a web page, so type a plain one"
    if stopped_at in tuple("“”„‘’"):
        return '; put text between straight quotation marks, as in "text"'
    return f"; {COMMA_ADVICE}" if re.search(r"\d,\d", line[max(0, column - 4) : column + 1]) else ""


def _check_size(text: str) -> None:
    """Refuse text too costly for tomllib: a table takes 1 kB, and a dotted key is quadratic."""
    bare = STRING_OR_COMMENT.sub("", text)
    values = sum(map(bare.count, ",[{"))
    if values > MAX_VALUES or bare.count("=") + len(_TABLE.findall(bare)) > MAX_KEYS:
        raise SandboxError(f"a scenario is limited to {MAX_KEYS:,} keys and {MAX_VALUES:,} values")
    if key := _LONG_KEY.search(bare):
        raise SandboxError(f"{_MISTAKE}: too many dots in {quoted(key[0])}")


def _check_count(edits: list[dict[str, Any]]) -> None:
    if len(edits) > MAX_EDITS:
        raise SandboxError(f"a scenario is limited to {MAX_EDITS:,} edits, not {len(edits):,}")


def _timed_edits(
    world: AnyWorld, tables: list[dict[str, Any]], lines: TomlLines
) -> Iterator[EditGroup[Edit]]:
    for index, table in enumerate(tables):
        with blaming(f"edit {index + 1}"), lines.naming("edits", index):
            timed = timed_edit(world, table)
        yield timed


def _check_plots(
    world: AnyWorld, plots: tuple[Plot, ...], schedule: Schedule, lines: TomlLines
) -> None:
    known = ["step", *(metric.name for metric in world.metrics), *added_metrics(schedule)]
    for index, plot in enumerate(plots):
        for name in all_read(plot.metrics, known):
            if name not in known:
                with lines.naming("plots", index, "curves"):
                    raise SandboxError(f"plots: {unknown_metric(name, known)}")


def _check_challenge(
    world: AnyWorld, file: _ScenarioFile, schedule: Schedule, lines: TomlLines
) -> None:
    if (challenge := file.challenge) is None:
        return
    metrics = [each.name for each in (*world.metrics, *goal_metrics(world))]
    metrics += added_metrics(schedule)
    with blaming("challenge"):
        if file.lesson:
            raise SandboxError("a scenario can have a lesson or a challenge, but not both")
        for index, goal in enumerate(challenge.goals):
            if goal.metric not in metrics:
                with lines.naming("challenge", "goals", index):
                    raise SandboxError(unknown_metric(goal.metric, metrics))
        for tool in challenge.tools or ():
            if tool not in edit_kinds(world):
                with lines.naming("challenge", "tools"):
                    raise SandboxError(unknown("tool", tool, edit_kinds(world)))


def without_nones(value: Any) -> Any:
    """Remove each None, which TOML lacks. A parameter's becomes "auto"; any other is a default."""
    if isinstance(value, dict):
        if (key := "values" if value.get("edit") == "set" else "params") in value:
            value[key] = {
                name: "auto" if each is None else each for name, each in value[key].items()
            }
        return {key: without_nones(each) for key, each in value.items() if each is not None}
    return [without_nones(each) for each in value] if isinstance(value, list | tuple) else value

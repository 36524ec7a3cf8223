"""Arguments, checks and printing that several commands share."""

import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from sandbox import SandboxError
from sandbox.errors import quoted
from sandbox.lab.folder import check_not_a_record
from sandbox.util.files import check_writable, path_of
from sandbox.util.numerals import read_number, separator_advice

if TYPE_CHECKING:
    from rich.progress import Progress


def number(help: str, metavar: str = "N") -> typer.models.OptionInfo:
    """An option that takes a whole number."""
    option: typer.models.OptionInfo = typer.Option(
        metavar=metavar, help=help, parser=_parse_integer
    )
    return option


def _parse_integer(given: str | int) -> int:
    """Parse a whole number, with or without thousands separators."""
    read = read_number(text := str(given).strip(), whole=True)
    if not isinstance(read, int):
        advice = separator_advice(text, whole=True)
        raise typer.BadParameter(f"{quoted(given)} is not a whole number{advice}")
    return read


Source = Annotated[
    str,
    typer.Argument(
        metavar="SOURCE", help="A world, a scenario, a saved world, a maze or an elevation file."
    ),
]
Seed = Annotated[int | None, number("The same seed gives the same run.")]
FirstSeed = Annotated[int, number("Seeds count up from K.", "K")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter.")
]
UntilText = Annotated[
    str | None,
    typer.Option(metavar="CONDITION", help='Stop a run once this holds, as in "creatures == 0".'),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def print_note(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(value: object) -> None:
    """Print a value as one line of JSON, with NaN as null."""
    print(msgspec.json.encode(value).decode())


def print_values(values: Mapping[str, object]) -> None:
    width = max(map(len, values))
    for name, value in values.items():
        if isinstance(value, float):
            value = "undefined" if math.isnan(value) else f"{value:.6g}"
        print(f"{name:<{width}}  {value}")


def progress_bar(timed: bool = True) -> "Progress":
    """A progress bar on standard error, shown only if that is a terminal."""
    from rich import progress  # late, since the window needs none
    from rich.console import Console

    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        *((progress.MofNCompleteColumn(), progress.TimeRemainingColumn()) if timed else ()),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


def output(help: str) -> typer.models.OptionInfo:
    """An option that names a file to write."""
    option: typer.models.OptionInfo = typer.Option(metavar="FILE", help=help)
    return option


def check_outputs(*paths: Path | None) -> None:
    """Refuse outputs that cannot be written, share a file, or would replace a sweep's record."""
    wanted = [path for path in paths if path]
    for path in wanted:
        check_writable(path)
        check_not_a_record(path)
    if len({path_of(path).resolve() for path in wanted}) < len(wanted):
        raise SandboxError("two outputs have the same file")


def check_unread(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is also one of the command's inputs."""
    for path, read in product(filter(None, outputs), filter(None, inputs)):
        with suppress(OSError):
            if path_of(path).samefile(path_of(read)):
                raise SandboxError(f"{path} is read by this command; choose another name")


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print rows in columns, with the first aligned to the left and the rest to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *rest in rows:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())

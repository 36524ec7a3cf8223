"""The arguments that several commands take, and how they report."""

import math
import sys
from collections.abc import Mapping
from typing import Annotated

import msgspec
import typer
from rich import progress
from rich.console import Console

Source = Annotated[
    str,
    typer.Argument(metavar="SOURCE", help="A world, a scenario, a saved world or a maze file."),
]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same run.", metavar="N")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a parameter.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def print_json(value: object) -> None:
    """NaN is written as null."""
    print(msgspec.json.encode(value).decode())


def print_figures(figures: Mapping[str, object]) -> None:
    width = max(map(len, figures))
    for name, value in figures.items():
        if isinstance(value, float):
            value = "undefined" if math.isnan(value) else f"{value:.6g}"
        print(f"{name:<{width}}  {value}")


def progress_bar() -> progress.Progress:
    """On standard error, and only if that is a terminal."""
    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )

"""The `demiurge` command."""

import gc
import sys
import textwrap
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from sandbox import SandboxError
from sandbox.analysis.genomes.scoring import scored
from sandbox.catalog import LISTINGS, app_version, broken_worlds, load_world
from sandbox.compiler.helpers import Helpers, helper_count
from sandbox.errors import GenomeError, explaining_memory_errors, unknown
from sandbox.kit.params import assignments, format_value, parameters
from sandbox.storage.genomefile import read_genome_file
from sandbox.storage.scenario import opening_source, scenarios
from sandbox.storage.sources import Overrides, locate

from .commands.arena import arena
from .commands.compile import compile
from .commands.options import Json, Seed, Settings, Source, print_json, print_note, print_values
from .commands.results import plot, summary
from .commands.run import run
from .commands.sweep import sweep
from .common.compile_notes import STARTED, is_noted
from .common.signals import handling, terminate, termination_signals
from .common.streams import accept_any_text, quiet_on_closed_pipe

BAD_INPUT, INTERRUPTED = 2, 130
FIRST_WORLD = "islands"
FIRST_SOURCE = str(files("sandbox.saves") / "islands-evolved.json")

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"Demiurge {app_version()}")
        raise typer.Exit


@app.callback()
def demiurge(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """An evolution sandbox. `demiurge [SOURCE]` opens the window."""


@app.command("open")
def window(source: Source = "", seed: Seed = None, settings: Settings = None) -> None:
    """Open the window. The word `open` can be left out.

    With no SOURCE it goes on with the world that was open last, or at first with an Islands world
    that has evolved. With only --seed or --set, it opens a new Islands world.
    """
    source = source or (FIRST_WORLD if seed is not None or settings else "")
    locate(source or FIRST_SOURCE)
    overrides = assignments(settings or ())
    with closing(Helpers(helper_count())) as helpers:
        if not is_noted(STARTED):
            helpers.start()
        gc.disable()  # imports make no garbage, and the window later collects on its own thread
        try:
            _open_window(source, seed, overrides, helpers)
        finally:
            gc.enable()


def _open_window(source: str, seed: int | None, overrides: Overrides, helpers: Helpers) -> None:
    from .common.application import has_display, without_a_window

    if not has_display():
        raise SandboxError(f"there is no display to open the window on. {without_a_window()}")
    from .shell.launch import open_window

    if seed is None and not overrides:  # or it would differ from the same `demiurge run`
        source = opening_source(source)
    status = open_window(source or FIRST_SOURCE, seed, overrides, helpers, go_on=not source)
    sys.exit(status)


@app.command("list")
def list_sources() -> None:
    """List the worlds and their scenarios."""
    lines, found = {}, scenarios()
    for name, listing in LISTINGS.items():
        lines[name] = listing.blurb
        lines |= {
            f"  {each.name}": each.title for each in found if each.name.startswith(f"{name}/")
        }
    print_values(lines)
    for failure in broken_worlds().values():
        print_note(f"Left out: {failure}")


@app.command()
def params(world: Annotated[str, typer.Argument(metavar="WORLD")]) -> None:
    """List a world's parameters: default, range and meaning."""
    for each in parameters(load_world(world.strip().lower()).params).values():
        restart = "; needs a restart" if each.restart else ""
        print(f"{each.name} = {format_value(each.default)}  ({each.allowed}{restart})")
        print(textwrap.fill(each.help, 88, initial_indent="    ", subsequent_indent="    "))


app.command()(run)


@app.command()
def score(
    source: Source,
    genome_file: Annotated[Path, typer.Argument(metavar="GENOME_FILE")],
    seed: Seed = None,
    settings: Settings = None,
    json: Json = False,
) -> None:
    """Score a genome in the world that SOURCE begins with."""
    try:
        result, note = scored(
            source, read_genome_file(genome_file), seed, assignments(settings or ())
        )
    except GenomeError as error:
        raise SandboxError(f"{genome_file}: {error}") from None
    if note:
        print_note(note)
    (print_json if json else print_values)(result)


for command in (sweep, plot, summary, arena, compile):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    commands = [
        each.name or getattr(each.callback, "__name__", "") for each in app.registered_commands
    ]
    accept_any_text()
    try:
        with (
            handling(termination_signals(), terminate),
            explaining_memory_errors(),
            quiet_on_closed_pipe(),
        ):
            if arguments:
                app(_with_command(arguments, commands), prog_name="demiurge")
            else:
                window()  # the parser is slow to make
    except SandboxError as error:
        print_note(f"demiurge: {error}")
        sys.exit(BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _with_command(arguments: list[str], commands: list[str]) -> list[str]:
    """Insert the command `open` if the arguments name none, and turn `help` into `--help`."""
    first, *rest = arguments
    if first in (*commands, "-h", "--help", "--version"):
        return arguments
    if first == "help":
        return [*rest, "--help"]
    if rest and not first.startswith("-") and not rest[0].startswith("-"):  # `open` takes one word
        raise SandboxError(unknown("command", first, commands))
    return ["open", *arguments]

"""A world's parameters, metrics and words as Markdown, for the help and the manual."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from .catalog import LISTINGS
from .kit.ecosystem.capability import goal_metrics
from .kit.params import format_value, parameters
from .kit.world import AnyWorld


def page(world: AnyWorld) -> str:
    """A world's whole reference."""
    return (
        f"# {LISTINGS[world.name].title}: reference\n\n"
        "<!-- Made from the declarations by scripts/make_reference.py. -->\n\n"
        f"## Parameters\n\n{parameter_tables(world)}\n\n"
        f"## Metrics\n\n{metric_table(world)}\n\n"
        f"{goal_table(world)}"
        f"## A genome as text\n\n{word_tables(world)}\n"
    )


def parameter_tables(world: AnyWorld) -> str:
    rows: dict[str, list[tuple[str, ...]]] = {}
    for each in parameters(world.params).values():
        meaning = plain(f"{each.title}. {each.help}") + " *Needs a restart.*" * each.restart
        row = f"`{each.name}`", format_value(each.default), each.allowed, meaning
        rows.setdefault(each.group, []).append(row)
    header = "Parameter", "Default", "Range", "Meaning"
    return "\n\n".join(f"### {group}\n\n{table(header, rows[group])}" for group in rows)


def metric_table(world: AnyWorld) -> str:
    return table(
        ("Metric", "Meaning"), ((f"`{each.name}`", plain(each.help)) for each in world.metrics)
    )


def goal_table(world: AnyWorld) -> str:
    """A section on what else a challenge can count, if the world has any such thing."""
    rows = [(f"`{each.name}`", plain(each.help)) for each in goal_metrics(world)]
    about = "The goal of a challenge can also name these. They are not in the history."
    return f"## Goals\n\n{about}\n\n{table(('Count', 'Meaning'), rows)}\n\n" if rows else ""


def word_tables(world: AnyWorld) -> str:
    groups = groupby(world.genome.words, key=lambda word: word.group)
    tables = (
        f"### {group[:1].upper()}{group[1:]}\n\n"
        + table(("Word", "Meaning"), ((f"`{word.text}`", plain(word.meaning)) for word in words))
        for group, words in groups
    )
    return "\n\n".join([plain(world.genome.syntax), *tables])


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def plain(text: str) -> str:
    """Escape text for Markdown, except for `code` spans."""
    pieces = re.split(r"(`[^`]*`)", " ".join(text.split()))
    return "".join(
        piece if piece.startswith("`") else re.sub(r"([|*<\[\\])", r"\\\1", piece)
        for piece in pieces
    )

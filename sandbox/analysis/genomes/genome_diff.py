"""How two genomes differ, part by part."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import count, zip_longest
from typing import NamedTuple

from ...kit.genome import GenomeForm

MOST_ALIGNED = 500  # parts; aligning takes time as their square
REMOVED, ADDED, SAME = "−", "+", ""
_WORD = r"[^\s/]+"  # each of two alleles is a word

Span = tuple[int, int]


class PartPair(NamedTuple):
    """A part of the old genome and its match in the new. None stands for no match."""

    old: str | None
    new: str | None

    @property
    def differs(self) -> bool:
        return self.old != self.new


def paired(old: Sequence[str], new: Sequence[str]) -> list[PartPair]:
    """Match parts by position, unless insertions and deletions give fewer changes."""
    in_place = [PartPair(*pair) for pair in zip_longest(old, new)]
    if max(len(old), len(new)) > MOST_ALIGNED:
        return in_place
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    aligned = [
        PartPair(*pair)
        for _, begin, end, other_begin, other_end in blocks
        for pair in zip_longest(old[begin:end], new[other_begin:other_end])
    ]
    return min(in_place, aligned, key=lambda pairs: sum(pair.differs for pair in pairs))


def changed_spans(text: str, other: str) -> list[Span]:
    """Where `text` differs from `other`: by word, or by letter if it is one word."""
    if " " not in text and len(text) == len(other):
        return [(at, at + 1) for at, letter in enumerate(text) if letter != other[at]]
    words = list(re.finditer(_WORD, text))
    others = re.findall(_WORD, other)
    matcher = SequenceMatcher(None, [word[0] for word in words], others, autojunk=False)
    return [
        (words[begin].start(), words[end - 1].end())
        for kind, begin, end, *_ in matcher.get_opcodes()
        if kind in ("replace", "delete")
    ]


def summary(pairs: Sequence[PartPair]) -> str:
    counts = {
        "changed": sum(None not in pair and pair.differs for pair in pairs),
        "removed": sum(pair.new is None for pair in pairs),
        "added": sum(pair.old is None for pair in pairs),
    }
    if not any(counts.values()):
        return "The two are the same."
    counts["the same"] = sum(not pair.differs for pair in pairs)
    told = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    return f"Parts: {told}."


class DiffLine(NamedTuple):
    sign: str
    text: str
    place: int  # among the parts of its own genome, from 1; 0 in a summary
    other: str | None = None  # what it replaces, or is replaced by

    def __str__(self) -> str:
        return f"{self.sign} {self.text}".strip()


Sides = tuple[DiffLine | None, DiffLine | None]  # the old line and the new


def side_by_side(pairs: list[PartPair], *, every: bool) -> list[Sides]:
    rows, old_places, new_places = [], count(1), count(1)
    for old, new in pairs:
        signs = (SAME, SAME) if old == new else (REMOVED, ADDED)
        left = None if old is None else DiffLine(signs[0], old, next(old_places), new)
        right = None if new is None else DiffLine(signs[1], new, next(new_places), old)
        if every or old != new:
            rows.append((left, right))
    return rows


def changes(form: GenomeForm, old: bytes, new: bytes) -> list[DiffLine]:
    rows = side_by_side(paired(form.parts(old), form.parts(new)), every=False)
    return [line for sides in rows for line in sides if line]

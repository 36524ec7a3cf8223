"""The lines of a genome that state alleles, such as `size: 120/100` and `morph: D/d`.

The mother's allele comes before the slash, and the father's after it. One value stands for both.
"""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from sandbox.errors import GenomeError, SandboxError, quoted, unknown
from sandbox.kit.ecosystem.genetics import ABSENT, Locus

from ..model.genes import GENE_NAMES, GENES, MARKER_BITS
from ..model.loci import (
    DEFECT_SITES,
    DNA_SITES,
    LOCI,
    NAMED_LOCI,
    NO_SEX,
    PLACES,
    USUAL_ALLELES,
    X,
    Y,
)
from ..model.records import HAPLOTYPE, Rows

Stated = Mapping[str, tuple[int, tuple[Any, ...]]]  # by name: the line, and one value or two

NO_DEFECTS = "none"
_HEX, _DEFECT = re.compile("[0-9a-fA-F]+"), re.compile("[0-9]{1,3}")
_SEXES = {"x/x": (X, X), "xx": (X, X), "female": (X, X)} | dict.fromkeys(
    ("x/y", "y/x", "xy", "male"), (X, Y)
)
_GENE_OF = {locus.name: GENES[GENE_NAMES.index(locus.gene)] for locus in LOCI if locus.gene}
_INDEX_OF = {locus.name: at for at, locus in enumerate(LOCI)}
_NAMES = [(at, locus.name, locus.gene) for at, locus in enumerate(LOCI)]
# Where each field of bits begins in a haplotype, and how many bytes it has.
_BITS = {
    name: (HAPLOTYPE.fields[name][1], HAPLOTYPE[name].itemsize)  # type: ignore[index]
    for name in ("marker", "defects", "dna")
}


def read_hex(name: str, bits: int, text: str) -> int:
    if len(text) > bits // 4 or not _HEX.fullmatch(text):
        digits = f"up to {bits // 4} of the digits 0 to 9 and a to f"
        raise SandboxError(f"{name} must be {digits}, not {quoted(text)}")
    return int(text, 16)


def _read_letter(locus: Locus, text: str) -> int:
    letter = text.upper() if locus.letters.isupper() else text
    if len(letter) != 1 or letter not in locus.letters:
        raise SandboxError(
            f"an allele of {locus.name} is {' or '.join(locus.letters)}, not {quoted(text)}"
        )
    return locus.letters.index(letter)


def _read_defects(text: str) -> int:
    numbers = [] if text.lower() == NO_DEFECTS else text.replace(",", " ").split() or [""]
    for number in numbers:
        if not (_DEFECT.fullmatch(number) and 1 <= int(number) <= DEFECT_SITES):
            raise SandboxError(
                f"defects are numbers from 1 to {DEFECT_SITES}, or none, not {quoted(number)}"
            )
    return sum(1 << number - 1 for number in set(map(int, numbers)))


_READERS: dict[str, Callable[[str], int]] = {
    **{name: gene.read for name, gene in _GENE_OF.items()},
    **{locus.name: partial(_read_letter, locus) for locus in NAMED_LOCI},
    "marker": partial(read_hex, "marker", MARKER_BITS),
    "defects": _read_defects,
    "dna": partial(read_hex, "dna", DNA_SITES),
}


def read_line(line: str) -> tuple[str, tuple[int, ...]]:
    """Read `name: value` or `name: mother's/father's`."""
    name, _, text = line.partition(":")
    name, text = name.strip().lower(), text.strip()
    if name == "sex":
        if (sex := _SEXES.get(text.lower().replace(" ", ""))) is None:
            raise SandboxError(f"sex is X/X for a female or X/Y for a male, not {quoted(text)}")
        return name, sex
    if name not in _READERS:
        raise SandboxError(unknown("gene or locus", name, [*_READERS, "sex"], likeness=0))
    values = [*map(str.strip, text.split("/"))]
    if name not in _GENE_OF and name in _INDEX_OF and len(values) == 1 and text.isalpha():
        values = list(text)  # as in a textbook: Dd
    if len(values) > 2:
        raise SandboxError(f"{name} has {len(values)} alleles, and a creature has at most two")
    return name, tuple(map(_READERS[name], values))


def pair_of(stated: Stated) -> Rows:
    """Make the two haplotypes that some lines describe. A gene's other loci follow its first."""
    mother, father = USUAL_ALLELES.tolist(), USUAL_ALLELES.tolist()
    for at, name, gene in _NAMES:
        if given := stated.get(name) or stated.get(gene):
            mother[at], father[at] = given[1][0], given[1][-1]
    sex = stated["sex"][1] if "sex" in stated else (NO_SEX, NO_SEX)
    for locus in NAMED_LOCI if sex[1] == Y else ():
        if locus.is_sex_linked:
            at = _INDEX_OF[locus.name]
            if mother[at] != father[at]:
                raise GenomeError(
                    stated[locus.name][0],
                    f"a male has one X, and so only one allele of {locus.name}",
                )
            father[at] = ABSENT
    room = bytearray(2 * HAPLOTYPE.itemsize)
    for name in stated.keys() & _BITS.keys():
        values, (start, size) = stated[name][1], _BITS[name]
        for at, value in ((start, values[0]), (start + HAPLOTYPE.itemsize, values[-1])):
            room[at : at + size] = value.to_bytes(size, "little")
    pair = np.frombuffer(room, HAPLOTYPE)
    pair["alleles"], pair["sex"] = (mother, father), sex
    return pair


def lines_of_pair(pair: Rows, *, with_dna: bool = True) -> list[str]:
    """Write two haplotypes as the lines that `pair_of` reads."""
    mother, father = pair["alleles"].tolist()
    lines = []
    for name, gene in _GENE_OF.items():
        at, first = _INDEX_OF[name], _INDEX_OF[gene.name]
        alleles = mother[at], father[at]
        if name == gene.name:
            is_implied = gene.switch not in ("", "genetics") and alleles == (gene.usual,) * 2
        else:
            is_implied = alleles == (mother[first], father[first])
        if not is_implied:
            lines.append(f"{name}: {alleles[0]}/{alleles[1]}")
    for at, locus in enumerate(NAMED_LOCI):
        if locus.switch and mother[at] == father[at] == locus.usual:
            continue
        letters = (locus.letters[each] for each in (mother[at], father[at]) if each != ABSENT)
        lines.append(f"{locus.name}: {'/'.join(letters)}")
    if (sex := pair["sex"][1]) != NO_SEX:
        lines.append("sex: X/Y" if sex == Y else "sex: X/X")
    lines.append("marker: " + "/".join(f"{each:016x}" for each in _numbers(pair, "marker")))
    if with_dna and any(defects := _numbers(pair, "defects")):
        listed = (" ".join(str(bit + 1) for bit in _bits(each)) for each in defects)
        lines.append("defects: " + "/".join(each or NO_DEFECTS for each in listed))
    if with_dna and any(dna := _numbers(pair, "dna")):
        lines.append(f"dna: {dna[0]:x}/{dna[1]:x}")
    return lines


def defects_of(pair: Rows) -> tuple[list[tuple[int, int]], ...]:
    """List the chromosome and the place of each defect, for each side."""
    return tuple([divmod(bit, PLACES) for bit in _bits(each)] for each in _numbers(pair, "defects"))


def _numbers(pair: Rows, name: str) -> list[int]:
    """Read a field of each haplotype as one long number."""
    both, (start, size) = pair.tobytes(), _BITS[name]
    starts = start, start + HAPLOTYPE.itemsize
    return [int.from_bytes(both[at : at + size], "little") for at in starts]


def _bits(number: int) -> list[int]:
    bits = []
    while number:
        bits.append((number & -number).bit_length() - 1)
        number &= number - 1
    return bits

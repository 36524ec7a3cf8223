"""Genome files: a few `key: value` lines, then the genome as text."""

import re
from dataclasses import dataclass, replace

from ..errors import SandboxError, blaming, quoted
from ..kit.world import AnyWorld
from ..util.files import MEGABYTE, StrPath, path_of, read_text, stem_of

SUFFIX = ".genome"
MAX_GENOME_FILE = 2 * MEGABYTE

_HEADER = re.compile(r"\s*(world|name|note)\s*:(.*)", re.IGNORECASE)


@dataclass(frozen=True)
class GenomeFile:
    """A parsed genome file. `genome` keeps the header as blank lines, so line numbers hold."""

    genome: str
    world: str = ""  # a bare genome names none
    name: str = ""
    note: str = ""

    @property
    def text(self) -> str:
        """The text of its file."""
        fields = {"world": self.world, "name": self.name, "note": self.note}
        header = [f"{key}: {' '.join(value.split())}" for key, value in fields.items() if value]
        return "\n".join([*header, "", self.genome.strip("\n"), ""])

    def genome_for(self, world: AnyWorld) -> str:
        """The genome as `world` writes it, or SandboxError if it is not one of that world's."""
        self.check_world(world)
        return world.genome.text(world.genome.parse(self.genome))

    def check_world(self, world: AnyWorld) -> None:
        if self.world not in ("", world.name):
            raise SandboxError(f"this genome is from {quoted(self.world)}, not from {world.name}")


def parse_genome_file(text: str) -> GenomeFile:
    if not isinstance(text, str):
        raise SandboxError(f"a genome is given as text, not as {quoted(text)}")
    fields, lines = {}, text.removeprefix("\ufeff").splitlines()
    for index, line in enumerate(lines):
        if header := _HEADER.fullmatch(line):
            fields[header[1].lower()], lines[index] = header[2].strip(), ""
    world = fields.pop("world", "").partition("#")[0].strip().lower()
    return GenomeFile("\n".join(lines), world, **fields)


def read_genome_file(path: StrPath) -> GenomeFile:
    """Read a genome file. A genome with no name takes that of its file."""
    with blaming(path):
        genome_file = parse_genome_file(read_text(path_of(path), MAX_GENOME_FILE))
    return replace(genome_file, name=genome_file.name or stem_of(path))

"""The genome library: a folder of files for each world, plus the built-in genomes."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..errors import SandboxError, blaming, quoted
from ..kit.ecosystem.design import HasDesigner
from ..kit.params import Params
from ..kit.world import AnyWorld
from ..util.files import StrPath, attempting, resource, user_folder, write
from ..util.text import is_name, tidy
from .genomefile import SUFFIX, GenomeFile, read_genome_file

MAX_ENTRIES = 1_000  # for each world
MAX_NAME = 80
MAX_STEM = 60

_DEVICES = re.compile("con|prn|aux|nul|(com|lpt)[0-9]")  # Windows lets no file have these names


@dataclass(frozen=True)
class LibraryEntry:
    """One file. With a `problem`, which names the file and the cause, it has no genome."""

    path: Path
    genome_file: GenomeFile
    ready_made: bool = False
    problem: str = ""


class Library:
    """One world's genomes. The folder is read anew each time, so users may edit it by hand."""

    def __init__(self, world: AnyWorld) -> None:
        self.world = world
        self.folder = user_folder() / "library" / world.name

    def entries(self) -> list[LibraryEntry]:
        """The user's entries by name, then the built-in ones, then the damaged ones."""
        entries = [self._entry(path, ready_made=True) for path in self._ready_made_paths()]
        paths = _genome_files(self.folder)
        entries += [self._entry(path, ready_made=False) for path in paths[:MAX_ENTRIES]]
        if len(paths) > MAX_ENTRIES:
            problem = f"{self.folder}: only the first {MAX_ENTRIES:,} files are read"
            left = GenomeFile("", name=f"{len(paths) - MAX_ENTRIES:,} more")
            entries.append(LibraryEntry(self.folder, left, problem=problem))
        return sorted(
            entries, key=lambda e: (bool(e.problem), e.ready_made, _key(e.genome_file.name))
        )

    def ready_made(self) -> list[GenomeFile]:
        return [self.read(path) for path in self._ready_made_paths()]

    def starting_points(self, params: Params) -> list[GenomeFile]:
        """List the ready-made creatures that a run can hold, in the order that the window has."""
        if not isinstance(self.world, HasDesigner):
            return []
        files = {each.name: each for each in self.ready_made()}
        return [files[name] for name in self.world.starting_points_in(params)]

    def named(self, name: str) -> LibraryEntry | None:
        """The user's own entry of that name, in any letter case."""
        own = (each for each in self.entries() if not (each.ready_made or each.problem))
        return next((each for each in own if _key(each.genome_file.name) == _key(name)), None)

    def free_name(self, name: str) -> str:
        """Return `name`, with a number after it if it is taken."""
        taken = {_key(each.genome_file.name) for each in self.entries()}
        numbered = (f"{name[: MAX_NAME - 5]} {number}" for number in count(2))
        return next(each for each in numbered if _key(each) not in taken)

    def read(self, path: StrPath) -> GenomeFile:
        """Read a genome file, with its comments, and refuse one from another world."""
        genome_file = read_genome_file(path)
        with blaming(path):
            genome_file.genome_for(self.world)
        return replace(genome_file, genome=genome_file.genome.strip("\n"), world=self.world.name)

    def keep(self, genome_file: GenomeFile, instead_of: LibraryEntry | None = None) -> LibraryEntry:
        """Write a new file. Only the one named as `instead_of` is ever overwritten."""
        genome_file.genome_for(self.world)
        genome_file = replace(genome_file, world=self.world.name, name=clean_name(genome_file.name))
        if instead_of:
            self._check_own(instead_of)
        else:
            self.make_folder()
            if len(_genome_files(self.folder)) >= MAX_ENTRIES:
                raise SandboxError(
                    f"the library holds at most {MAX_ENTRIES:,} genomes of one world"
                )
        path = instead_of.path if instead_of else self._free_path(genome_file.name)
        write(path, genome_file.text)
        return self._entry(path, ready_made=False)

    def rename(self, entry: LibraryEntry, name: str) -> LibraryEntry:
        """Rename a genome. Its file keeps its own name and its comments."""
        if (other := self.named(name)) and other.path != entry.path:
            raise SandboxError(
                f"the library already has a genome named {quoted(other.genome_file.name)}"
            )
        return self.keep(replace(read_genome_file(entry.path), name=name), instead_of=entry)

    def delete(self, entry: LibraryEntry) -> None:
        self._check_own(entry)
        with attempting("delete", entry.path):
            entry.path.unlink(missing_ok=True)

    def make_folder(self) -> None:
        with attempting("make", self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)

    def _ready_made_paths(self) -> list[Path]:
        return _genome_files(resource("genomes", self.world.name))

    def _entry(self, path: Path, ready_made: bool) -> LibraryEntry:
        try:
            return LibraryEntry(path, self.read(path), ready_made)
        except SandboxError as error:
            return LibraryEntry(path, GenomeFile("", name=path.name), ready_made, str(error))

    def _check_own(self, entry: LibraryEntry) -> None:
        if entry.path.parent != self.folder:
            raise SandboxError(f"{quoted(entry.genome_file.name)} is not one of your own genomes")

    def _free_path(self, name: str) -> Path:
        """An unused path in plain ASCII, which any disk accepts; the real name is in the file."""
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:MAX_STEM] or "genome"
        taken = {path.stem.lower() for path in _genome_files(self.folder)}
        stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        free = next(each for each in stems if each not in taken and not _DEVICES.fullmatch(each))
        return self.folder / f"{free}{SUFFIX}"


def clean_name(name: str) -> str:
    """Put a name on one line. Raises SandboxError if it is empty, too long or unprintable."""
    name = tidy(name)
    if not 1 <= len(name) <= MAX_NAME:
        raise SandboxError(f"a name has from 1 to {MAX_NAME} characters, not {len(name):,}")
    if not is_name(name):
        raise SandboxError(f"the name {quoted(name)} has a control character")
    return name


def _key(name: str) -> str:
    return tidy(name).casefold()


def _genome_files(folder: Path) -> list[Path]:
    paths = []
    with attempting("read", folder), suppress(FileNotFoundError):
        paths = sorted(folder.iterdir())
    return [path for path in paths if path.suffix.lower() == SUFFIX and path.name[0] != "."]

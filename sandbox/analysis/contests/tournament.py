"""Ranking any number of genomes, such as those that a class hands in, by heats in the arena."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from statistics import fmean

from ...engine.simulation import Simulation
from ...errors import SandboxError, blaming
from ...kit.capabilities import HasArena
from ...storage.genomefile import SUFFIX, GenomeFile, read_genome_file
from ...storage.library import MAX_NAME
from ...util.files import attempting
from ...util.text import counted, printable, tidy
from .arena import MAX_SIDES, Bout, Share, interval, leader, remarks, shares

MAX_ENTRIES = 1_000
_SUFFIXES = (SUFFIX, f"{SUFFIX}.txt")  # Notepad adds the second


@dataclass(frozen=True)
class Tournament:
    """A ranking of genomes. Each seed is a round, with the entries drawn into equal heats."""

    entries: Sequence[GenomeFile]
    problems: Sequence[str] = ()  # each names a file that was left out, and why

    @property
    def heat_size(self) -> int:
        heats = -(-len(self.entries) // MAX_SIDES)
        return -(-len(self.entries) // heats) if heats else 0

    def heats(self, seed: int) -> list[list[int]]:
        """The indexes of each heat's entries. The last is filled up with some of the first."""
        order, size = list(range(len(self.entries))), self.heat_size
        if len(order) > size:
            order.sort(key=lambda entry: sha256(f"{seed} {entry}".encode()).digest())
        return [(order * 2)[start : start + size] for start in range(0, len(order), size or 1)]

    def sides(self, seed: int) -> list[list[GenomeFile]]:
        return [[self.entries[entry] for entry in heat] for heat in self.heats(seed)]

    def results(self, rounds: Iterable[Sequence[Bout]]) -> list[Share]:
        """Each entry's result over one round or more. A heat that it filled up does not count."""
        played: list[list[Share]] = [[] for _ in self.entries]
        for bouts in rounds:
            heats = zip(self.heats(bouts[0].seed), bouts, strict=True)
            found = [
                each for heat, bout in heats for each in zip(heat, shares([bout]), strict=True)
            ]
            for entry, share in found[: len(self.entries)]:
                played[entry].append(share)
        return [_combined(each) for each in played]

    def verdict(self, rounds: Sequence[Sequence[Bout]]) -> list[str]:
        """Who is ahead, and any remarks on the bouts."""
        ahead, first = leader(self.results(rounds)), "No side is clearly ahead."
        if ahead is not None:
            first = f"{self.entries[ahead].name} is ahead."
        told = [first] if len(self.entries) > 1 else []
        if len(rounds[0]) > 1:
            told.append(f"Each seed drew {counted(len(rounds[0]), 'heat')} of {self.heat_size}.")
        return [*told, *remarks([bout for bouts in rounds for bout in bouts])]


def _combined(results: Sequence[Share]) -> Share:
    parts = [each.mean for each in results]
    wins, ties = sum(each.wins for each in results), sum(each.ties for each in results)
    return Share(fmean(parts), *interval(parts), wins, ties)


def files_in(folder: Path) -> list[Path]:
    """List every file that might have been handed in, so that none is passed over in silence."""
    with attempting("read", folder):
        paths = sorted(folder.iterdir())
    return [
        path
        for path in paths
        if path.name[0] != "." and path.name.lower() not in ("thumbs.db", "desktop.ini")
    ]


def read_tournament(simulation: Simulation, paths: Sequence[Path]) -> Tournament:
    """Read the entries, leaving out bad files and genomes that this run cannot take.

    Entries with one name are told apart by file.
    """
    if len(paths) > MAX_ENTRIES:
        raise SandboxError(f"a tournament takes up to {MAX_ENTRIES:,} files, not {len(paths):,}")
    found, problems = {}, []
    for path in paths:
        try:
            found[path] = _read_entry(simulation, path)
        except SandboxError as error:
            problems.append(str(error).replace(str(path), path.name))
    names = Counter(entry.name for entry in found.values())
    entries = [
        replace(entry, name=f"{entry.name} ({path.name})") if names[entry.name] > 1 else entry
        for path, entry in found.items()
    ]
    return Tournament(entries, problems)


def _read_entry(simulation: Simulation, path: Path) -> GenomeFile:
    if not path.name.lower().endswith(_SUFFIXES):
        raise SandboxError(f"{path}: it is not a {SUFFIX} file")
    entry, world = read_genome_file(path), simulation.world
    with blaming(path):
        entry.genome_for(world)
        if isinstance(world, HasArena):
            world.check_side(simulation.state, simulation.params, entry.genome)
    return replace(entry, name=printable(tidy(entry.name))[:MAX_NAME])

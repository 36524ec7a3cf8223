"""`demiurge arena`: genomes against each other in a source's world."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from sandbox import SandboxError
from sandbox.analysis.contests.arena import (
    DEFAULT_SEEDS,
    DEFAULT_STEPS,
    Arena,
    Bout,
    leader,
    seed_range,
)
from sandbox.analysis.contests.tournament import Tournament, files_in, read_tournament
from sandbox.analysis.statistics import CONFIDENCE
from sandbox.kit.params import assignments
from sandbox.storage.genomefile import SUFFIX, GenomeFile, read_genome_file
from sandbox.storage.sources import launch, locate, resolve
from sandbox.storage.tables import write_rows

from ..common.file_formats import check_table_names
from ..common.signals import StopRequest, stopping_on_signals
from .options import (
    FirstSeed,
    Json,
    Settings,
    Source,
    check_outputs,
    check_unread,
    number,
    output,
    print_json,
    print_note,
    print_table,
    progress_bar,
)


def arena(
    source: Source,
    genome_files: Annotated[
        list[Path],
        typer.Argument(metavar="GENOME_FILE...", help="Genome files, or a folder of them."),
    ],
    seeds: Annotated[int, number("The number of bouts for each genome.")] = DEFAULT_SEEDS,
    steps: Annotated[int, number("The steps in each bout.")] = DEFAULT_STEPS,
    first_seed: FirstSeed = 1,
    settings: Settings = None,
    json: Json = False,
    csv: Annotated[Path | None, output("Write each side's count in each bout.")] = None,
) -> None:
    """Set genomes against each other in the world of SOURCE, and print each one's share."""
    check_outputs(csv)
    folders = [path for path in genome_files if os.path.isdir(path)]  # noqa: PTH112 (never raises)
    paths = [
        each for path in genome_files for each in (files_in(path) if path in folders else [path])
    ]
    check_unread(
        [csv], [locate(source), *(each for each in paths if _is_entry(each, genome_files))]
    )
    check_table_names(csv)
    chosen, origin = seed_range(seeds, first_seed), resolve(source)
    overrides = assignments(settings or ())
    if folders:
        simulation = launch(origin, chosen[0], overrides).simulation
        tournament = read_tournament(simulation, paths)
        for problem in tournament.problems:
            print_note(f"Left out {problem}")
    else:
        tournament = Tournament([read_genome_file(path) for path in paths])
    if not tournament.entries:
        raise SandboxError(f"{folders[0]} has no genome for {origin.world}")
    contest = partial(Arena.at, origin, steps=steps, overrides=overrides)
    first, *_ = map(contest, tournament.sides(chosen[0]))  # this checks every genome
    if notice := first.notice(chosen[0]):
        print_note(notice)
    with stopping_on_signals() as stop:
        if rounds := _rounds(tournament, contest, chosen, stop):
            if csv:
                _write_counts(csv, tournament, rounds)
            if json:
                _print_as_json(tournament, rounds)
            else:
                _print_results(tournament, rounds, ranked=bool(folders))
    if len(rounds) < len(chosen):
        print_note(f"Interrupted after {len(rounds):,} of {len(chosen):,} bouts.")
        raise typer.Exit(stop.status)


def _is_entry(path: Path, named: list[Path]) -> bool:
    """Whether a file is a genome. An earlier table of results beside them may be replaced."""
    return path in named or SUFFIX in path.name.lower()


def _rounds(
    tournament: Tournament,
    contest: Callable[[list[GenomeFile]], Arena],
    seeds: range,
    stop: StopRequest,
) -> list[list[Bout]]:
    """Run every heat of each seed. If asked to stop, return the seeds that have finished."""

    def check(done: int = 0, total: int = 0) -> None:
        if stop.is_set():
            raise InterruptedError

    rounds = []
    with progress_bar() as bar, suppress(InterruptedError):
        for seed in bar.track(seeds, description="Bouts"):
            check()
            rounds.append([contest(sides).bout(seed, check) for sides in tournament.sides(seed)])
    return rounds


def _write_counts(path: Path, tournament: Tournament, rounds: list[list[Bout]]) -> None:
    rows = [
        {"seed": bout.seed, "step": bout.step, "died_out": bout.died_out}
        | {"side": entry + 1, "name": tournament.entries[entry].name, "count": count}
        | {"cut_short": bout.cut_short}
        | ({"heat": heat + 1} if len(bouts) > 1 else {})
        | {"ancestry": ancestry}
        for bouts in rounds
        for heat, bout in enumerate(bouts)
        for entry, count, ancestry in zip(
            tournament.heats(bout.seed)[heat], bout.counts, bout.ancestry, strict=True
        )
    ]
    write_rows(path, rows)


def _print_as_json(tournament: Tournament, rounds: list[list[Bout]]) -> None:
    results = tournament.results(rounds)
    ahead, pairs = leader(results), zip(tournament.entries, results, strict=True)
    bouts = [
        asdict(bout) | ({"sides": [entry + 1 for entry in heat]} if len(bouts) > 1 else {})
        for bouts in rounds
        for heat, bout in zip(tournament.heats(bouts[0].seed), bouts, strict=True)
    ]
    print_json(
        {
            "sides": [{"name": entry.name} | asdict(share) for entry, share in pairs],
            "leader": None if ahead is None else ahead + 1,
            "bouts": bouts,
        }
        | ({"left_out": tournament.problems} if tournament.problems else {})
    )


def _print_results(tournament: Tournament, rounds: list[list[Bout]], ranked: bool) -> None:
    results = list(zip(tournament.entries, tournament.results(rounds), strict=True))
    if ranked:
        results.sort(key=lambda result: -result[1].mean)
    header = ["side", f"share of ancestry ({CONFIDENCE:.0%} interval)", "wins", "ties"]
    lines = [
        [entry.name, str(share), f"{share.wins:,} of {len(rounds):,}", f"{share.ties:,}"]
        for entry, share in results
    ]
    print_table([header, *lines])
    if verdict := tournament.verdict(rounds):
        print("", *verdict, sep="\n")

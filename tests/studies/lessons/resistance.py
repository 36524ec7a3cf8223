"""Whether those who take over under a poison carry a copy of R that was there before it."""

from typing import NamedTuple

import numpy as np

from sandbox.kit.ecosystem.genetics import SIDES
from sandbox.worlds.islands.model.loci import LOCI, RESISTANCE
from sandbox.worlds.islands.world import WORLD

from .support import Lesson, each_seed, tell

LOCUS, R = LOCI[RESISTANCE], LOCI[RESISTANCE].letters.index("R")
POISON_TURN, LEAST_ALIVE = 1_000, 100
OLD, NEW = "old", "new"  # copies of R: one from before the poison, and one that arose after it


class Outcome(NamedTuple):
    before: int  # resistant creatures, as the poison comes
    alive: int  # at the end
    heirs: int  # of those, how many have an old copy
    gametes: int  # made since the poison came, from a copy of r
    mutations: int  # among those

    @property
    def took_over(self):
        return self.alive >= LEAST_ALIVE and 2 * self.heirs > self.alive


def alleles(genome):
    return WORLD.karyotype(genome).alleles[LOCUS.name]


def outcome(seed, variant=None):
    """Follow each copy of R from parent to young, by the crossings of each meiosis."""
    run = Lesson("resistance", seed, variant).run_to(POISON_TURN)
    simulation = run.simulation
    living = simulation.population()
    copies = {
        id: [OLD if allele == R else None for allele in alleles(genome)]
        for id, genome in zip(living.ids.tolist(), living.genomes, strict=True)
    }
    before, gametes, mutations = sum(map(any, copies.values())), 0, 0
    while simulation.step < run.stop and simulation.ending is None:
        report, _ = simulation.advance(run.stop - simulation.step)
        births = report.births
        sources = WORLD.crossings(births["note"].astype(np.int64))
        sources = sources[:, :, LOCUS.chromosome, LOCUS.place].tolist()
        for birth, genome, source in zip(births, report.genomes, sources, strict=True):
            parents = birth["parent"], birth["mate"] or birth["parent"]
            own = copies[birth["id"]] = []
            for side, allele in zip(SIDES, alleles(genome), strict=True):
                inherited = copies[parents[side]][source[side]]
                own.append((inherited or NEW) if allele == R else None)
                gametes += inherited is None
                mutations += inherited is None and allele == R
    ids = simulation.population().ids.tolist()
    return Outcome(before, len(ids), sum(OLD in copies[id] for id in ids), gametes, mutations)


def resistance(options):
    for arm in ("Poison", "No poison", "Poison, no new mutation"):
        found = each_seed(options, outcome, variant=arm)
        tell(
            f"{arm}, most of the living have a copy of R from before turn {POISON_TURN:,}",
            [each.took_over for each in found],
            resistant_beforehand=[each.before for each in found],
            alive=[each.alive for each in found],
            share_with_such_a_copy=[each.heirs / each.alive for each in found if each.alive],
        )
        mutations, gametes = sum(it.mutations for it in found), sum(it.gametes for it in found)
        print(f"  r became R in {mutations:,} of {gametes:,} gametes: {mutations / gametes:.2%}")


STUDIES = {"resistance": resistance}

"""Whether genotypes fit p², 2pq and q², and whether breaking each assumption shows."""

import pandas as pd

from sandbox.analysis.groups.hardy_weinberg import GenotypeTest
from sandbox.worlds.islands.model.loci import LOCI, MORPH

from .support import Lesson, each_seed, tell

CHANGE = 0.1  # in the frequency of D, that a pupil can see on an axis from 0 to 1
LOOK_EVERY = 100  # turns


def grazers(run):
    """The frequency of D among the grazers, and the test of their genotypes."""
    morphs = run.living.query("carnivory < 50")["morph"]
    counts = [int((morphs == genotype).sum()) for genotype in ("DD", "Dd", "dd")]
    return morphs.str.count("D").mean() / 2, GenotypeTest.of(LOCI[MORPH], counts)


def outcome(seed, variant=None):
    run = Lesson("hardy-weinberg", seed, variant)
    looks = [grazers(run.run_to(turn)) for turn in range(0, run.stop + 1, LOOK_EVERY)]
    (start, _), (end, test) = looks[0], looks[-1]
    tally = test.tally
    expected = tally.chances["Dd"] * tally.total
    return {
        "grazers": tally.total,
        "change": end - start,
        "furthest": max(abs(frequency - start) for frequency, _ in looks),
        "fits": test.is_fair and tally.fits,
        "too few heterozygotes": test.is_fair
        and not tally.fits
        and tally.observed["Dd"] < expected,
    }


SIGNS = {
    "D rises": lambda runs: runs["change"] >= CHANGE,
    "D strays": lambda runs: (runs["furthest"] >= CHANGE) & (runs["grazers"] > 0),
    "too few heterozygotes": lambda runs: runs["too few heterozygotes"],
}
BROKEN = {
    "Selection": "D rises",
    "Small population": "D strays",
    "Self-fertilisation": "too few heterozygotes",
    "Gene flow": "D rises",
    "Mutation": "D rises",
}


def hardy_weinberg(options):
    runs = pd.DataFrame(each_seed(options, outcome))
    tell("The control fits", runs["fits"], **runs[["grazers", "change"]])
    for sign, shows in SIGNS.items():
        tell(f"  {sign}", shows(runs))
    for variant, sign in BROKEN.items():
        runs = pd.DataFrame(each_seed(options, outcome, variant=variant))
        tell(f"{variant}, {sign}", SIGNS[sign](runs), **runs[["grazers", "change"]])
        tell("  it fits at the end", runs["fits"])


STUDIES = {"hardy-weinberg": hardy_weinberg}

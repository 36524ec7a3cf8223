"""Whether Islands' chromosomes do what a textbook says.

    python -m tests.studies.genetics mendel theory inbreeding ornaments coat clock

`inbreeding` and `clock` share their runs with `radiation`, in `tests.studies.islands`.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

import numpy as np

import sandbox
from sandbox.analysis.statistics import student_t
from sandbox.kit.edits import Release
from sandbox.storage.sources import open_source
from sandbox.worlds.islands.editing.edits import Put, SetMap
from sandbox.worlds.islands.model.loci import DNA_SITES
from sandbox.worlds.islands.model.words import ANCESTOR

from . import islands
from .genetic_measures import dna_of

YOUNG = 10_000
MATING_ONLY = ANCESTOR.replace("always -> split\n", "")


def each_seed(measure, options, count=20):
    seeds = range(options.first_seed, options.first_seed + (options.seeds or count))
    with ProcessPoolExecutor(options.jobs) as pool:
        return np.array(list(pool.map(measure, seeds)))


def interval(values):
    """Write a mean with its 95% interval."""
    margin = student_t(len(values) - 1) * np.std(values, ddof=1) / np.sqrt(len(values))
    return f"{np.mean(values):.4g} ± {margin:.2g}"


# Mendel's ratios


def mendel_shares(seed, count=YOUNG):
    """Yield a name, whether each young is of that kind, and the share that the textbook gives."""

    def young(mother, father, **params):
        genomes = (each + ANCESTOR for each in (mother, father))
        return sandbox.cross("islands", *genomes, count=count, seed=seed, **params)

    both = young("morph: D/d\ntail: T/t", "morph: D/d\ntail: T/t")
    dark, tailed = both["morph"] != "dd", both["tail"] != "tt"
    yield "3:1, with a dark coat", both["coat"] > both["coat"].min(), 3 / 4
    yield "9:3:3:1, dark and tailed", dark & tailed, 9 / 16
    yield "9:3:3:1, dark and tailless", dark & ~tailed, 3 / 16
    yield "9:3:3:1, pale and tailed", ~dark & tailed, 3 / 16
    yield "9:3:3:1, pale and tailless", ~dark & ~tailed, 1 / 16

    linked = young("eyes: E/e\nsex: X/X", "eyes: E\nsex: X/Y", genetics="two sexes")
    for genotype, sex in (("EE", "female"), ("Ee", "female"), ("E", "male"), ("e", "male")):
        are = (linked["eyes"] == genotype) & (linked["sex"] == sex)
        yield f"Sex-linked, {sex} {genotype}", are, 1 / 4

    # These two loci are 16 places apart, which is 25 centimorgans.
    tested = young("morph: D/d\nspots: S/s", "morph: d/d\nspots: s/s")
    recombinant = (tested["morph"] == "Dd") != (tested["spots"] == "Ss")
    yield "Recombinants, by Haldane's function", recombinant, (1 - np.exp(-2 * 16 / 64)) / 2


def errors_off(are, expected):
    """Count the standard errors between a share and what was expected."""
    return (are.mean() - expected) / np.sqrt(expected * (1 - expected) / len(are))


def mendel(options):
    for name, are, expected in mendel_shares(options.first_seed):
        off = errors_off(are, expected)
        print(f"{name}: {are.mean():.4f} against {expected:.4f}, {off:+.1f} standard errors")


# Drift on two islands, each so small that anyone on it can mate with anyone

SETTLING, DRIFTING, LAST_LIVES = 2_000, 12_000, 3_000  # turns
WELL_MIXED = {
    "map": "plain",
    "width": 640,
    "height": 320,
    "founders": 0,
    "seasons": False,
    "rafting": 0.0,
    "mutation": False,
    "mate_range": 300.0,
    "growth": 40.0,
}
TWO_SQUARES = SetMap(
    height=("-500 " * 20,) * 2
    + ((("-500 " * 2 + "100 " * 6 + "-500 " * 2) * 2),) * 6
    + ("-500 " * 20,) * 2,
    warmth=("180",),
    moisture=("50",),
)


def random_genome(rng):
    copies = (rng.bytes(DNA_SITES // 8).hex() for _ in range(2))
    return f"dna: {'/'.join(copies)}\n{MATING_ONLY}"


def two_islands(timeline):
    """Measure how many there are, F_IS, the diversity of each island, and that between them."""
    living = timeline.simulation.population()
    dna, is_west = dna_of(living), living.columns["x"] < WELL_MIXED["width"] / 2
    islands = dna[is_west], dna[~is_west]
    p, q = (each.mean(axis=(0, 1)) for each in islands)
    # The chance that two different copies on an island differ at a site.
    within = [
        (2 * share * (1 - share)).mean() * 2 * len(each) / (2 * len(each) - 1)
        for share, each in zip((p, q), islands, strict=True)
    ]
    observed = [(each[:, 0] != each[:, 1]).mean() for each in islands]
    between = (p * (1 - q) + q * (1 - p)).mean()
    return len(dna) / 2, 1 - np.mean(observed) / np.mean(within), np.mean(within), between


def hill(births, first, last):
    """Give Hill's effective size of each island, and the length of a generation in turns.

    It needs only who was born to whom, and knows nothing of their chromosomes.
    """
    born = np.zeros(births["id"].max() + 1)
    born[births["id"]] = births["step"]
    parents = np.concatenate([births["parent"], births["mate"]])
    cohort = births[(births["step"] > first) & (births["step"] <= last)]
    generation = np.mean([cohort["step"] - born[cohort[each]] for each in ("parent", "mate")])
    variance = np.bincount(parents, minlength=len(born))[cohort["id"]].var()
    in_a_generation = len(cohort) / 2 / (last - first) * generation
    return (4 * in_a_generation - 2) / (variance + 2), generation


def drift(seed):
    timeline, rng = open_source("islands", seed, WELL_MIXED), np.random.default_rng(seed)
    places = [(x + rng.uniform(-60, 60), rng.uniform(100, 220)) for x in (160, 480) * 100]
    timeline.edit(TWO_SQUARES, Put(tuple(places), tuple(random_genome(rng) for _ in places)))
    births, looks = [], []
    for turns in (SETTLING, *[DRIFTING // 12] * 12, LAST_LIVES):
        births += [report.births for each in timeline.play(turns) for report in each.reports]
        looks.append(two_islands(timeline))
    count, f_is, within, between = np.array(looks[:-1]).T
    size, generation = hill(np.concatenate(births), SETTLING, SETTLING + DRIFTING)
    kept = np.exp(-DRIFTING / generation / (2 * size))  # the share of diversity, in theory
    f_st = 1 - within / between
    return (
        count.mean(),
        f_is.mean(),
        np.log(within[0] / within[-1]) / (DRIFTING / generation),
        1 / (2 * size),
        f_st[-1] - f_st[0],
        (1 - f_st[0]) * (1 - kept),
    )


def theory(options):
    count, f_is, loss, expected_loss, rise, expected_rise = each_seed(drift, options).T
    print(f"Creatures on an island: {count.mean():.0f}\nF_IS: {interval(f_is)}")
    found, expected = 1 / (2 * loss.mean()), 1 / (2 * expected_loss.mean())
    print(f"Effective size: {found:.1f} from the loss of diversity, {expected:.1f} by Hill")
    print(f"  the ratio, seed by seed: {interval(expected_loss / loss)}")
    print(f"Rise of F_ST: {interval(rise)}, against {expected_rise.mean():.4g}")


# Selection by mates and by hunters, on one island

ISLAND = {
    "map": "plain",
    "width": 1152,
    "height": 1024,
    "founders": 0,
    "seasons": False,
    "rafting": 0.0,
    "growth": 7.0,
    "carcass_life": 0,  # with nothing to scavenge, no hunter evolves
}
ONE_CLIMATE = SetMap(warmth=("180",), moisture=("50",), shade=("45",))
HUNTER = """
size: 130
sight: 120
carnivory: 95
marker: ffffffffffffffff
always -> bite stranger
always -> chase stranger
sometimes -> turn right
always -> move
always -> turn left
"""
HUNTERS, HUNTERS_EVERY = 5, 250


def hunted_island(seed, genome, turns, hunters, **params):
    """Run one island, and yield its grazers now and then.

    The hunters cannot breed, and are replaced, so that they hunt equally hard all along.
    """
    timeline = open_source("islands", seed, ISLAND | params)
    timeline.edit(ONE_CLIMATE, Release(genome, 300))
    for _ in range(turns // HUNTERS_EVERY):
        living = timeline.simulation.population().columns
        is_hunter = living["carnivory"] > 80
        if (missing := hunters - int(is_hunter.sum())) > 0:
            timeline.edit(Release(HUNTER, missing))
        yield {name: column[~is_hunter] for name, column in living.items()}
        list(timeline.play(HUNTERS_EVERY))


def late_ornaments(genetics, seed, turns=40_000):
    """Give the mean ornament and preference of the last half, in each of three worlds."""
    found = []
    for hunters, params in ((0, {}), (0, {"choosiness": 0}), (HUNTERS, {})):
        looks = hunted_island(seed, ANCESTOR, turns, hunters, genetics=genetics, **params)
        means = [
            (
                each["ornament"][each["sex"] != "female"].mean(),
                each["preference"][each["sex"] != "male"].mean(),
                len(each["sex"]),
            )
            for each in looks
        ]
        found.append(np.mean(means[len(means) // 2 :], axis=0))
    return found


def ornaments(options):
    for genetics in ("diploid", "two sexes"):
        found = each_seed(partial(late_ornaments, genetics), options, 30)
        for name, (ornament, preference, count) in zip(
            ("with choice", "mating at random", "with choice and hunters"),
            found.transpose(1, 2, 0),
            strict=True,
        ):
            print(
                f"{genetics}, {name}: ornament {interval(ornament)}, "
                f"preference {interval(preference)}, {count.mean():.0f} grazers"
            )
        choice, control, hunted = found[:, :, 0].mean(axis=0)
        print(f"  {choice / control:.2f} times the control; hunters cut {1 - hunted / choice:.0%}")


def coat_changes(seed, turns=5_000):
    """Give the change in the frequency of D from a half, without hunters and with them."""
    changes, params = [], {"allele_mutation": 0, "camouflage": 0.8}
    for hunters in (0, HUNTERS):
        *_, last = hunted_island(seed, "morph: D/d" + ANCESTOR, turns, hunters, **params)
        changes.append(np.char.count(last["morph"], "D").mean() / 2 - 0.5)
    return changes


def coat(options):
    alone, hunted = each_seed(coat_changes, options).T
    print(f"Change in the frequency of D: {interval(alone)}; with hunters, {interval(hunted)}")


# The default world at turn 100,000


def default_worlds(options):
    return [each["at"]["100000"] for each in islands.runs(options, 30, 100_000)]


def inbreeding(options):
    worlds = default_worlds(options)
    for what, name in (("In crosses", "crossed"), ("In the world", "stillborn")):
        selfed, others = np.array([each[name] for each in worlds]).T
        ratios = selfed / others
        print(
            f"{what}, {selfed.mean():.1%} of selfed young and {others.mean():.1%} of others are "
            f"stillborn: {selfed.mean() / others.mean():.1f} times as many "
            f"({ratios.min():.1f} to {ratios.max():.1f} by seed)"
        )


def clock(options):
    pairs = [np.array(each["apart"]).reshape(-1, 2) for each in default_worlds(options)]
    each = sorted(np.corrcoef(each.T)[0, 1] for each in pairs if len(each) >= 3)
    together = np.concatenate(pairs)
    print(f"All {len(together):,} pairs of species: r = {np.corrcoef(together.T)[0, 1]:.2f}")
    print(f"Within a run, the median is {median(each):.2f}:", *(f"{r:.2f}" for r in each))


if __name__ == "__main__":
    questions = (mendel, theory, inbreeding, ornaments, coat, clock)
    islands.ask({each.__name__: each for each in questions}, __doc__)

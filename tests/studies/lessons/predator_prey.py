"""Whether the numbers cycle, with the hunters behind their prey."""

from itertools import pairwise

from .support import Lesson, each_seed, tell

SMOOTHING, START_UP, SWING, CYCLES = 101, 400, 1.25, 4
CAPACITY_WITHIN = 40  # half of what the lesson's key allows, which is read from the last count


def turning_points(values):
    """The places of troughs and peaks in turn, from a trough. Neighbours differ by `SWING`."""
    points, extreme, rising = [], 0, False
    for at, value in enumerate(values):
        low, high = sorted((value, values[extreme]))
        if (value > values[extreme]) == rising:
            extreme = at
        elif high > SWING * low:
            points.append(extreme)
            extreme, rising = at, not rising
    # The last swing is large enough already, though it has not ended.
    return [*points, extreme]


def cycles(counts):
    """For each cycle of the grazers: its length, the hunters' lag, and whether they lag."""
    smooth = counts.rolling(SMOOTHING, center=True).mean().loc[START_UP:].dropna()
    turns = smooth.index[turning_points(smooth["grazers"].to_numpy())]
    found = []
    for (start, end), peak in zip(pairwise(turns[::2]), turns[1::2], strict=False):
        hunted = smooth["hunters"].loc[start:end].idxmax()
        found.append((end - start, hunted - peak, peak < hunted < end))
    return found


def hunting_cycles(seed, variant=None):
    run = Lesson("predator-prey", seed, variant)
    return cycles(run.run_to(run.stop).series("grazers", "hunters"))


def grazers_late(seed, variant=None):
    """The mean number of grazers in the second half of the run, and the number at its end."""
    run = Lesson("predator-prey", seed, variant)
    counts = run.run_to(run.stop).series("grazers")["grazers"]
    return counts.loc[run.stop // 2 :].mean(), counts.iloc[-1]


def predator_prey(options):
    for arm in ("With hunters", "No hunters"):
        runs = each_seed(options, hunting_cycles, variant=arm)
        lagging = [sum(lags for *_, lags in each) for each in runs]
        lengths, lags = ([cycle[at] for each in runs for cycle in each] for at in (0, 1))
        passed = [each >= CYCLES for each in lagging]
        tell(f"{arm}, four cycles with a lag", passed, cycles=lagging, length=lengths, lag=lags)
        tell("  any cycle", [bool(each) for each in runs])
        means, ends = zip(*each_seed(options, grazers_late, variant=arm), strict=True)
        steady = [abs(mean - end) <= CAPACITY_WITHIN for mean, end in zip(means, ends, strict=True)]
        tell("  the last count is near the mean", steady, grazers=means)


STUDIES = {"predator-prey": predator_prey}

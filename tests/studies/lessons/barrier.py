"""Whether a barrier makes two species that stay two."""

from .support import Lesson, each_seed, scenario, tell

MEMBERS = 12
APART = 19_300  # the turn at which pupils read the charts, just before the sea falls
NEARLY_ALL, FEW = 0.8, 0.1
PLAYED_ON = 21_400


def meeting(seed, variant=None, later=()):
    """The metrics before the sea falls, and the species of 12 or more at each of some turns.

    Those are when the sea is due to fall, the lesson's end, and any `later` ones.
    """
    run, names = Lesson("barrier", seed, variant), []
    apart = run.run_to(APART).simulation.values()
    for turn in (scenario("barrier").schedule[-1].step, run.stop, *later):
        counts = run.run_to(turn).living["species"].value_counts()
        names.append(set(counts.index[counts >= MEMBERS]))
    return apart, names


def barrier(options):
    for arm in ("The sea rises", "No barrier"):
        runs = each_seed(options, meeting, variant=arm, later=[PLAYED_ON])
        shown = ("distance_across", "distance_within", "failures_across", "failures_within")
        figures = {name: [apart[name] for apart, _ in runs] for name in shown}
        failing = [each >= NEARLY_ALL for each in figures["failures_across"]]
        tell(f"{arm}, nearly all matings across fail", failing, **figures)
        tell("  few fail on the same side", [each <= FEW for each in figures["failures_within"]])
        species = [names for _, names in runs]
        tell("  two stay two", [len(met) == 2 and met == last for met, last, _ in species])
        tell("  more than one at the end", [len(last) > 1 for _, last, _ in species])
        tell("  two still two, played on", [len(met) == 2 and met == on for met, _, on in species])


STUDIES = {"barrier": barrier}

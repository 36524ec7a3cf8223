"""Whether a barrier makes two species that stay two."""

from .support import Lesson, each_seed, scenario, tell

MEMBERS = 12


def species_at_contact(seed, variant=None):
    """The names of the species of 12 or more when the sea is due to fall, and at the end."""
    run, names = Lesson("barrier", seed, variant), []
    for turn in (scenario("barrier").schedule[-1].step, run.stop):
        counts = run.run_to(turn).living["species"].value_counts()
        names.append(set(counts.index[counts >= MEMBERS]))
    return names


def barrier(options):
    for arm in ("The sea rises", "No barrier"):
        runs = each_seed(options, species_at_contact, variant=arm)
        tell(f"{arm}, two stay two", [len(met) == 2 and met == last for met, last in runs])
        tell("  more than one at contact", [len(met) > 1 for met, _ in runs])
        tell("  more than one at the end", [len(last) > 1 for _, last in runs])


STUDIES = {"barrier": barrier}

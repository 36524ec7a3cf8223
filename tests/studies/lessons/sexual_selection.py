"""Whether mate choice makes the males' ornaments larger, and hunters make them smaller."""

from .support import Lesson, each_seed, tell

CLEAR_GAP = 10  # in the mean ornament, which runs from 0 to 100


def mean_ornament(seed, variant=None):
    """Of the males, where the lesson stops. It is NaN if there are none."""
    run = Lesson("sexual-selection", seed, variant)
    return run.run_to(run.stop).living.query("sex == 'male'")["ornament"].mean()


def sexual_selection(options):
    choice, random, hunted = (
        each_seed(options, mean_ornament, variant=arm)
        for arm in ("Females choose", "No choice", "Choice and hunters")
    )
    larger = [a - b >= CLEAR_GAP for a, b in zip(choice, random, strict=True)]
    tell("Ornaments are larger with choice", larger, with_choice=choice, with_none=random)
    smaller = [a - b >= CLEAR_GAP for a, b in zip(choice, hunted, strict=True)]
    tell("Ornaments are smaller with hunters", smaller, with_choice_and_hunters=hunted)


STUDIES = {"sexual-selection": sexual_selection}

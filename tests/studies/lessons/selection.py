"""Whether a drought deepens the jaws, and whether its control is stabilising selection."""

from .support import Lesson, each_seed, tell

NARROWER = 0.8


def jaw_rise(seed, variant=None, **params):
    """The rise in the mean jaw, in standard deviations of that seed's usual founders."""
    deviation = Lesson("selection", seed).living["jaw"].std()
    run = Lesson("selection", seed, variant, **params)
    before = run.living["jaw"].mean()
    return (run.run_to(run.stop).living["jaw"].mean() - before) / deviation


def jaw_spread(seed, **params):
    """With no drought, the standard deviation of jaw at the end, as a share of the founders'."""
    run = Lesson("selection", seed, "No drought", **params)
    before = run.living["jaw"].std()
    return run.run_to(run.stop).living["jaw"].std() / before


def selection(options):
    arms = {
        "Drought": {},
        "No drought": {"variant": "No drought"},
        "No variation": {"founder_variation": 0.0},
    }
    for arm, settings in arms.items():
        rises = each_seed(options, jaw_rise, **settings)
        tell(f"{arm}, jaws deepen", [each >= 1 for each in rises], rise=rises)
    spreads, neutral = each_seed(options, jaw_spread), each_seed(options, jaw_spread, jaw_loss=0.0)
    tell("No drought, jaws narrow", [each <= NARROWER for each in spreads], spread=spreads)
    tell("  if the jaw makes no difference", [each <= NARROWER for each in neutral], spread=neutral)


STUDIES = {"selection": selection}

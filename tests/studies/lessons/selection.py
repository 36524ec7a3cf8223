"""Whether a drought deepens the jaws, and only where they vary."""

from .support import Lesson, each_seed, tell


def jaw_rise(seed, variant=None, **params):
    """The rise in the mean jaw, in standard deviations of that seed's usual founders."""
    deviation = Lesson("selection", seed).living["jaw"].std()
    run = Lesson("selection", seed, variant, **params)
    before = run.living["jaw"].mean()
    return (run.run_to(run.stop).living["jaw"].mean() - before) / deviation


def selection(options):
    arms = {
        "Drought": {},
        "No drought": {"variant": "No drought"},
        "No variation": {"founder_variation": 0.0},
    }
    for arm, settings in arms.items():
        rises = each_seed(options, jaw_rise, **settings)
        tell(f"{arm}, jaws deepen", [each >= 1 for each in rises], rise=rises)


STUDIES = {"selection": selection}

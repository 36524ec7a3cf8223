"""Whether hunters sort the coats by the shade of the ground."""

from sandbox.worlds.islands.model.records import CELL_PX

from .support import Lesson, each_seed, tell

COAT_GAP = 40


def coat_gap(seed, variant=None):
    """The mean coat of grazers on dark ground, less that on pale ground."""
    run = Lesson("camouflage", seed, variant)
    grazers = run.run_to(run.stop).living.query("carnivory < 50")
    rows, columns = ((grazers[each] // CELL_PX).astype(int) for each in "yx")
    on_dark = run.simulation.state.land["shade"][rows, columns] > 50
    return grazers["coat"][on_dark].mean() - grazers["coat"][~on_dark].mean()


def camouflage(options):
    for arm in ("With hunters", "No hunters"):
        gaps = each_seed(options, coat_gap, variant=arm)
        tell(f"{arm}, coats part", [each >= COAT_GAP for each in gaps], gap=gaps)


STUDIES = {"camouflage": camouflage}

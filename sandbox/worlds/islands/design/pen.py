"""A small plain with one place's climate, in which to try a design."""

from sandbox.kit.ecosystem.design import PEN_GROUP
from sandbox.kit.edits import Edit, Release
from sandbox.kit.params import changed
from sandbox.kit.world import Setup

from ..editing.edits import SetMap
from ..genetics.genome import FORM, without_sex
from ..model.words import ANCESTOR
from .advice import Design
from .site import Site

WIDTH, HEIGHT = 1280, 960
COPIES, PREY = 10, 300
# Left at their defaults, since the pen's map holds the climate as it is.
_IN_THE_MAP = ("sea_level", "warmth", "rain", "lapse_rate", "cliff_height", "population_limit")


def pen(design: Design, site: Site) -> Setup:
    params = {
        name: value for name, value in changed(design.params).items() if name not in _IN_THE_MAP
    }
    params |= {"map": "plain", "width": WIDTH, "height": HEIGHT, "lapse_rate": 0.0}
    params |= {"founders": 0, "mutation": False}
    warmth = min(max(10 * site.warmth, -600), 600)
    layers = ((str(round(value)),) for value in (warmth, site.moisture, site.shade))
    copies = Release(without_sex(FORM.text(FORM.pack(design.genome))), COPIES, track=PEN_GROUP)
    edits: list[Edit] = [SetMap((), *layers), copies]
    if design.eats_meat:
        edits.append(Release(_prey(site), PREY))
    return Setup(params, edits=tuple(edits))


def _prey(site: Site) -> str:
    """The nearest grazer, or else the ancestor, suited to the place."""
    if site.nearest_grazer:
        return without_sex(FORM.text(site.nearest_grazer))
    return "".join(f"{name}: {value}\n" for name, value in site.suited.items()) + ANCESTOR

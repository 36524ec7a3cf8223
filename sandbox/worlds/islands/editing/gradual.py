"""The powers that are ramps: how far each takes the climate or the sea, from where it is now."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from sandbox.errors import SandboxError
from sandbox.kit.edits import Ramp
from sandbox.kit.params import parameters

from ..land.geography import Geography, Island
from ..land.terrain import label_regions
from ..model.params import IslandsParams
from ..model.records import CELL_PX

CLIMATE_TURNS, WATER_TURNS = 3_000, 2_000
DEGREES, FLOOD_METRES, DROUGHT_RAIN = 12, 300, 0.3
LARGE_ISLANDS = 4  # a land bridge joins two of so many of the largest
BRIDGE_HEIGHT = 60  # metres that the sea falls once they touch, so that the bridge has some width


class Change(NamedTuple):
    ramp: Ramp
    news: str  # a sentence that says what it will do


Gradual = Callable[[IslandsParams, Geography], Change]


def ice_age(params: IslandsParams, land: Geography) -> Change:
    ramp, fall = _shifted(params, "warmth", -DEGREES, CLIMATE_TURNS, "It can get no colder.")
    return Change(ramp, f"The world is cooling by {fall:g} °C, over {ramp.over:,} turns.")


def warming(params: IslandsParams, land: Geography) -> Change:
    ramp, rise = _shifted(params, "warmth", DEGREES, CLIMATE_TURNS, "It can get no warmer.")
    return Change(ramp, f"The world is warming by {rise:g} °C, over {ramp.over:,} turns.")


def is_dry(params: IslandsParams) -> bool:
    """Whether the rain is nearer to a drought's than to the usual."""
    return params.rain < (1 + DROUGHT_RAIN) / 2


def drought(params: IslandsParams, land: Geography) -> Change:
    news = f"Rain is dwindling to {DROUGHT_RAIN:.0%} of the usual, over {WATER_TURNS:,} turns."
    return Change(Ramp({"rain": DROUGHT_RAIN}, WATER_TURNS), news)


def rains(params: IslandsParams, land: Geography) -> Change:
    news = f"The usual rain is returning, over {WATER_TURNS:,} turns."
    return Change(Ramp({"rain": 1.0}, WATER_TURNS), news)


def flood(params: IslandsParams, land: Geography) -> Change:
    ramp, rise = _shifted(
        params, "sea_level", FLOOD_METRES, WATER_TURNS, "The sea can rise no more."
    )
    return Change(ramp, f"The sea is rising by {rise:,g} m, over {ramp.over:,} turns.")


def land_bridge(params: IslandsParams, land: Geography) -> Change:
    """Lower the sea until two of the largest islands are one."""
    large = sorted(land.islands, key=lambda each: -each.cells)[:LARGE_ISLANDS]
    if len(large) < 2:
        raise SandboxError("A land bridge needs two islands to join.")
    falls = range(params.sea_level - int(parameters(IslandsParams)["sea_level"].low) + 1)
    least = bisect_left(falls, True, key=lambda fall: bool(_joined(land, large, fall)))
    if least == len(falls):
        raise SandboxError("The sea is too deep between the islands for a land bridge.")
    ramp, fall = _shifted(params, "sea_level", -least - BRIDGE_HEIGHT, WATER_TURNS, "")
    one, other = _joined(land, large, least)[0]
    return Change(ramp, f"The sea is falling by {fall:,g} m, to join {one.name} and {other.name}.")


def _joined(land: Geography, islands: list[Island], fall: int) -> list[tuple[Island, Island]]:
    """List the pairs of these islands that are one when the sea is so many metres lower."""
    regions = label_regions(land.height > -fall)
    region = {
        it: regions[int(it.summit[1] // CELL_PX), int(it.summit[0] // CELL_PX)] for it in islands
    }
    return [(one, other) for one, other in combinations(islands, 2) if region[one] == region[other]]


def _shifted(
    params: IslandsParams, name: str, by: int, turns: int, refusal: str
) -> tuple[Ramp, float]:
    """Make a ramp that moves a parameter as far as its limits allow, and say how far that is."""
    parameter, now = parameters(IslandsParams)[name], getattr(params, name)
    target = parameter.read(min(max(round(now + by, 6), parameter.low), parameter.high))
    assert isinstance(target, int | float)
    if target == now:
        raise SandboxError(refusal)
    return Ramp({name: target}, turns), abs(target - now)

"""Noticing when a way of life that was lost comes back."""

from collections.abc import Iterator

from sandbox.kit.report import Event

from ..model.params import IslandsParams
from ..observe.events import ESTABLISHED, kinds_of, return_of, shown_now
from ..species.ways_of_life import WayOfLife
from ..state.notes import Tenure
from ..state.state import IslandsState


def returns(state: IslandsState, params: IslandsParams, counts: dict[int, int]) -> Iterator[Event]:
    """Note who has each way of life at this survey, given each species' count, and tell of returns.

    A way of life is lost once no species has had it for a year. A species that only wavers between
    two of them brings neither back.
    """
    holders: dict[str, list[int]] = {}
    for number in counts:
        if sketch := state.species[number].sketch:
            way = WayOfLife.of_sketch(sketch)
            if words := state.notes.biography(number).words:  # which wavers less than a survey
                way = way._replace(habitat=words.habitat)
            for kind in kinds_of(way):
                holders.setdefault(kind, []).append(number)
    tenures, step, year = state.notes.tenures, state.step, params.year_length
    for kind in sorted({*tenures, *holders}):
        old, now = tenures.get(kind), Tenure(tuple(holders.get(kind, ())))
        if old is None:
            # It cannot come back until its first time has been told.
            if max(map(counts.__getitem__, now.species)) >= ESTABLISHED and shown_now(state, kind):
                tenures[kind] = now
        elif not now.species:
            tenures[kind] = Tenure(old.species, old.lost or step)
        elif not old.lost or step - old.lost < year or {*old.species} & {*now.species}:
            tenures[kind] = now
        elif event := return_of(state, kind, old.lost, year):
            tenures[kind] = now
            yield event

"""Keeping the notes up to date as a run goes on, and explaining its events with them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sandbox.kit.report import Event

from ..model.causes import CAUSES
from ..model.params import IslandsParams
from ..model.records import CELL, Rows
from ..observe.beginnings import features_of, traced
from ..observe.events import ESTABLISHED, SETTLED
from ..observe.field_guide import words_now
from ..observe.sentences import confirmed
from ..species.survey import EXTINCTION, NEW_SPECIES, event_at, members_of, too_few
from ..species.ways_of_life import WayOfLife
from ..state.notes import VISIT_EVERY
from ..state.state import IslandsState
from .endings import Case
from .returns import returns
from .visits import count_newcomers, visit

GROWN = 1.25  # times its greatest recent count

Members = dict[int, NDArray[np.intp]]


def before_change(state: IslandsState, params: IslandsParams) -> None:
    """Begin the notes of a world that has none, before its next turn or edit."""
    notes = state.notes
    if notes.origins.threshold != params.meat_threshold:
        notes.origins.begin(state.creatures, params.meat_threshold)
    if not notes.has_begun:
        notes.has_begun, notes.settled = True, np.zeros(state.land.size, np.bool_)
        members = members_of(state.creatures)
        visit(state, params, members)
        if state.step >= params.survey_every:
            _describe(state, params, members)
            list(_settlements(state, params))


def after_turns(
    state: IslandsState, params: IslandsParams, dead: Rows, events: list[Event]
) -> list[Event]:
    """Explain the events of the turns just taken. The turns stop at each extinction."""
    events = [_ending(state, params, each, dead, is_edit=False) for each in events]
    is_survey, is_visit = state.step % params.survey_every == 0, state.step % VISIT_EVERY == 0
    if not (is_survey or is_visit):
        return events
    notes, members = state.notes, members_of(state.creatures)
    if is_survey:
        _describe(state, params, members)
        events = [*(_split(state, each, members) for each in events), *_settlements(state, params)]
        events += returns(state, params, {at: len(rows) for at, rows in members.items()})
    if is_visit:
        notes.origins = notes.origins.of_living(state.creatures)
    notes.visits = {number: each for number, each in notes.visits.items() if number in members}
    visit(
        state, params, {at: it for at, it in members.items() if is_visit or at not in notes.visits}
    )
    return events


def after_edit(
    state: IslandsState, params: IslandsParams, born: Rows, dead: Rows, events: list[Event]
) -> list[Event]:
    """Take note of an edit's newcomers, and explain its extinctions."""
    state.notes.origins.inherit(born)
    if len(born):
        # A species that newcomers have founded, or made much larger, starts from this count.
        most = {at: max(it.members for it in each) for at, each in state.notes.visits.items()}
        joined, members = set(born["species"].tolist()), members_of(state.creatures)
        grown = {at for at in joined & members.keys() if len(members[at]) > GROWN * most.get(at, 0)}
        visit(state, params, {at: members[at] for at in sorted(grown)})
        count_newcomers(state, params, born)
    return [_ending(state, params, each, dead, is_edit=True) for each in events]


def _ending(
    state: IslandsState, params: IslandsParams, event: Event, dead: Rows, is_edit: bool
) -> Event:
    if event.kind != EXTINCTION:
        return event
    last = dead[dead["id"] == event.individual][0]
    number = int(last["species"])
    if number not in state.notes.visits:  # only a save that was edited by hand lacks them
        return event
    event = Case.of(state, params, number, CAUSES[last["cause"]], is_edit).judge(event)
    del state.notes.visits[number]
    why = event.text.removeprefix(f"{event.species} has died out").lstrip(":, ")
    changes: dict[str, Any] = {"end": why.removeprefix("and ")}
    if prime := state.notes.biography(number).prime:
        changes["words"] = prime[1]
    state.notes.revise({number: changes})
    return event


def _describe(state: IslandsState, params: IslandsParams, members: Members) -> None:
    """Bring up to date what is said of each living species, and where its features came from."""
    changes: dict[int, dict[str, Any]] = {}
    for number, rows in members.items():
        species = state.species[number]
        if species.sketch is None or too_few(species, len(rows)):
            continue
        ids, way = state.creatures["id"][rows], WayOfLife.of_sketch(species.sketch)
        found = (state.notes.origins.inheritance(each, ids) for each in features_of(way))
        # A bite counts only with a gut for meat. If one birth gives both, the gut was the new one.
        changes[number] = {"inherited": tuple({it.origin.id: it for it in found if it}.values())}
        if any(species.sketch.meals):
            old = state.notes.biography(number)
            seen = words_now(state, number, species.sketch, rows)
            changes[number] |= {"words": confirmed(seen, old.words, old.seen), "seen": seen}
            visits = state.notes.visits.get(number, ())
            if 2 * len(rows) >= max((each.members for each in visits), default=0):
                changes[number]["prime"] = species.sketch, changes[number]["words"]
    state.notes.revise(changes)
    state.notes.land_changed = False


def _split(state: IslandsState, event: Event, members: Members) -> Event:
    """Say when a new species parted from its parent, and trace any feature that sets it apart."""
    if event.kind != NEW_SPECIES:
        return event
    notes, living = state.notes, state.creatures
    number = int(living["species"][state.row_of(event.individual or 0)])
    species = state.species[number]
    if species.born != state.step or species.parent is None:  # it merged again at once
        return event
    parted = notes.origins.take_parting(living["id"][members[number]], state.step)
    notes.revise({number: {"parted": parted}})
    elder = state.species[species.parent].sketch
    shared = features_of(WayOfLife.of_sketch(elder)) if elder else ()
    rows = (("The two have been apart since", "", f"turn {parted:,}"),)
    new = [each for each in notes.biography(number).inherited if each.feature not in shared]
    return traced(replace(event, evidence=rows), new)


def _settlements(state: IslandsState, params: IslandsParams) -> Iterator[Event]:
    """Find the newly settled islands. One that has ground of a settled island is not new."""
    land, living, notes = state.geography_at(params), state.creatures, state.notes
    islands, homes = land.island.ravel(), land.island[living["y"] // CELL, living["x"] // CELL]
    is_settled = np.zeros(len(land.islands) + 1, np.bool_)  # the last is for the sea
    is_settled[islands[notes.settled]] = True
    crowded = np.flatnonzero(np.bincount(homes[homes >= 0]) >= ESTABLISHED)
    for island in crowded[~is_settled[crowded]].tolist():
        here = np.flatnonzero(homes == island)
        commonest = int(np.bincount(living["species"][here]).argmax())
        settlers = here[living["species"][here] == commonest]
        if len(settlers) >= ESTABLISHED:
            is_settled[island], name = True, state.species[commonest].name
            eldest = living[settlers[living["id"][settlers].argmin()]]
            text = f"{name} is established on the island of {land.islands[island].name}"
            yield event_at(eldest, state.step, SETTLED, text, name)
    is_settled[-1] = False
    notes.settled = is_settled[islands]

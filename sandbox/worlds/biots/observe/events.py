"""Find the events for the log in the tallies of the turns just taken."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from sandbox.kit.ecosystem.causes import UNCLEAR
from sandbox.kit.report import Event

from ..model.causes import KILLED
from ..model.kinds import PLURALS, SPECIES, SPECIES_COUNT
from ..space.field import Record, Rows
from ..state.batch import Batch
from ..state.state import Announced, BiotsState
from .metrics import EXTINCTION, FIRST_KILL, IMMIGRATION, LIMIT, NEW_SPECIES, RECORD

ESTABLISHED = 10  # a species is reported only once it has this many biots
RECORD_MARGIN = 1.25  # by which a population must beat the last record announced
LEAST_RECORD = 100
WEIGHTS = {FIRST_KILL: 0.9, LIMIT: 0.9, EXTINCTION: 0.7, NEW_SPECIES: 0.5, RECORD: 0.2}
_GENERATIONS = [step * 10**power for power in range(1, 18) for step in (1, 2, 5)]


def events_of(
    announced: Announced, before: Record, tallies: Rows, born: Batch, dead: Batch
) -> tuple[Event, ...]:
    """Find the events of some turns, in order, and record in `announced` what has been reported."""
    events = [
        *_first_kill(before, tallies, dead),
        *_species_events(announced, tallies, born, dead),
        *_total_extinctions(before, tallies),
        *_immigrations(before, tallies),
        *_population_records(announced, tallies),
        *_generation_records(announced, born),
    ]
    return tuple(sorted(events, key=lambda event: event.step))


def weigh(events: Sequence[Event]) -> list[float]:
    return [WEIGHTS.get(event.kind, 0.1) for event in events]


def note_edit(state: BiotsState, brought: set[int]) -> None:
    """Keep species that an edit added or removed out of the event log."""
    announced, counts = state.announced, state.tally["counts"]
    announced.established = {each for each in announced.established | brought if counts[each]}
    announced.most_biots = max(announced.most_biots, state.biots)


def _first_kill(before: Record, tallies: Rows, dead: Batch) -> Iterator[Event]:
    if tallies[-1]["kills"] and not before["kills"]:
        killed = np.flatnonzero(dead.lives["cause"] == KILLED)
        row = killed[dead.lives["died"][killed].argmin()]
        prey = dead.lives[row]
        by = f" by biot {prey['killer']}" if prey["killer"] else ""
        text = f"The first kill: {SPECIES[prey['species']]} {prey['id']} is killed{by}"
        event = _at_place_of_death(
            dead.things[row : row + 1], Event(int(prey["died"]), FIRST_KILL, text)
        )
        yield replace(event, individual=int(prey["killer"] or prey["id"]))


def _species_events(
    announced: Announced, tallies: Rows, born: Batch, dead: Batch
) -> Iterator[Event]:
    counts, steps = tallies["counts"][:, :SPECIES_COUNT], tallies["step"]
    gone, many = counts == 0, counts >= ESTABLISHED
    for species in range(SPECIES_COUNT):
        if not (gone if species in announced.established else many)[:, species].any():
            continue
        name = PLURALS[SPECIES[species]]
        for row in np.flatnonzero(gone[:, species] | many[:, species]).tolist():
            if gone[row, species] != (species in announced.established):
                continue
            step = int(steps[row])
            announced.established ^= {species}
            if gone[row, species]:
                last = (dead.lives["species"] == species) & (dead.lives["died"] == step)
                # Their eggs may yet hatch, so they are not said to have died out.
                text = f"No {name} are left"
                event = Event(step, EXTINCTION, text, species=SPECIES[species], cause=UNCLEAR)
                yield _at_place_of_death(dead.things[last], event)
            else:
                latest = (born.lives["species"] == species) & (born.lives["born"] == step)
                text = f"The {name} are established, {counts[row, species]:,} strong"
                event = Event(step, NEW_SPECIES, text, species=SPECIES[species])
                yield _at_birthplace(born.lives[latest], event)


def _at_birthplace(lives: Rows, event: Event) -> Event:
    """Attach to an event the id and birthplace of the first of `lives`, if there is one."""
    for life in lives[:1]:
        return replace(event, at=tuple(map(float, life["birthplace"])), individual=int(life["id"]))
    return event


def _at_place_of_death(things: Rows, event: Event) -> Event:
    for thing in things[-1:]:
        at = float(thing["x"]), float(thing["y"])
        return replace(event, at=at, individual=int(thing["id"]))
    return event


def _total_extinctions(before: Record, tallies: Rows) -> Iterator[Event]:
    biots = tallies["counts"][:, :SPECIES_COUNT].sum(axis=1)
    earlier = np.append(before["counts"][:SPECIES_COUNT].sum(), biots[:-1])
    for step in tallies["step"][(biots == 0) & (earlier > 0)].tolist():
        yield Event(step, EXTINCTION, "No biot is left")


def _immigrations(before: Record, tallies: Rows) -> Iterator[Event]:
    if tallies[-1]["arrivals"] > before["arrivals"]:
        arrivals = np.diff(tallies["arrivals"], prepend=before["arrivals"])
        for row in np.flatnonzero(arrivals):
            yield Event(int(tallies[row]["step"]), IMMIGRATION, f"{arrivals[row]} founders arrive")


def _population_records(announced: Announced, tallies: Rows) -> Iterator[Event]:
    biots = tallies["counts"][:, :SPECIES_COUNT].sum(axis=1)
    while (higher := biots >= max(announced.most_biots * RECORD_MARGIN, LEAST_RECORD)).any():
        row = higher.argmax()
        announced.most_biots = int(biots[row])
        yield Event(int(tallies[row]["step"]), RECORD, f"A record population: {biots[row]:,} biots")


def _generation_records(announced: Announced, born: Batch) -> Iterator[Event]:
    generations = born.lives["generation"]
    latest = int(generations.max(initial=0))
    for round_number in _GENERATIONS:
        if round_number > latest:
            break
        if round_number > announced.latest_generation:
            first = born.lives[generations >= round_number]
            text = f"The first biot of generation {round_number:,} is born"
            yield _at_birthplace(first, Event(int(first[0]["born"]), RECORD, text))
    announced.latest_generation = max(announced.latest_generation, latest)

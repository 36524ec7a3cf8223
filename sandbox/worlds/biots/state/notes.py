"""What a save keeps for the story and the food web, apart from the state and its digest."""

import msgspec

from sandbox.kit.world import Saved
from sandbox.util.files import decoding

from .ledger import Ledger
from .meals import SavedMeals, dump_meals, load_meals
from .state import BiotsState


class Notes(Saved):
    ledger: Ledger
    meals: SavedMeals


def dump_notes(state: BiotsState) -> Notes | None:
    if state.ledger is None:
        return None
    return Notes(state.ledger, dump_meals(state.meals, state.contents.things))


def load_notes(state: BiotsState, notes: object) -> None:
    with decoding("notes"):
        saved = msgspec.convert(notes, Notes)
    state.ledger, state.meals = saved.ledger, load_meals(saved.meals, state.contents.things)

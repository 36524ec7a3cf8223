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
    return state.ledger and Notes(state.ledger, dump_meals(state.meals, state.contents.things))


def load_notes(state: BiotsState, plain: object) -> None:
    with decoding("notes"):
        notes = msgspec.convert(plain, Notes)
    state.ledger, state.meals = notes.ledger, load_meals(notes.meals, state.contents.things)

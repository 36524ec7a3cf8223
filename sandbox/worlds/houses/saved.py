"""Save and load the state. Fitness is recomputed on loading."""

from sandbox.errors import SandboxError, blaming
from sandbox.kit.edits import Count, Id
from sandbox.kit.ga.population import check_past
from sandbox.kit.report import NOBODY
from sandbox.kit.world import Saved

from .evolution import rank
from .genome import read_layout, write_layout
from .params import HousesParams
from .state import HousesState, Pool
from .streets import fitness_of


class SavedLayout(Saved):
    id: Id
    genome: str


class SavedHouses(Saved):
    layouts: list[SavedLayout]
    champion: SavedLayout  # the best layout found so far
    champion_step: Count  # the generation in which it was found
    peak: Count
    peak_step: Count
    last_id: Id
    evaluations: Count
    restarts: Count
    renewed: Count = 0


_COUNTS = ("peak", "peak_step", "last_id", "evaluations", "restarts")


def dump(state: HousesState) -> SavedHouses:
    pool = state.pool
    return SavedHouses(
        layouts=[
            SavedLayout(id, write_layout(layout, state.width))
            for id, layout in zip(pool.ids.tolist(), pool.layouts, strict=True)
        ],
        champion=SavedLayout(pool.total("record_id"), write_layout(pool.champion, state.width)),
        champion_step=pool.total("record_step"),
        renewed=state.renewed,
        **{name: pool.total(name) for name in _COUNTS},
    )


def load(saved: SavedHouses, params: HousesParams, step: int) -> HousesState:
    _check(saved, params, step)
    pool, puzzle = Pool.empty(params), params.puzzle
    for slot, each in enumerate(sorted(saved.layouts, key=lambda each: each.id)):
        with blaming(f"layout {each.id}"):
            layout = read_layout(each.genome, puzzle)
        pool.ids[slot], pool.layouts[slot] = each.id, layout
        pool.fitness[slot] = fitness_of(layout, puzzle)
    with blaming("champion"):
        pool.champion[:] = read_layout(saved.champion.genome, puzzle)
    for name in _COUNTS:
        pool.tally[name] = getattr(saved, name)
    pool.tally["record"] = fitness_of(pool.champion, puzzle)
    pool.tally["record_id"], pool.tally["record_step"] = saved.champion.id, saved.champion_step
    rank(pool, step)  # a layout that was improved in the file becomes the champion
    return HousesState(pool, params.width, step, saved.renewed)


def _check(saved: SavedHouses, params: HousesParams, step: int) -> None:
    ids = {each.id for each in saved.layouts}
    if len(saved.layouts) != params.population:
        raise SandboxError(
            f"layouts: there are {len(saved.layouts):,}, but population is {params.population:,}"
        )
    if len(ids) < len(saved.layouts):
        raise SandboxError("layouts: two have the same id")
    if not all(NOBODY < id <= saved.last_id for id in (*ids, saved.champion.id)):
        raise SandboxError(f"every id must be from 1 to last_id, which is {saved.last_id}")
    check_past(
        step, champion_step=saved.champion_step, peak_step=saved.peak_step, renewed=saved.renewed
    )

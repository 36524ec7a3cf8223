"""Save and load the state. Fitness is recomputed on loading."""

from typing import Annotated

import msgspec
import numpy as np

from sandbox.errors import SandboxError, blaming
from sandbox.kit.edits import Count, OwnId
from sandbox.kit.ga.population import check_ids, check_past
from sandbox.kit.world import Saved

from .genome import read_genes, write_genes
from .params import MAX_WAVES, OrbitersParams
from .scoring import score_waves
from .state import Champion, OrbitersState, Waves
from .system import System, X, Y


class SavedWave(Saved):
    id: OwnId
    family: OwnId
    genome: str


class SavedChampion(Saved):
    """The best launch so far. Its Wave may no longer be in the population."""

    x: X
    y: Y
    angle: float
    wave: OwnId
    family: OwnId
    found: Count


class SavedOrbiters(Saved):
    system: System
    waves: Annotated[list[SavedWave], msgspec.Meta(max_length=MAX_WAVES)]
    champion: SavedChampion
    next_id: OwnId
    evaluations: Count
    disturbed: bool = False


def dump(state: OrbitersState) -> SavedOrbiters:
    waves = _dump_waves(state.waves[np.argsort(state.waves.ids)])
    orbiter = state.champion.orbiter
    x, y, angle, _ = orbiter.genes[0].tolist()
    wave, family = int(orbiter.ids[0]), int(orbiter.families[0])
    champion = SavedChampion(x, y, angle, wave, family, state.champion.found)
    rest = (state.next_id, state.evaluations, state.disturbed)
    return SavedOrbiters(state.system, waves, champion, *rest)


def load(saved: SavedOrbiters, params: OrbitersParams, step: int) -> OrbitersState:
    _check(saved, params, step)
    if params.artillery:
        with blaming("system"):
            saved.system.check_artillery()
    with blaming("waves"):
        waves = _load_waves(saved.waves, saved.system, params).ranked()
    with blaming("champion"):
        best = saved.champion
        launch = SavedWave(best.wave, best.family, write_genes((best.x, best.y, best.angle, 0)))
        champion = Champion(_load_waves([launch], saved.system, params), best.found)
    # After a change by hand a Wave may beat the champion. The next generation replaces it.
    return OrbitersState(
        step, saved.system, waves, champion, saved.next_id, saved.evaluations, saved.disturbed
    )


def _check(saved: SavedOrbiters, params: OrbitersParams, step: int) -> None:
    if (count := len(saved.waves)) != params.waves:
        raise SandboxError(f"waves: there are {count}, but the parameter says {params.waves}")
    check_ids("waves", [wave.id for wave in saved.waves], [saved.champion.wave], saved.next_id)
    check_past(step, champion=saved.champion.found)


def _dump_waves(waves: Waves) -> list[SavedWave]:
    rows = zip(waves.ids.tolist(), waves.families.tolist(), waves.genes, strict=True)
    return [SavedWave(id, family, write_genes(genes)) for id, family, genes in rows]


def _load_waves(waves: list[SavedWave], system: System, params: OrbitersParams) -> Waves:
    rows = []
    for wave in waves:
        with blaming(f"Wave {wave.id}"):
            x, y, *_ = genes = read_genes(wave.genome)
            system.check_open("its launch", x, y)
            if params.artillery and (x, y) != system.gun:
                raise SandboxError(f"it must launch from the gun, at {system.gun}")
        rows.append(genes)
    ids, families = [wave.id for wave in waves], [wave.family for wave in waves]
    return score_waves(ids, families, rows, system, params)

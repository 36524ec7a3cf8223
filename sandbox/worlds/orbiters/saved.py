"""Orbiters in a save. It holds no fitness: everyone flies again when it is opened."""

from typing import Annotated

import msgspec
import numpy as np

from sandbox.edits import Count
from sandbox.errors import SandboxError, blaming
from sandbox.world import Saved

from .genome import SPREAD, read_genes, write_genes
from .params import MAX_WAVES, OrbitersParams
from .scoring import champion_of, score_waves
from .state import Champion, OrbitersState, Waves
from .system import System

WaveId = Annotated[int, msgspec.Meta(ge=1, le=2**62)]


class SavedWave(Saved):
    id: WaveId
    family: WaveId
    genome: str


class SavedOrbiters(Saved):
    system: System
    waves: Annotated[list[SavedWave], msgspec.Meta(max_length=MAX_WAVES)]
    champion: SavedWave  # one Orbiter, under the id of the Wave that launched it
    champion_found: Count
    next_id: WaveId
    evaluations: Count
    disturbed: bool = False


def dump(state: OrbitersState) -> SavedOrbiters:
    waves = _written(state.waves[np.argsort(state.waves.ids)])
    (champion,) = _written(state.champion.orbiter)
    rest = (state.champion.found, state.next_id, state.evaluations, state.disturbed)
    return SavedOrbiters(state.system, waves, champion, *rest)


def load(saved: SavedOrbiters, params: OrbitersParams, step: int) -> OrbitersState:
    if params.artillery:
        with blaming("system"):
            saved.system.check_artillery()
    with blaming("waves"):
        _check_ids(saved, params)
        waves = _read(saved.waves, saved.system, params).ranked()
    with blaming("champion"):
        orbiter = _read([saved.champion], saved.system, params)
        if orbiter.genes[0, SPREAD]:
            raise SandboxError("it is a single Orbiter, and so has no spread")
    champion = Champion(orbiter, saved.champion_found)
    if waves.fitness[0] > champion.fitness:  # as after a change by hand
        champion = champion_of(waves, step)
    return OrbitersState(
        step, saved.system, waves, champion, saved.next_id, saved.evaluations, saved.disturbed
    )


def _check_ids(saved: SavedOrbiters, params: OrbitersParams) -> None:
    ids = {wave.id for wave in saved.waves}
    if len(saved.waves) != params.waves:
        raise SandboxError(f"there are {len(saved.waves)}, but the parameter says {params.waves}")
    if len(ids) < len(saved.waves):
        raise SandboxError("two have the same id")
    if max(ids) >= saved.next_id:
        raise SandboxError(f"id {max(ids)} is not below next_id, which is {saved.next_id}")


def _written(waves: Waves) -> list[SavedWave]:
    rows = zip(waves.ids.tolist(), waves.families.tolist(), waves.genes, strict=True)
    return [SavedWave(id, family, write_genes(genes)) for id, family, genes in rows]


def _read(waves: list[SavedWave], system: System, params: OrbitersParams) -> Waves:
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

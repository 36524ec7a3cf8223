"""Finding a mate for a genome, and saying which loci decide whether its young live."""

from sandbox.kit.ecosystem.genetics import Locus
from sandbox.kit.genome import Genomes

from ..genetics.bodies import creatures_with
from ..model.loci import BLOOD, LOCI
from ..model.params import IslandsParams
from ..model.records import NONE, constants_of
from ..species.linking import first_friend


def first_alike(params: IslandsParams, genome: bytes, candidates: Genomes) -> int | None:
    creatures, _ = creatures_with([genome, *candidates])
    found = first_friend(constants_of(params, 0), creatures[0], creatures[1:])
    return None if found == NONE else int(found)


def harmful_loci(params: IslandsParams) -> list[Locus]:
    return [LOCI[BLOOD]] if params.malaria or params.anaemia else []

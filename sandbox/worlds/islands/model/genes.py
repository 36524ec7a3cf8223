"""The body genes. Each is a whole number with a use and a cost, and is one row of `GENES`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sandbox.kit.ecosystem.rules import Gene
from sandbox.kit.ecosystem.tables import Table


@dataclass(frozen=True, kw_only=True)
class BodyGene(Gene):
    """All that Islands knows of a gene, apart from what the rules do with it."""

    weight: float  # the default of NAME_weight: the genetic distance that a difference of 100 adds
    upkeep: float | None = None  # the default of NAME_upkeep, for a gene that costs by its square
    epithets: tuple[str, str]  # for the name of a species that has less of it, and more
    # What a species is called once its mean has gone from the usual value past each of these.
    adjectives: Mapping[int, str] = field(default_factory=dict, hash=False)
    loci: int = 1  # how many it has on chromosomes; a diploid shows the mean of all their alleles
    switch: str = ""  # the parameter without which it keeps its usual value
    # The default of NAME_origin, for an organ: an allele of 0 stays so, but for this rare chance.
    origin: float | None = None


GENES = Table[BodyGene]()
SIZE = GENES.add(
    BodyGene(
        "size",
        30,
        300,
        "A harder bite and a longer life, for more upkeep and dearer young.",
        usual=100,
        weight=20.0,
        loci=4,
        epithets=("minor pusilla parva nana", "major grandis ingens robusta"),
        adjectives={45: "tiny", 75: "small", 135: "large", 220: "huge"},
    )
)
SPEED = GENES.add(
    BodyGene(
        "speed",
        30,
        300,
        "Longer strides, for more upkeep.",
        usual=100,
        weight=4.0,
        upkeep=0.25,
        epithets=("lenta tarda placida", "velox celeris agilis"),
        adjectives={60: "slow", 150: "swift"},
    )
)
SIGHT = GENES.add(
    BodyGene(
        "sight",
        30,
        300,
        "Sees farther, for more upkeep.",
        usual=100,
        weight=4.0,
        upkeep=0.08,
        epithets=("caeca lippa myops", "vigilans oculata perspicax"),
        adjectives={50: "short-sighted", 170: "sharp-eyed"},
    )
)
CARNIVORY = GENES.add(
    BodyGene(
        "carnivory",
        0,
        100,
        "Meat feeds it more, and plants feed it less.",
        usual=15,
        weight=10.0,  # with much more, a mutant meat eater has no mate and seldom founds a line
        epithets=("mitis frugalis herbosa", "vorax dentata edax"),
    )
)
FUR = GENES.add(
    BodyGene(
        "fur",
        0,
        100,
        "Saves energy in the cold, and costs energy in the heat.",
        usual=40,
        weight=25.0,
        epithets=("nuda calva aprica", "hirsuta villosa borealis"),
        adjectives={12: "hairless", 72: "shaggy"},
    )
)
JAW = GENES.add(
    BodyGene(
        "jaw",
        0,
        100,
        "A deep jaw gets more from tough forage, and less from soft.",
        usual=50,
        weight=15.0,
        epithets=("tenera delicata pratensis", "mordax crassa arida"),
        adjectives={75: "deep-jawed"},
    )
)
COAT = GENES.add(
    BodyGene(
        "coat",
        0,
        100,
        "From pale to dark. It is hard to see on ground of the same shade.",
        "Coat shade",
        usual=45,
        weight=4.0,
        epithets=("pallida alba flava", "obscura nigra fusca"),
        adjectives={15: "pale", 80: "dark"},
    )
)
ARMOUR = GENES.add(
    BodyGene(
        "armour",
        0,
        100,
        "Weakens bites, for more upkeep and less speed.",
        usual=10,
        weight=4.0,
        upkeep=0.6,
        epithets=("mollis inermis levis", "armata scutata loricata"),
        adjectives={50: "armoured"},
    )
)
FIRST_GENES = len(GENES)  # Every save holds the genes above. Each one below needs a `switch`.
ORNAMENT = GENES.add(
    BodyGene(
        "ornament",
        0,
        100,
        "A crest, fan or train. It attracts choosy mates, but costs upkeep and draws hunters.",
        usual=0,
        weight=0.0,
        upkeep=0.15,
        epithets=("modesta simplex", "ornata cristata superba"),
        switch="genetics",
    )
)
PREFERENCE = GENES.add(
    BodyGene(
        "preference",
        0,
        100,
        "How strongly it prefers a mate with a large ornament, for a little more upkeep.",
        usual=0,
        weight=0.0,
        upkeep=0.01,
        epithets=("facilis aequa", "electrix fastidiosa"),
        switch="genetics",
    )
)
FINS = GENES.add(
    BodyGene(
        "fins",
        0,
        100,
        "It swims deeper and faster and gets more seaweed, but is slow and clumsy on land. "
        "Above 80 it can go into any water, and cannot leave it.",
        usual=0,
        weight=15.0,
        epithets=("terrestris gradiens ambulans", "marina natans pinnata"),
        switch="innovations",
        origin=0.0003,
    )
)
NECK = GENES.add(
    BodyGene(
        "neck",
        0,
        100,
        "It reaches the leaves of taller trees, but gets less from the ground.",
        usual=0,
        weight=10.0,
        upkeep=0.0,
        epithets=("brevicollis humilis curta", "longicollis excelsa procera"),
        adjectives={30: "long-necked"},
        switch="innovations",
        origin=0.00015,
    )
)
WINGS = GENES.add(
    BodyGene(
        "wings",
        0,
        100,
        "A light body escapes bites, crosses straits and perches in trees, for more upkeep.",
        usual=0,
        weight=10.0,
        epithets=("aptera pedestris gravis", "alata volans volucris"),
        switch="innovations",
        origin=0.002,
    )
)
HERDING = GENES.add(
    BodyGene(
        "herding",
        0,
        100,
        "How strongly it turns towards others of its kind that have found better pasture.",
        usual=0,
        weight=0.0,
        upkeep=0.01,
        epithets=("solitaria vaga", "gregaria socialis"),
        switch="deep_pasture",
    )
)

GENE_NAMES = tuple(gene.name for gene in GENES)
GENE_COUNT = len(GENES)
USUAL = np.array([gene.usual for gene in GENES])
LOWEST = np.array([gene.low for gene in GENES])
HIGHEST = np.array([gene.high for gene in GENES])
# These have no zero, so their steps and differences are percentages of their values.
RELATIVE = LOWEST > 0
IS_ORGAN = np.array([gene.origin is not None for gene in GENES])

MARKER_BITS = 64
MOST_GENES, HIGHEST_VALUE = 50, 1000  # one draw has a coin for each gene

for _gene in GENES[FIRST_GENES:]:
    if not (_gene.switch and 0 <= _gene.low <= _gene.usual <= _gene.high <= HIGHEST_VALUE):
        raise ImportError(f"{_gene.name} needs a switch, and values from 0 to {HIGHEST_VALUE}")
if GENE_COUNT > MOST_GENES:
    raise ImportError(f"the kernels have room for {MOST_GENES} genes")


def trimmed(genes: Sequence[float]) -> list[float]:
    """Drop the later genes that are at their usual values, as an older save has none of them."""
    count = len(genes)
    while count > FIRST_GENES and genes[count - 1] == USUAL[count - 1]:
        count -= 1
    return list(genes[:count])


def padded(genes: Sequence[float]) -> list[float]:
    """Put back the genes that `trimmed` dropped."""
    return [*genes, *USUAL[len(genes) :].tolist()]

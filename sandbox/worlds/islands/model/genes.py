"""The eight body genes. Each is a whole number, with a use and a cost."""

import numpy as np

from sandbox.kit.ecosystem.rules import Gene

GENES = (
    Gene(
        "size",
        30,
        300,
        "A harder bite and a longer life, for more upkeep and dearer young.",
        usual=100,
    ),
    Gene("speed", 30, 300, "Longer strides, for more upkeep.", usual=100),
    Gene("sight", 30, 300, "Sees farther, for more upkeep.", usual=100),
    Gene("carnivory", 0, 100, "Meat feeds it more, and plants feed it less.", usual=15),
    Gene("fur", 0, 100, "Saves energy in the cold, and costs energy in the heat.", usual=40),
    Gene("jaw", 0, 100, "A deep jaw gets more from tough forage, and less from soft.", usual=50),
    Gene(
        "coat",
        0,
        100,
        "From pale to dark. It is hard to see on ground of the same shade.",
        "Coat shade",
        usual=45,
    ),
    Gene("armour", 0, 100, "Weakens bites, for more upkeep and less speed.", usual=10),
)
GENE_NAMES = tuple(gene.name for gene in GENES)
GENE_COUNT = len(GENES)
SIZE, SPEED, SIGHT, CARNIVORY, FUR, JAW, COAT, ARMOUR = map(
    GENE_NAMES.index, ("size", "speed", "sight", "carnivory", "fur", "jaw", "coat", "armour")
)
LOWEST = np.array([gene.low for gene in GENES])
HIGHEST = np.array([gene.high for gene in GENES])
# These have no zero, so their steps and differences are percentages of their values.
RELATIVE = LOWEST > 0

MARKER_BITS = 64

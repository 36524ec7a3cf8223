"""The sources of a meal, which the food web tells apart. No rule reads them."""

import numpy as np

from .kinds import APPLE, APPLE_TREE, CHERRY, CHERRY_TREE, CONE, KINDS, SPECIES_COUNT

STRAY_MEAT, APPLES, CHERRIES, CONES, LEAVES = range(5)  # stray meat is of no known species
# Each of these is the first of one source for each species.
KILLS_OF, CARRION_OF, EGGS_OF, SOURCE_COUNT = (LEAVES + 1 + SPECIES_COUNT * at for at in range(4))

PLANT_SOURCE = np.zeros(len(KINDS), np.int64)  # by the kind of thing that is eaten
PLANT_SOURCE[[APPLE, CHERRY, CONE]] = APPLES, CHERRIES, CONES
PLANT_SOURCE[[APPLE_TREE, CHERRY_TREE]] = LEAVES

"""Where a body can live. A creature's habitat follows from its fins and its lift."""

HABITATS = ("land", "shore", "sea", "air")
ON_LAND, ON_SHORE, AT_SEA, IN_AIR = range(len(HABITATS))
WADER_FINS = 20  # from here up, its habitat is the shore
SWIMMER_FINS = 80  # above this, it can go into any water and cannot leave it
FLIER_LIFT = 0.25  # from here up, it can fly
HEAVIEST_FLIER = 90  # a larger body has less lift
# The metrics that count the creatures of a habitat.
HABITAT_COUNTS = {"swimmers": AT_SEA, "fliers": IN_AIR}

# A cell's depth is in metres. These two lie beyond any real one.
ANY_DEPTH, CLIFF_DEPTH = 30_000, 32_000
DEEP_WATER = 500  # metres, from which the sea grows least
SEA_ICE = -2.0  # the sea is frozen where the yearly mean is below this many °C
TREE_WARMTH, TREE_MOISTURE = 3.0, 45  # trees need more than this many °C, and this much moisture
LOWEST_TREE, TALLEST_TREE = 20, 60  # in tenths of a metre
THE_SEA = "the sea"  # stands for the name of an island, for whatever is not on one

"""The worlds that come with the app. Each has an entry point in `pyproject.toml`."""

from sandbox.kit import Listing

ISLANDS = Listing(
    "Islands",
    "Species and hunters arise from one ancestor.",
    "sandbox.worlds.islands.world:WORLD",
    suffixes=(".asc", ".hgt"),
    position=1,
)
BIOTS = Listing(
    "Biots",
    "An open ecosystem of creatures whose programs evolve.",
    "sandbox.worlds.biots.world:WORLD",
    position=2,
)
MAZE = Listing(
    "Maze",
    "Walks evolve until one finds the way through.",
    "sandbox.worlds.maze.world:WORLD",
    suffixes=(
        *(".txt", ".map", ".scen", ".num", ".maz", ".csv", ".tsv"),
        *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm"),
    ),
    position=3,
)
HOUSES = Listing(
    "Houses",
    "Street plans evolve to reach as many houses as they can.",
    "sandbox.worlds.houses.world:WORLD",
    position=4,
)
ICE = Listing(
    "ICE",
    "Boards for a ball game evolve until no part can be spared.",
    "sandbox.worlds.ice.world:WORLD",
    position=5,
)
ORBITERS = Listing(
    "Orbiters",
    "Launches evolve to fly ever longer among planets.",
    "sandbox.worlds.orbiters.world:WORLD",
    position=6,
)

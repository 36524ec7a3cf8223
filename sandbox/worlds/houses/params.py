"""Houses' parameters, and the forms in which kernels take them."""

from functools import lru_cache, partial
from typing import Annotated, NamedTuple

from sandbox.errors import SandboxError
from sandbox.kit.ga.config import make_config
from sandbox.kit.params import Params, param

MAX_SIDE = 64  # a row of the town is one machine word
MAX_POPULATION = 5_000
MAX_GENERATIONS = 10**9

_entry = partial(param, group="Entry")
_breeding = partial(param, group="Breeding")
_search = partial(param, group="Search")


class Puzzle(NamedTuple):
    """The parameters that determine a layout's fitness."""

    width: int
    height: int
    entry_x: int
    entry_y: int
    diagonals: bool

    def on_border(self, x: int, y: int) -> bool:
        inside = 0 <= x < self.width and 0 <= y < self.height
        return inside and (x in (0, self.width - 1) or y in (0, self.height - 1))


class Config(NamedTuple):
    """The parameters that control the search."""

    mutation_rate: float
    paste_in_place: bool
    selection: bool
    restarts: bool
    patience: int
    goal: int


class HousesParams(Params, frozen=True):
    width: Annotated[
        int, param("Width", "Squares from left to right.", 1, MAX_SIDE, restart=True)
    ] = 8
    height: Annotated[
        int, param("Height", "Squares from top to bottom.", 1, MAX_SIDE, restart=True)
    ] = 8
    diagonals: Annotated[
        bool, param("Diagonals", "A house that touches a street only at a corner counts too.")
    ] = False
    generations: Annotated[
        int, param("Generation limit", "The run ends after this many.", 1, MAX_GENERATIONS)
    ] = 1_000
    entry_x: Annotated[
        int, _entry("Entry column", "From 0 at the left; on the border.", 0, MAX_SIDE - 1)
    ] = 0
    entry_y: (
        Annotated[
            int,
            _entry(
                "Entry row",
                "From 0 at the top; on the border. Auto is half way down.",
                0,
                MAX_SIDE - 1,
            ),
        ]
        | None
    ) = None
    population: Annotated[
        int, _breeding("Population", "How many layouts.", 2, MAX_POPULATION, restart=True)
    ] = 100
    mutation_rate: Annotated[
        float,
        _breeding(
            "Mutation rate",
            "The share of children made by flipping one square. The rest are crossed.",
            0,
            1,
        ),
    ] = 0.1
    paste_in_place: Annotated[
        bool,
        _breeding(
            "Paste in place",
            "Crossover keeps its rectangle's position. When off, the position is random.",
        ),
    ] = False
    selection: Annotated[
        bool,
        _breeding(
            "Selection", "The best half survives. When off, a random half does, as a control."
        ),
    ] = True
    restarts: Annotated[
        bool, _search("Restarts", "Start again when progress stops. The best layout is remembered.")
    ] = True
    patience: Annotated[
        int,
        _search("Patience", "Generations without progress before a restart.", 1, MAX_GENERATIONS),
    ] = 100
    goal: Annotated[
        int,
        _search(
            "Goal",
            "The run ends once a layout has this many houses. 0 sets no goal.",
            0,
            MAX_SIDE**2,
        ),
    ] = 0

    def __post_init__(self) -> None:
        puzzle = self.puzzle
        if not puzzle.on_border(puzzle.entry_x, puzzle.entry_y):
            raise SandboxError(
                f"the entry ({puzzle.entry_x}, {puzzle.entry_y}) is not on the border of the "
                f"{self.width} × {self.height} town, which runs from (0, 0) to "
                f"({self.width - 1}, {self.height - 1}); change entry_x or entry_y"
            )

    @property
    def puzzle(self) -> Puzzle:
        entry_y = self.height // 2 if self.entry_y is None else self.entry_y
        return Puzzle(self.width, self.height, self.entry_x, entry_y, self.diagonals)


@lru_cache(16)
def config_of(params: HousesParams) -> Config:
    return make_config(Config, params)

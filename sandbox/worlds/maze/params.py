"""Maze's parameters, and the plain numbers that the kernels read from them."""

from functools import partial
from typing import Annotated, Literal, NamedTuple, get_args

from sandbox.errors import SandboxError
from sandbox.kit.ga.config import make_config
from sandbox.kit.params import Params, param

MAX_SIDE = 2_048
MAX_POPULATION = 10_000
MAX_GENE_SIZE = 100_000
MAX_GENES = 20_000_000  # in the whole population
MAX_SUITED_GENE_SIZE = 20_000  # the longest genome length that is chosen automatically
GENES_PER_ROUTE_STEP = 10

Scheme = Literal["cut", "insert_section", "truncate_section", "merge", "random"]
SCHEMES: tuple[str, ...] = get_args(Scheme)
CUT, INSERT_SECTION, TRUNCATE_SECTION, MERGE, ANY_SCHEME = range(len(SCHEMES))


_breeding = partial(param, group="Breeding")
_escaping = partial(param, group="Escaping dead ends")
_shifting = partial(param, group="A shifting maze")


class MazeParams(Params, frozen=True):
    columns: Annotated[
        int, param("Columns", "The maze's width. Resizing keeps the target inside.", 1, MAX_SIDE)
    ] = 20
    rows: Annotated[
        int, param("Rows", "The maze's height. Resizing keeps the target inside.", 1, MAX_SIDE)
    ] = 20
    generator: Annotated[
        Literal["random", "true_maze"],
        param(
            "Kind of maze",
            "Random blocks, or corridors with one path between any two cells. "
            "Changing it draws a new maze.",
        ),
    ] = "random"
    block_ratio: Annotated[
        float,
        param("Block ratio", "The share of a random maze that is blocked.", 0, 1, restart=True),
    ] = 0.25
    gene_size: (
        Annotated[
            int,
            param(
                "Genome length",
                "The steps in a new genome. Auto is 2 × (rows + columns); in a true maze it is "
                f"2 × rows × columns, up to {MAX_SUITED_GENE_SIZE:,}.",
                1,
                MAX_GENE_SIZE,
            ),
        ]
        | None
    ) = None
    optimize: Annotated[
        bool,
        param(
            "Optimize",
            "Cut loops and blocked steps out of each child, and refill its tail at random. "
            "Off gives the pure genetic algorithm.",
        ),
    ] = True
    generation_limit: Annotated[
        int,
        param(
            "Generation limit",
            "The run ends after this many. An edit then allows as many more.",
            1,
            10**9,
        ),
    ] = 500
    stop_at_target: Annotated[
        bool, param("Stop at the target", "When off, the run continues and shorter solutions win.")
    ] = True

    population: Annotated[
        int, _breeding("Population", "The genomes in a generation.", 1, MAX_POPULATION)
    ] = 100
    survival_ratio: Annotated[
        float, _breeding("Survival ratio", "The share of walks kept as parents.", 0, 1)
    ] = 0.3
    new_gene_ratio: Annotated[
        float,
        _breeding(
            "New-gene ratio", "Random genomes added as parents, as a share of the population.", 0, 1
        ),
    ] = 0.1
    crossover: Annotated[
        Scheme,
        _breeding(
            "Crossover",
            "How two parents make a child. Random picks one of the others for each child.",
        ),
    ] = "random"
    population_mutation_ratio: Annotated[
        float, _breeding("Children mutated", "The chance that a child mutates.", 0, 1)
    ] = 0.3
    gene_mutation_ratio: Annotated[
        float,
        _breeding("Steps mutated", "The chance that a mutation redraws each step.", 0, 1),
    ] = 0.05
    lock_count: Annotated[
        int,
        _breeding(
            "Lock count", "How many of the best walks are copied unchanged.", 0, MAX_POPULATION
        ),
    ] = 2
    selection: Annotated[
        bool,
        _breeding(
            "Selection", "When off, parents and locked walks are picked at random, as a control."
        ),
    ] = True

    crowding: Annotated[
        bool, _escaping("Crowding", "Mutate the children that end near the best walk.")
    ] = True
    crowding_radius: Annotated[
        float, _escaping("Crowding radius", "How near to the best walk, in cells.", 0, 100)
    ] = 1.5
    dead_ends: Annotated[
        bool,
        _escaping(
            "Bomb dead ends",
            "When progress stops, put a bomb where the best walk ends, unless that would cut "
            "the last route.",
        ),
    ] = True
    dead_end_delay: Annotated[
        int, _escaping("Patience", "Generations without progress before a bomb.", 1, 1_000)
    ] = 4

    auto_mutate: Annotated[
        bool, _shifting("Auto-mutate", "Redraw some cells after each generation.")
    ] = False
    redraw_ratio: Annotated[
        float, _shifting("Cells redrawn", "The chance that a cell is redrawn.", 0, 1)
    ] = 0.05
    redraw_block_ratio: Annotated[
        float, _shifting("Redrawn as blocks", "The chance that a redrawn cell is a block.", 0, 1)
    ] = 0.3

    def __post_init__(self) -> None:
        check_room(self.population, self.genome_length)

    @property
    def genome_length(self) -> int:
        if self.gene_size is not None:
            return self.gene_size
        usual = _usual_gene_size(self.columns, self.rows)
        if self.generator == "true_maze":
            return max(usual, min(2 * self.columns * self.rows, MAX_SUITED_GENE_SIZE))
        return usual


def _usual_gene_size(columns: int, rows: int) -> int:
    return 2 * (columns + rows)


def suited_gene_size(columns: int, rows: int, shortest: int) -> int:
    """A genome length with enough spare steps for a walk to stray from the shortest route."""
    roomy = min(GENES_PER_ROUTE_STEP * shortest, MAX_SUITED_GENE_SIZE)
    return max(_usual_gene_size(columns, rows), roomy)


def check_room(population: int, gene_size: int) -> None:
    if population > MAX_POPULATION:
        raise SandboxError(f"the population is limited to {MAX_POPULATION:,}, not {population:,}")
    if population * gene_size > MAX_GENES:
        raise SandboxError(
            f"population × gene_size is limited to {MAX_GENES:,}, "
            f"not {population:,} × {gene_size:,}"
        )


class Config(NamedTuple):
    """The parameters in the form that kernels take: shares as counts, and names as numbers."""

    population: int
    gene_size: int
    survivors: int
    newcomers: int
    scheme: int
    population_mutation_ratio: float
    gene_mutation_ratio: float
    lock_count: int
    selection: bool
    optimize: bool
    crowding: bool
    crowding_radius: float
    dead_ends: bool
    dead_end_delay: int
    auto_mutate: bool
    redraw_ratio: float
    redraw_block_ratio: float
    stop_at_target: bool


def config_of(params: MazeParams) -> Config:
    def share(ratio: float) -> int:
        return max(round(ratio * params.population), int(ratio > 0))

    return make_config(
        Config,
        params,
        gene_size=params.genome_length,
        survivors=share(params.survival_ratio),
        newcomers=share(params.new_gene_ratio),
        scheme=SCHEMES.index(params.crossover),
    )

"""The fitness function, and layouts as text."""

import numpy as np
import pytest

from sandbox.errors import GenomeError, SandboxError
from sandbox.kit.genome import Genomes
from sandbox.worlds.houses.genome import FORM, read_roads, write_genomes, write_roads
from sandbox.worlds.houses.params import HousesParams, Puzzle
from sandbox.worlds.houses.streets import fitness_of, survey, to_layout
from sandbox.worlds.houses.world import WORLD

from .cases import OPTIMA
from .support import BEST_8_BY_8, begin, every_puzzle, places, plain_fitness, play, score

SIZES = [(1, 1), (1, 64), (63, 1), (64, 1), (7, 5), (8, 8), (32, 2), (13, 5), (63, 3), (64, 64)]


@pytest.mark.parametrize(("side", "diagonals", "houses", "rows"), OPTIMA)
def test_each_best_layout_scores_its_optimum(side, diagonals, houses, rows):
    assert score(rows.replace(" ", "\n"), diagonals=diagonals) == houses


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_the_kernel_agrees_with_a_flood_fill(width, height):
    rng, puzzles = np.random.default_rng(1), every_puzzle(width, height)
    for _ in range(60):
        puzzle = puzzles[rng.integers(len(puzzles))]
        roads = rng.random((height, width)) < rng.uniform(0.3, 0.8)
        expected = plain_fitness(places(roads), puzzle)
        assert fitness_of(to_layout(roads), puzzle) == expected
        assert survey(to_layout(roads), puzzle).fitness == expected


def test_a_corner_serves_a_house_only_with_diagonals_and_never_joins_roads():
    layout = to_layout(read_roads("HHH\nRHH\nHRR"))
    plain, cornered = (survey(layout, Puzzle(3, 3, 0, 1, on)) for on in (False, True))
    assert places(plain.streets) == places(cornered.streets) == {(0, 1)}
    assert places(plain.reached) == {(0, 0), (1, 1), (0, 2)}
    assert places(cornered.reached) == {(0, 0), (1, 0), (1, 1), (0, 2)}


def test_the_entry_is_road_whatever_the_layout_says():
    assert score("HHH\nHRH\nHHH") == score("HHH\nRRH\nHHH") == 5


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_a_reported_genome_is_the_one_that_its_text_gives(width, height):
    simulation = begin(width=width, height=height, population=4)
    (report,) = play(simulation, 1)
    for birth, genome in zip(report.births, report.genomes, strict=True):
        text = WORLD.inspect(simulation.state, simulation.params, birth["id"]).genome
        assert WORLD.genome.text(genome) == text
        assert WORLD.genome.parse(text) == genome


@pytest.mark.parametrize(
    "text",
    [
        "rh\nhh",
        "\ufeffRH\r\nHH\r\n",
        "RH\rHH",
        "# My town\n\n R H \n\n\tH\u00a0H  # the last row\n",
    ],
)
def test_text_as_people_type_it(text):
    assert write_roads(read_roads(text)) == "RH\nHH"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("RH\n\nRHH", 3, "has 3 squares, but the first has 2"),
        ("RH\nRX", 2, "'X' is no square"),
        ("My town\nRH", 1, "is no square"),
        ("# nothing", 1, "empty"),
        ("R" * 65, 1, "limited to 64 × 64"),
        ("R\n" * 65, 65, "limited to 64 × 64"),
    ],
)
def test_a_mistake_names_its_line(text, line, cause):
    with pytest.raises(GenomeError, match=cause) as caught:
        read_roads(text)
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"entry_x": 3}, r"entry \(3, 4\) is not on the border"),
        ({"entry_y": 8}, r"entry \(0, 8\) is not on the border"),
        ({"width": 65}, "width must be a whole number from 1 to 64"),
        ({"height": 0}, "height must be a whole number from 1 to 64"),
    ],
)
def test_an_impossible_puzzle_is_refused(changes, cause):
    with pytest.raises(SandboxError, match=cause):
        begin(**changes)


def test_knockouts_flip_each_square_but_the_entry():
    params = HousesParams()
    whole, *flips = WORLD.knockouts(None, params, BEST_8_BY_8)
    assert (whole.genome, whole.fitness) == (BEST_8_BY_8, 38)
    flipped = [places(read_roads(each.genome) ^ read_roads(BEST_8_BY_8)) for each in flips]
    assert flipped == [{(x, y)} for y, x in np.ndindex(8, 8) if (x, y) != (0, 4)]
    for each in flips:
        assert each.fitness == plain_fitness(places(read_roads(each.genome)), params.puzzle)
    assert {each.part: each.fitness for each in flips}["road at (1, 4)"] == 3


@pytest.mark.parametrize(("width", "height"), [(1, 1), (8, 3), (19, 5)])
def test_genomes_written_in_bulk_are_those_that_were_read(width, height):
    letters = np.random.default_rng(1).choice(["R", "H"], (2_100, height, width))
    texts = ["\n".join(map("".join, layout)) for layout in letters.tolist()]
    assert list(write_genomes(Genomes.of(map(FORM.parse, texts)))) == texts
    assert list(write_genomes(Genomes.of())) == []

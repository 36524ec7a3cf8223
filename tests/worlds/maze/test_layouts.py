"""Mazes written as text, as people really save them."""

import pytest

from sandbox.engine.simulation import Simulation
from sandbox.errors import SandboxError
from sandbox.kit.params import override
from sandbox.worlds.maze.params import MazeParams
from sandbox.worlds.maze.world import WORLD

from .support import POCKET, SEALED, advance, begin, peopled

MOVING_AI = "type octile\nheight 3\nwidth 5\nmap\n@S.T.\n.OGW.\n....@\n"
MICROMOUSE = """\
o---o---o---o
| G |     G |
o   o   o   o
| S     |   |
o---o---o---o
"""
MMS = "0 0 0 1 1 1\n0 1 1 0 0 1\n1 0 0 0 1 1\n1 1 1 1 0 0\n2 0 0 1 1 0\n2 1 1 1 0 1\n"
FILES = {
    "moving ai": (MOVING_AI, "#S.#.\n.#.#.\n...T#\n"),
    "micromouse": (MICROMOUSE, "#######\n#T#...#\n#.#.#.#\n#S..#.#\n#######\n"),
    "narrow posts": (
        "+--+--+\n|T    |\n+--+  +\n| S   |\n+--+--+\n",
        "#####\n#T..#\n###.#\n#S..#\n#####\n",
    ),
    "narrowest posts": (
        "+-+ +\n|   |\n+ +-+\n|    \n+-+-+\n",
        "###S#\n#...#\n#.###\n#...T\n#####\n",
    ),
    "mms": (MMS, "#######\n#..T#.#\n#.#.#.#\n#S#...#\n#######\n"),
    "zeros and ones": ("1 1 1 1\n1 0 0 0\n0 0 1 1\n1 1 1 1\n", "####\n#..S\nT.##\n####\n"),
    "dots": ("S.#\n*.#\n#.T\n", "S.#\n*.#\n#.T\n"),
    "spaces": ("#####\n#S  #\n# #T#\n#####\n", "#####\n#S..#\n#.#T#\n#####\n"),
}
HABITS = {
    "clean": str,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "trailing spaces": lambda text: text.replace("\n", "  \t\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
    "lower case": str.lower,
    "upper case": str.upper,
    "captions": lambda text: f"# The garden maze, 2nd try\n\n{text}",
}


def plain(text):
    return WORLD.read_layout(text).layout


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", FILES)
def test_a_file_reads_the_same_however_it_was_saved(kind, habit):
    text, expected = FILES[kind]
    assert plain(HABITS[habit](text)) == expected


def test_the_micromouse_target_is_the_goal_with_the_shortest_route():
    assert begin(MICROMOUSE).values()["shortest"] == 2
    walled = MICROMOUSE.replace("o   o   o   o", "o---o   o   o")
    assert begin(walled).values()["shortest"] == 6


def test_an_unmarked_micromouse_maze_runs_from_bottom_left_to_the_centre():
    edge, posts, cells = "o---" * 4 + "o", "o   " * 4 + "o", "|" + " " * 15 + "|"
    maze = begin("\n".join([edge, *[cells, posts] * 3, cells, edge])).state.maze
    assert (maze.point(maze.start), maze.point(maze.target)) == ((1, 7), (3, 5))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#..\n..#\n", "#S.\n.T#\n"),
        ("..\n.S\n", "..\nTS\n"),
        ("  S.#\n  ..T\n", "S.#\n..T\n"),
        ("S##\n   \n #T\n", "S##\n...\n.#T\n"),
        ("S  \n##T\n", "S..\n##T\n"),
        ("S   \n### \nT   \n", "S...\n###.\nT...\n"),
        ("#### \n#ST# \n#### \n", "####\n#ST#\n####\n"),
    ],
)
def test_plain_text_may_leave_out_marks_and_have_margins(text, expected):
    assert plain(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n\n..\n..T", "line 3: this row has 2 cells, but the maze is 3 wide"),
        ("####\n#S #\n# T##\n####", "line 3: this row has 5 cells, but the maze is 4 wide"),
        ("S..\n.é.\n..T", "line 2: 'é' in column 2"),
        ("S.x\n...\n..T", "line 1: 'x' in column 3"),
        ("S..\n.S.\n..T", "line 2: this is a second start"),
        ("##\n##", "no free cell"),
        ("\nDear diary", "this is no maze in a form that Demiurge reads. It reads .* pictures"),
        ("." * 2_049, "limited to 2,048 × 2,048 cells, not 2,049 × 1"),
        (MOVING_AI.replace(".OGW.", ".OGW"), "line 6: this row has 4 cells"),
        (MOVING_AI.replace("OGW", "O?W"), "line 6: '\\?' in column 3"),
        (MOVING_AI.replace("height 3", "height 4"), "line 7: the map ends after 3 of its 4 rows"),
        (MOVING_AI.replace("height 3", "height 2"), "line 7: the map goes on"),
        (MOVING_AI.replace("height 3", "height -3"), "line 2: the height must be"),
        (MOVING_AI.replace("height 3\n", ""), "line 3: the map's height must be given"),
        (MOVING_AI.replace("map\n", ""), "needs the lines height, width and map"),
        (MOVING_AI.replace("width 5", "width 99999"), "limited to 2,048"),
        (MICROMOUSE.replace("|     G |", "|    G |"), "line 2: this row has 12 characters"),
        (MICROMOUSE.replace("S", "X"), "line 4: expected .* in column 3, not 'X'"),
        (MICROMOUSE.replace("o   o   o   o", "o   o - o   o"), "line 3: the wall after column 5"),
        (MICROMOUSE.replace("G", "S"), "line 2: this is a second start"),
        (MICROMOUSE[:-14], "line 4: this row is outside the maze"),
        (MMS.replace("1 0 0 0 1 1\n", ""), r"cell \(1, 0\) of this 3 × 2 maze has no line"),
        (MMS.replace("1 1 1 1 0 0", "1 1 1 1 0"), "line 4: a cell has six numbers"),
        (MMS.replace("0 0 0 1 1 1", "0 0 0 0 1 1"), r"cells \(0, 0\) and \(1, 0\) disagree"),
        (MMS + "2 1 1 1 1 1", r"line 7: cell \(2, 1\) was given other walls"),
        (MMS + "999999 999999 1 1 1 1", "limited to 2,048"),
        ("1 1 1\n1 0 2\n1 1 1", "line 2: '2' in column 3"),
        ("1 1 1\n1 10\n1 1 1", "line 2: '10' is neither"),
        ("1,1,1\n1,0\n1,1,1", "line 2: this row has 2 cells"),
        ("1 1 1\n1 0 0\n1 x 1", "line 3: 'x' in column 2"),
        ("NaN,1,1\n1,0,0\n1,1,1", "line 1: 'NaN' is neither"),
        ("<svg>\n<a/>\n</svg>", "this is no maze in a form"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unreadable_maze_names_its_line(text, message):
    with pytest.raises(SandboxError, match=message):
        WORLD.read_layout(text)


@pytest.mark.parametrize(
    "text",
    [
        "101\n100\n",
        "1,0,1\n1,0,0\n,,\n",
        '"1";"0";"1"\n"1";"0";"0"\n',
        "A\tB\tC\n1\t0\t1\n1\t0\t0\n",
        "1,,1\n1,,\n",
        ",,,,\n,1,,1,\n,1,0,0,\n",
        "1\t\t1\n1\t \t0\n",
        ",0,1,2\n0,1,0,1\n1,1,0,0\n",
        "2 3\n1 0 1\n1 0 0\n",
        "[[1, 0, 1], [1, 0, 0]]",
        "maze = np.array([\n    [1, 0, 1],\n    [1, 0, 0],\n])",
        "int maze[2][3] = {{1,0,1},\n{1,0,0}};",
        "1.000e+00 0.000e+00 1.000e+00\n1E+00 0. 0.0\n",
    ],
)
def test_a_grid_of_zeros_and_ones_is_read_as_programs_write_it(text):
    assert plain(text) == "#S#\n#.T\n"


def test_an_empty_row_is_free_only_in_a_sheet_whose_free_cells_are_blank():
    assert plain("S;1;\n;;\n1;1;T\n") == "S#.\n...\n##T\n"
    assert plain("S;1;0\n;;\n0;0;T\n") == "S#.\n..T\n"


@pytest.mark.parametrize("header", [",0,1,2", '"","V1","V2","V3"'])
def test_the_numbers_of_rows_and_columns_are_no_cells(header):
    assert plain(f'{header}\n"1",0,0,1\n"2",1,0,1\n"3",1,0,0\n') == "S.#\n#.#\n#.T\n"


@pytest.mark.parametrize("mark", "EGeg")
def test_the_target_may_be_marked_as_an_end_or_a_goal(mark):
    assert plain(f"#####\n#{mark} S#\n#####\n") == "#####\n#T.S#\n#####\n"


def test_six_zeros_and_ones_to_a_line_are_a_list_of_walls_only_if_they_make_a_maze():
    assert plain("0 0 0 1 1 1\n0 1 1 0 0 1\n1 0 0 1 1 1\n1 1 1 1 0 0").startswith("#####\n")
    assert plain("0 0 0 1 1 1\n0 1 0 0 0 1") == "S..###\n.#..T#\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (".#...\n##...\n", ".#S..\n##..T\n"),
        ("...#.\n...#.\n", "S..#.\n..T#.\n"),
        ("S.#..\n..#..\n", "S.#..\n.T#..\n"),
        ("..#..\n..#.T\n", "..#S.\n..#.T\n"),
        ("S.#..\n..#.T\n", "S.#..\n..#.T\n"),
        (
            "o---o---o---o---o---o\n|       |           |\no---o---o---o---o---o\n",
            "###########\n#S.T#.....#\n###########\n",
        ),
    ],
)
def test_ends_that_are_not_marked_are_joined_by_a_route(text, expected):
    assert plain(text) == expected


def test_a_scenarios_own_layout_keeps_ends_that_a_later_edit_may_join():
    params = override(MazeParams(), {"columns": 5, "rows": 1})
    maze = Simulation.create(WORLD, params, 1, "..#..")[0].state.maze
    assert (maze.point(maze.start), maze.point(maze.target)) == ((0, 0), (4, 0))


def test_a_maze_with_no_route_loads_and_says_so():
    setup = WORLD.read_layout(SEALED)
    _, report = Simulation.create(WORLD, override(MazeParams(), setup.params), 1, setup.layout)
    assert "no route" in report.events[0].text


def test_an_imported_maze_gets_a_genome_long_enough_within_a_cap():
    def winding(side):
        bends = ["#" * (side - 1) + ".", "." + "#" * (side - 1)] * (side // 4)
        return "".join(f"{'.' * side}\n{bend}\n" for bend in bends)

    assert WORLD.read_layout(winding(12)).params["gene_size"] == 10 * (6 * 11 + 11)
    assert WORLD.read_layout(winding(400)).params["gene_size"] == 20_000


def test_a_layout_must_come_with_its_size():
    with pytest.raises(SandboxError, match="the layout is 6 × 3"):
        Simulation.create(WORLD, MazeParams(), 1, POCKET)


def test_an_export_leaves_out_the_bombs_of_one_run():
    run = peopled(POCKET, "EEE", gene_size=3)
    advance(run, 20)
    assert WORLD.setup(run.state, run.params).layout == POCKET.lstrip()

"""Pictures of mazes, as drawing programs, web sites and screenshots leave them."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from sandbox.errors import AmbiguousFile, SandboxError
from sandbox.worlds.maze.layouts.picture import read_picture


def puzzle(seed=1, across=9, down=7):
    """Which cells are walls, in a true maze with an opening at the left and one at the bottom."""
    rng, walls = np.random.default_rng(seed), np.ones((2 * down + 1, 2 * across + 1), bool)
    walls[1, 1], path = False, [(1, 1)]
    while path:
        y, x = path.pop()
        for dy, dx in rng.permutation([(0, 2), (2, 0), (0, -2), (-2, 0)]):
            if 0 < y + dy < 2 * down and 0 < x + dx < 2 * across and walls[y + dy, x + dx]:
                walls[y + dy, x + dx] = walls[y + dy // 2, x + dx // 2] = False
                path += [(y, x), (y + dy, x + dx)]
                break
    walls[3, 0] = walls[-1, 5] = False
    return walls


def drawn(walls, line, room):
    for _ in range(2):
        walls = np.repeat(walls, np.resize([line, room], len(walls)), axis=0).T
    return Image.fromarray(~walls).convert("L")


def saved(picture, format="PNG", **options):
    picture.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def margin(picture):
    return ImageOps.expand(picture, (13, 40, 22, 9), "white")


def scaled(picture, factor=1.37):
    size = (round(picture.width * factor), round(picture.height * factor))
    return picture.resize(size, Image.Resampling.BICUBIC)


def titled(picture):
    ImageDraw.Draw(picture := margin(picture)).text((15, 10), "Maze no. 7", fill="black")
    return picture


def see_through(picture, colour):
    ink = Image.new("RGB", picture.size, colour)
    ink.putalpha(ImageOps.invert(picture))
    return ink


def turned(picture):
    tags = Image.Exif()
    tags[0x0112] = 6  # as a phone that was held upright writes it
    return saved(picture.rotate(90, expand=True), "JPEG", exif=tags)


HABITS = {
    "clean": saved,
    "margins": lambda picture: saved(margin(picture), "GIF"),
    "title": lambda picture: saved(titled(picture)),
    "jpeg": lambda picture: saved(margin(picture), "JPEG", quality=40),
    "enlarged jpeg": lambda picture: saved(scaled(margin(picture)), "JPEG"),
    "shrunk": lambda picture: saved(scaled(margin(picture), 0.77), "WEBP"),
    "transparent": lambda picture: saved(see_through(picture, "black")),
    "white on transparent": lambda picture: saved(see_through(picture, "white")),
    "coloured": lambda picture: saved(ImageOps.colorize(picture, "blue", "wheat"), "BMP"),
    "deep grey": lambda picture: saved(Image.fromarray(np.array(picture, np.uint16) * 200 + 900)),
    "turned": turned,
}


def plan_of(content, **choices):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "maze.png")).write_bytes(content)
        return read_picture(path, choices)


def read(content, **choices):
    return plan_of(content, **choices).grid.astype(bool).tolist()


def closed(walls):
    return np.pad(walls[1:-1, 1:-1], 1, constant_values=1)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(("line", "room"), [(2, 14), (10, 10), (12, 6)])
def test_a_picture_gives_the_maze_that_was_drawn(line, room, habit):
    assert read(HABITS[habit](drawn(puzzle(), line, room))) == puzzle().tolist()


@pytest.mark.parametrize("habit", ["clean", "margins", "title", "jpeg", "enlarged jpeg"])
@pytest.mark.parametrize(("line", "room"), [(2, 14), (4, 16)])
def test_thin_light_lines_on_a_dark_ground_are_the_walls(line, room, habit):
    picture = Image.open(io.BytesIO(HABITS[habit](drawn(puzzle(), line, room))))
    assert read(saved(ImageOps.invert(picture.convert("L")))) == puzzle().tolist()


@pytest.mark.parametrize("seed", range(10))
def test_thin_passages_between_dark_walls_stay_passages(seed):
    assert read(saved(drawn(puzzle(seed), 14, 4))) == puzzle(seed).tolist()


@pytest.mark.parametrize("side", [1, 2, 9])
@pytest.mark.parametrize("framed", [False, True])
def test_a_map_of_square_blocks_keeps_its_distances(side, framed):
    walls = np.pad(np.random.default_rng(2).random((9, 14)) < 0.25, int(framed), constant_values=1)
    assert read(saved(drawn(walls, side, side))) == walls.tolist()


@pytest.mark.parametrize("side", [1, 6])
def test_a_door_that_is_narrower_than_its_room_stays_open(side):
    walls = np.ones((25, 25), bool)
    walls[np.ix_(*[np.arange(25) % 8 > 0] * 2)] = False
    walls[1, 8] = walls[8, 15] = walls[12, 16] = False
    assert read(saved(drawn(walls, side, side))) == walls.tolist()


def test_a_thick_border_and_marks_are_no_walls():
    picture = ImageOps.expand(drawn(closed(puzzle()), 2, 18), 5)
    pen = ImageDraw.Draw(picture := picture.convert("RGB"))
    pen.text((13, 10), "S", fill="black")
    pen.ellipse((29, 29, 42, 42), fill="red")
    assert read(saved(picture)) == closed(puzzle()).tolist()


def test_the_ends_are_the_openings_in_the_border():
    plan = plan_of(saved(margin(drawn(puzzle(), 2, 14))))
    assert (plan.usual_start, plan.usual_goals) == ((0, 3), [(5, 14)])


@pytest.mark.parametrize("shape", [lambda walls: walls, closed])
@pytest.mark.parametrize("colours", [("white", "black"), ("#fde725", "#440154")])
@pytest.mark.parametrize(("line", "room"), [(1, 1), (10, 10), (12, 6)])
def test_light_walls_that_enclose_joined_passages_are_the_walls(line, room, colours, shape):
    walls = shape(puzzle())
    assert read(saved(ImageOps.colorize(drawn(walls, line, room), *colours))) == walls.tolist()


def test_dark_walls_may_have_many_openings_or_no_route():
    walls = puzzle()
    walls[0, 1] = False
    assert read(saved(drawn(walls, 8, 8))) == walls.tolist()
    walls[6] = True
    assert read(saved(drawn(walls, 8, 8))) == walls.tolist()


def light_obstacles():
    return np.pad(np.random.default_rng(2).random((9, 14)) < 0.25, 1), "light"


def one_dark_obstacle():
    walls = np.zeros((11, 13), bool)
    walls[2, 2:-2] = walls[-3, 2:-2] = walls[2:-2, -3] = True
    return walls, "dark"


@pytest.mark.parametrize("make", [light_obstacles, one_dark_obstacle])
def test_a_picture_that_does_not_settle_its_walls_is_read_as_the_user_says(make):
    walls, shade = make()
    content = saved(drawn(walls if shade == "dark" else ~walls, 1, 1))
    with pytest.raises(AmbiguousFile, match=r"cannot be told.*'maze.png#walls=light'"):
        read(content)
    assert read(content, walls=shade) == walls.tolist()


def test_the_threshold_decides_whether_a_pale_line_is_a_wall():
    picture = drawn(puzzle(), 8, 8)
    ImageDraw.Draw(picture).rectangle((8, 8, 15, 15), fill=200)
    assert [read(saved(picture), threshold=each)[1][1] for each in ("190", "210")] == [False, True]


@pytest.mark.parametrize("habit", ["clean", "margins", "jpeg"])
@pytest.mark.parametrize(("line", "room"), [(2, 18), (14, 14)])
@pytest.mark.parametrize("colours", [("#22b14c", "#ed1c24"), ("blue", "red"), ("green", "blue")])
def test_coloured_marks_are_the_ends(colours, line, room, habit):
    pen = ImageDraw.Draw(picture := drawn(closed(puzzle()), line, room).convert("RGB"))
    for (x, y), colour in zip([(6, 1), (2, 4)], colours, strict=True):
        left, top = (line + along * (line + room) for along in (x, y))
        pen.ellipse((left + 2, top + 2, left + room - 3, top + room - 3), fill=colour)
    plan = plan_of(HABITS[habit](picture))
    assert (plan.start, plan.goals) == ((13, 3), [(5, 9)])
    assert plan.grid.astype(bool).tolist() == closed(puzzle()).tolist()


def test_a_drawn_route_is_no_mark():
    pen = ImageDraw.Draw(picture := drawn(puzzle(), 2, 14).convert("RGB"))
    for corner in (6, 86):
        pen.ellipse((corner, corner, corner + 5, corner + 5), fill="red")
    plan = plan_of(saved(picture))
    assert (plan.start, plan.goals) == (None, [])


def rings():
    pen = ImageDraw.Draw(picture := Image.new("L", (200, 200), "white"))
    for gap in range(10, 90, 20):
        pen.arc((gap, gap, 200 - gap, 200 - gap), gap, gap + 340, width=3)
    return scaled(picture)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: saved(Image.new("L", (9, 9), "white")), "is blank"),
        (lambda: saved(Image.linear_gradient("L")), "no maze, which has two main shades"),
        (lambda: saved(rings()), "do not follow a square grid"),
        (lambda: saved(rings())[:200], "damaged"),
        (lambda: b"P4 7000 7000 ", "limited to 40 million pixels"),
        (lambda: b"P4 70000 70000 ", "limited to 40 million pixels"),
    ],
)
def test_a_picture_that_is_no_maze_is_told_why(make, message):
    with pytest.raises(SandboxError, match=message):
        plan_of(make())

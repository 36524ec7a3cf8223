import pytest

import sandbox
from sandbox import SandboxError
from sandbox.catalog import load_world
from sandbox.kit.params import find
from sandbox.util.numerals import listed_values, read_number

BIOTS = load_world("biots").params
LIMIT, CROWD, RATE = (
    find(BIOTS, name) for name in ("population_limit", "mutation_crowd", "mutation_rate")
)


@pytest.mark.parametrize("text", ["10,000", " 10 000", "10\u202f000", "10'000", "10_000", "1e4"])
def test_thousands_may_be_separated(text):
    assert LIMIT.read(text) == 10_000


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("4,5", 4.5),
        ("0,125", 0.125),
        ("1.234,5", 1234.5),
        ("1,234.5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1.000.000", 1_000_000),
        ("\N{MINUS SIGN}4,5", -4.5),
        ("\u200e4.5\r\n", 4.5),
        ("1,2,3", None),
        ("1,234,5", None),
        ("4 5", None),
    ],
)
def test_a_number_with_one_meaning_is_read_in_any_notation(text, number):
    assert read_number(text, whole=False) == number


def test_semicolons_leave_decimal_commas_alone():
    assert [RATE.read(each) for each in listed_values("0,5; 1,5;2", RATE.high)] == [0.5, 1.5, 2]


@pytest.mark.parametrize(
    ("parameter", "text", "mark"),
    [(LIMIT, "10.000", "point"), (LIMIT, "10,00", "comma"), (RATE, "1,125", "comma")],
)
def test_a_separator_with_two_meanings_is_named(parameter, text, mark):
    with pytest.raises(SandboxError, match=f"a {mark} there could mark thousands"):
        parameter.read(text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("500,1,000", [500, 1000]),
        ("1,000,2,000", [1000, 2000]),
        ("250, 1,500", [250, 1500]),
        ("250;1,500", [250, 1500]),
        ("50, 100, 200", [50, 100, 200]),
        ("4000,2000,100", [4000, 2000, 100]),
        ("1,2, 3,", [1, 2, 3]),
        ("0,100", [0, 100]),
    ],
)
def test_a_list_keeps_its_thousands(text, values):
    assert [CROWD.read(each) for each in listed_values(text, CROWD.high)] == values


@pytest.mark.parametrize("text", ["1,500", "250,1,500", "1,500,3,000", "0,1,500:2000:500"])
def test_a_list_with_two_readings_is_refused_with_both_spellings(text):
    with pytest.raises(SandboxError, match=r'Write 1500 for one number, .* "1, 500"'):
        listed_values(text, CROWD.high)
    assert listed_values("1, 500", CROWD.high) == ["1", "500"]


def test_a_comma_separates_values_if_the_one_number_would_be_too_large():
    assert listed_values("50,100,200", 50_099) == ["50", "100", "200"]
    with pytest.raises(SandboxError, match="Write 50100"):
        listed_values("50,100,200", 50_100)


@pytest.mark.parametrize("text", ["0,05,1", "0,005,1", "1,05,2", "1,0005,2"])
def test_decimal_commas_in_a_list_with_no_spaces_are_refused(text):
    with pytest.raises(SandboxError, match="write numbers like 1000"):
        listed_values(text, RATE.high)


def test_a_scenario_takes_thousands_and_leaves_its_text_alone(tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        'world = "houses"\ntitle = "n = 1,000"\nseed = 12,345  # mine\n'
        '[[edits]]\nedit = "set"\nvalues = { generations = 2,000, diagonals = true }\n'
    )
    run = sandbox.start(path)
    assert (run.seed, run.params["generations"]) == (12_345, 2_000)
    run.save(saved := tmp_path / "mine.json")
    assert "n = 1,000" in saved.read_text("utf-8")


@pytest.mark.parametrize("line", ["seed = 0,5", "at = [1,000, 500]"])
def test_a_scenario_names_a_comma_that_it_cannot_read(tmp_path, line):
    (path := tmp_path / "mine.toml").write_text(f'world = "houses"\n{line}\n')
    with pytest.raises(SandboxError, match=r"line 2.*a comma there"):
        sandbox.start(path)

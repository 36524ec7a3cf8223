"""Write the numbers of two futures."""

LETTERS = ("A", "B")  # for the future that the run is in, and the one that is compared with it
FEWEST_DIGITS, MOST_DIGITS = 3, 15


def number(value: float, digits: int = FEWEST_DIGITS) -> str:
    """Write a number with so many significant digits, but with all of its whole part."""
    is_whole = 10 ** (digits - 1) <= abs(value) < 1e15
    text = f"{value:,.0f}" if is_whole else f"{value + 0.0:,.{digits}g}"
    return f"\N{MINUS SIGN}{text[1:]}" if value < 0 else text


def numbers_apart(one: float, other: float) -> tuple[str, str]:
    """Write two numbers with enough digits to tell them apart."""
    written = ((number(one, n), number(other, n)) for n in range(FEWEST_DIGITS, MOST_DIGITS))
    return next((pair for pair in written if pair[0] != pair[1]), (number(one), number(other)))

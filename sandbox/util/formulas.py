"""Arithmetic on named values, as in `2 * p * (1 - p)`. A formula is parsed, and never executed."""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Container, Iterable, Mapping, Sequence

from ..errors import SandboxError, quoted

_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {"sqrt": math.sqrt, "abs": abs}
_SIGNS = str.maketrans(
    {"^": "**", "²": "**2", "\N{MULTIPLICATION SIGN}": "*", "÷": "/", "\N{MINUS SIGN}": "-"}
)
MOST_PARTS = 200


def names_in(formula: str) -> list[str]:
    """List the names that a formula reads. Raises SandboxError if it is no formula."""
    names: dict[str, float] = {}
    _value(_parsed(formula), lambda name: names.setdefault(name, 1.0), formula)
    return list(names)


def names_read(text: str, known: Container[str]) -> list[str]:
    """List the names that a name or a formula reads. What is neither counts as a name."""
    try:
        return [text] if text in known else names_in(text) or [text]
    except SandboxError:
        return [text]


def all_read(texts: Iterable[str], known: Container[str]) -> list[str]:
    return list(dict.fromkeys(name for text in texts for name in names_read(text, known)))


def values_along(formula: str, columns: Mapping[str, Sequence[float]]) -> list[float]:
    """Work out a formula for each row of the columns that it reads."""
    tree = _parsed(formula)
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return [_value(tree, row.__getitem__, formula) for row in rows]


def value_of(formula: str, values: Mapping[str, float]) -> float:
    """Work out a formula. It is NaN if a value is missing, or if it divides by zero."""
    if formula in values:
        return values[formula]
    return _value(_parsed(formula), lambda name: values.get(name, math.nan), formula)


def _parsed(formula: str) -> ast.expr:
    parts = formula.strip().split("'")
    parts[::2] = [part.translate(_SIGNS) for part in parts[::2]]  # but not in a quoted name
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("'".join(parts), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise _mistake(formula) from None
    if sum(1 for _ in ast.walk(tree)) > MOST_PARTS:
        raise SandboxError(f"the formula {quoted(formula)} is too long")
    return tree


def _value(node: ast.expr, look_up: Callable[[str], float], formula: str) -> float:
    match node:
        case ast.Name(name) | ast.Constant(str(name)):
            return look_up(name)
        case ast.Constant(int(number) | float(number)):
            return float(number) if number < 1e300 else math.inf
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            function, operands = _OPERATORS[type(sign)], [left, right]
        case ast.UnaryOp(unary, operand) if type(unary) in _OPERATORS:
            function, operands = _OPERATORS[type(unary)], [operand]
        case ast.Call(ast.Name(name), [operand], []) if name in _FUNCTIONS:
            function, operands = _FUNCTIONS[name], [operand]
        case _:
            raise _mistake(formula)
    numbers = [_value(each, look_up, formula) for each in operands]
    try:
        return function(*numbers)
    except (ArithmeticError, ValueError):
        return math.nan


def _mistake(formula: str) -> SandboxError:
    return SandboxError(
        f"cannot read the formula {quoted(formula)}; use numbers, names, + - * / ^, brackets, "
        "sqrt and abs, and put a name with a space in it between single quotation marks"
    )

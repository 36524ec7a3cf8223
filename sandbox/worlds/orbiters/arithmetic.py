"""Sines, logarithms and squares that give exactly the same result on every machine.

The C library's differ between systems, and even between processors, and a long flight depends on
that digit. These use only operations that IEEE 754 rounds exactly. With `portable` off, the C
library's are used, as they were in the worlds that version 0.1.0 saved.
"""

import math

from sandbox.compiler.decorators import kernel

_QUARTER_TURN = math.pi / 2
_QUARTER_TURN_ERROR = 6.123233995736766e-17  # the true π/2 minus that float
_LOG_2 = 0.6931471805599453
_ROOT_HALF = math.sqrt(0.5)

# Taylor coefficients, highest power first, down to the second term of each series.
_SINE = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(8, 0, -1))
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in range(8, 0, -1))
_ATANH = tuple(1 / (2 * n + 1) for n in range(10, 0, -1))


def square(value: float, portable: bool) -> float:
    return value * value if portable else value**2


@kernel
def direction(angle: float, portable: bool) -> tuple[float, float]:
    """The cosine and the sine of an angle."""
    if not portable:
        return math.cos(angle), math.sin(angle)
    size = abs(angle) % math.tau
    quarters = int(size / _QUARTER_TURN + 0.5)
    rest = (size - quarters * _QUARTER_TURN) - quarters * _QUARTER_TURN_ERROR
    cosine, sine = 1 + _series(_COSINE, rest * rest), rest + rest * _series(_SINE, rest * rest)
    for _ in range(quarters):
        cosine, sine = -sine, cosine
    return cosine, -sine if angle < 0 else sine


@kernel
def normal(first: float, second: float, portable: bool) -> float:
    """A standard normal number from two uniform ones in [0, 1), by Box and Muller's method."""
    if not portable:
        return math.sqrt(-2 * math.log(1 - first)) * math.cos(math.tau * second)
    return math.sqrt(-2 * logarithm(1 - first)) * direction(math.tau * second, portable)[0]


@kernel
def logarithm(value: float) -> float:
    """The natural logarithm of a positive number, from log(x) = 2 atanh((x − 1) / (x + 1))."""
    fraction, exponent = math.frexp(value)
    if fraction < _ROOT_HALF:
        fraction, exponent = 2 * fraction, exponent - 1
    ratio = (fraction - 1) / (fraction + 1)
    return exponent * _LOG_2 + 2 * (ratio + ratio * _series(_ATANH, ratio * ratio))


@kernel
def _series(coefficients: tuple[float, ...], x: float) -> float:
    """Evaluate a polynomial that has no constant term. The highest power's coefficient is first."""
    total = 0.0
    for coefficient in coefficients:
        total = (total + coefficient) * x
    return total

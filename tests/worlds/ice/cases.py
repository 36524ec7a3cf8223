"""Boards with known scores."""

from typing import NamedTuple


class Case(NamedTuple):
    genome: str
    ball: int
    points: int
    fitness: int
    irreducible: bool = False


MOST_BALLS = "\n".join(
    ["0123456789" * 10, "".join(str(row) * 10 for row in range(10)), "LSSSSSSSSR" * 10]
)

CASES = {
    "empty board": Case("\n\n", 15, 0, 0),
    "L then R": Case("45\n00\nLR", 15, 15, 13),
    "L entered from the left": Case("45\n00\nLL", 15, 15, 13),
    "R sends it away from the exit": Case("45\n00\nRR", 15, 0, 0),
    "L entered from the right": Case("4665\n0022\nLRRL", 15, 15, 11),
    "R entered from the right": Case("4665\n0022\nLRRR", 15, 15, 11),
    "A under a falling ball": Case("445\n011\nALR", 15, 16, 13),
    "A beside a rolling ball": Case("45665\n00022\nLARRL", 15, 16, 11),
    "S from above": Case("45\n00\nSR", 15, 15, 13),
    "S from the left": Case("45\n00\nLS", 15, 15, 13),
    "S from the right": Case("4665\n0022\nLRRS", 15, 15, 11),
    "two balls through one box": Case("4436365\n0111333\nASLRLRL", 15, 32, 25),
    "right wall": Case("495\n022\nLRL", 15, 15, 12),
    "left wall": Case("405\n022\nRLR", 15, 15, 12),
    "S in column 0": Case("400505\n002244\nRLSRLR", 15, 15, 9),
    "S in column 9": Case("4995\n0022\nLRSL", 15, 0, 0),
    "overwritten gene still costs": Case("445\n000\nRLR", 15, 15, 12),
    "overwriting breaks the route": Case("454\n000\nLRA", 15, 0, 0),
    "fitness stops at 0": Case("459\n009\nLRA", 2, 2, 0),
    "one spare gene": Case("46655\n00223\nLRRLA", 5, 6, 1),
    "irreducible with 5 genes": Case("65649\n66446\nSRSSR", 4, 8, 3, irreducible=True),
    "irreducible with 6 genes": Case("353444\n463364\nSLLSLL", 15, 15, 9, irreducible=True),
    "irreducible with 8 genes": Case("55434543\n65456456\nSSSLSSSS", 6, 12, 4, irreducible=True),
    "most balls": Case(MOST_BALLS, 15, 5_230_176_600, 5_230_176_500),
    "ball worth nothing": Case("4445\n0122\nAALR", 0, 2, 0),
    "negative ball": Case("45\n00\nLR", -3, -3, 0),
}

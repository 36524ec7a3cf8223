"""A young creature's genome: a mix of its parents', and then perhaps mutated."""

from sandbox.compiler.decorators import entry, inner

from ..model.draws import bell, below, draw, uniform
from ..model.genes import FIRST_GENES, GENE_COUNT, HIGHEST, LOWEST, MARKER_BITS, RELATIVE
from ..model.records import Record, Rows
from .rule_lists import cross_rules, mutate_rules

# The purposes of the draws from a young's key. A turn's draws use far larger numbers.
_CROSSING, _GENES, _MARKER, _RULES, _VARIATION = range(5)
_RULES_COIN = FIRST_GENES  # the bit of a draw that picks the rules; later genes have the next bits


@inner
def cross(young: Record, mate: Record) -> None:
    """Mix a mate's genome into a copy of the parent's. Each gene and bit comes from either."""
    key = draw(young.key, _CROSSING)
    coins = draw(key, 0)
    for which in range(GENE_COUNT):
        if coins >> which + (which >= _RULES_COIN) & 1:
            young.genes[which] = mate.genes[which]
    young.marker ^= (young.marker ^ mate.marker) & (draw(key, 1) << 32 ^ draw(key, 2))
    cross_rules(young, mate, key, coins >> _RULES_COIN & 1)


@inner
def mutate(constants: Record, young: Record) -> None:
    rate = constants.mutation_rate
    for which in range(GENE_COUNT):
        key = draw(draw(young.key, _GENES), which)
        if constants.gene_is_on[which] and uniform(key, 0) < rate * constants.gene_mutation:
            length = constants.long_step if uniform(key, 1) < constants.long_steps else 1.0
            _step_gene(young, which, length * constants.gene_step, key)
    key = draw(young.key, _MARKER)
    if uniform(key, 0) < rate * constants.marker_mutation:
        young.marker ^= 1 << below(key, 1, MARKER_BITS)
    key = draw(young.key, _RULES)
    if uniform(key, 0) < rate * constants.rule_mutation:
        mutate_rules(constants, young, key)


@entry
def vary(constants: Record, founders: Rows) -> None:
    """Make founders differ a little in every gene."""
    for founder in founders:
        for which in range(GENE_COUNT):
            key = draw(draw(founder.key, _VARIATION), which)
            if constants.gene_is_on[which]:
                _step_gene(founder, which, constants.founder_variation, key)


@inner
def _step_gene(young: Record, which: int, deviation: float, key: int) -> None:
    value, step = young.genes[which], deviation * bell(key, 2)
    if RELATIVE[which]:
        step *= value * 0.01
    # Rounding up or down by chance keeps the mean step at zero.
    stepped = int(max(value + step + uniform(key, 3), 0.0))
    young.genes[which] = min(max(stepped, LOWEST[which]), HIGHEST[which])

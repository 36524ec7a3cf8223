"""A young creature's genome: a mix of its parents', and then perhaps mutated."""

from math import sqrt

from sandbox.compiler.decorators import entry, inlined, inner

from ..model.draws import bell, below, draw, uniform
from ..model.genes import FIRST_GENES, GENE_COUNT, HIGHEST, IS_ORGAN, LOWEST, MARKER_BITS, RELATIVE
from ..model.loci import FIRST_LOCUS, NAMED_COUNT, POSITION_OF, USUAL_ALLELES
from ..model.records import Record, Rows
from .expression import chance_of_live_birth, express
from .meiosis import flip_sites, make_gamete
from .purposes import CROSSING, MARKER, NAMED_ALLELES, RULES, STEPS, SURVIVAL, VARIATION
from .rule_lists import cross_rules, mutate_rules

_RULES_COIN = FIRST_GENES  # the bit of a draw that picks the rules; later genes have the next bits
_LEAST_ORGAN, _MOST_ORGAN = 40, 100  # a diploid's allele for a new organ lies between these


@inner
def conceive(constants: Record, young: Record, mate: Record, chromosomes: Rows, pair: int) -> bool:
    """Give a genome to a young that is a copy of its parent, and return whether it is born alive.

    The young has its own key, and `mate` is its parent if it has no other. A diploid's chromosomes
    are written into the row `pair`.
    """
    key, is_alone = draw(young.key, CROSSING), mate.id == young.parent
    if not is_alone:
        cross_rules(young, mate, key, draw(key, 0) >> _RULES_COIN & 1)
    rules_key, rate = draw(young.key, RULES), constants.mutation * constants.mutation_rate
    if uniform(rules_key, 0) < rate * constants.rule_mutation:
        mutate_rules(constants, young, rules_key)
    if not constants.is_diploid:
        if not is_alone:
            _cross_haploids(young, mate, key)
        if constants.mutation:
            _mutate_haploid(constants, young)
        return True
    make_gamete(chromosomes, young.pair, pair, 0, young.key)
    make_gamete(chromosomes, mate.pair, pair, 1, young.key)
    young.pair = pair
    if constants.mutation:
        _mutate_diploid(constants, young, chromosomes)
    express(young, chromosomes)
    return uniform(young.key, SURVIVAL) < chance_of_live_birth(constants, young, chromosomes)


@inlined
def _cross_haploids(young: Record, mate: Record, key: int) -> None:
    """Take each gene and each bit of the marker from either parent."""
    coins = draw(key, 0)
    for which in range(GENE_COUNT):
        if coins >> which + (which >= _RULES_COIN) & 1:
            young.genes[which] = mate.genes[which]
    young.marker ^= (young.marker ^ mate.marker) & (draw(key, 1) << 32 ^ draw(key, 2))


@inlined
def _mutate_haploid(constants: Record, young: Record) -> None:
    for which in range(GENE_COUNT):
        key = draw(draw(young.key, STEPS), which)
        deviation = _mutation_size(constants, which, key)
        if IS_ORGAN[which] and young.genes[which] == 0:
            young.genes[which] = _new_organ(constants, which, key, 0.5)
        elif deviation:
            young.genes[which] = _stepped(young.genes[which], which, deviation, key)
    key = draw(young.key, MARKER)
    if uniform(key, 0) < constants.mutation_rate * constants.marker_mutation:
        young.marker ^= 1 << below(key, 1, MARKER_BITS)


@inlined
def _mutate_diploid(constants: Record, young: Record, chromosomes: Rows) -> None:
    """One allele steps at a time, by so much more that a gene varies as fast as a haploid's."""
    for which in range(GENE_COUNT):
        scale = 2 * sqrt(FIRST_LOCUS[which + 1] - FIRST_LOCUS[which])
        for locus in range(FIRST_LOCUS[which], FIRST_LOCUS[which + 1]):
            key = draw(draw(young.key, STEPS), POSITION_OF[locus])
            alleles = chromosomes[young.pair, below(key, 4, 2)].alleles
            deviation = _mutation_size(constants, which, key)
            if IS_ORGAN[which] and alleles[locus] == 0:
                alleles[locus] = _new_organ(constants, which, key, 1.0)
            elif deviation:
                alleles[locus] = _stepped(alleles[locus], which, scale * deviation, key)
    for side in range(2):
        flip_sites(constants, chromosomes[young.pair, side], side, young.key)


@inlined
def _mutation_size(constants: Record, which: int, key: int) -> float:
    """Return the standard deviation of a gene's step at this birth, which is mostly 0."""
    chance = constants.gene_is_on[which] * constants.mutation_rate * constants.gene_mutation
    if uniform(key, 0) >= chance:
        return 0.0
    length = constants.long_step if uniform(key, 1) < constants.long_steps else 1.0
    return float(length * constants.gene_step)


@inlined
def _new_organ(constants: Record, which: int, key: int, scale: float) -> int:
    """Return what an allele for no organ becomes, which is nearly always 0 again.

    Small steps would leave everyone with a trace of every organ, and all would arise at once.
    """
    chance = constants.gene_is_on[which] * constants.mutation_rate * constants.origins[which]
    if uniform(key, 0) >= scale * chance:
        return 0
    return int(scale * (_LEAST_ORGAN + (_MOST_ORGAN - _LEAST_ORGAN) * uniform(key, 1)) + 0.5)


@inner
def _stepped(value: int, which: int, deviation: float, key: int) -> int:
    step = deviation * bell(key, 2)
    if RELATIVE[which]:
        step *= value * 0.01
    # Rounding up or down by chance keeps the mean step at zero.
    stepped = int(max(value + step + uniform(key, 3), 0.0))
    return int(min(max(stepped, LOWEST[which]), HIGHEST[which]))


@entry
def vary(constants: Record, founders: Rows, chromosomes: Rows, unusual: float) -> None:
    """Make founders differ a little in every gene, apart from the organs that they lack.

    A diploid also gets the unusual allele of each named locus, with that chance for each copy.
    """
    for founder in founders:
        key = draw(founder.key, VARIATION)
        for which in range(GENE_COUNT):
            deviation = constants.gene_is_on[which] * constants.founder_variation
            if IS_ORGAN[which] and founder.genes[which] == 0:
                continue
            if not constants.is_diploid:
                founder.genes[which] = _stepped(
                    founder.genes[which], which, deviation, draw(key, which)
                )
                continue
            deviation *= sqrt(2 * (FIRST_LOCUS[which + 1] - FIRST_LOCUS[which]))
            for locus in range(FIRST_LOCUS[which], FIRST_LOCUS[which + 1]):
                for side in range(2):
                    alleles = chromosomes[founder.pair, side].alleles
                    own = draw(key, 2 * POSITION_OF[locus] + side)
                    alleles[locus] = _stepped(alleles[locus], which, deviation, own)
        if constants.is_diploid:
            _give_unusual_alleles(constants, founder, chromosomes, unusual)
            express(founder, chromosomes)


@inlined
def _give_unusual_alleles(
    constants: Record, founder: Record, chromosomes: Rows, chance: float
) -> None:
    key = draw(founder.key, NAMED_ALLELES)
    for side in range(2):
        alleles = chromosomes[founder.pair, side].alleles
        for locus in range(NAMED_COUNT):
            has_locus = constants.locus_is_on[locus] and alleles[locus] >= 0
            if has_locus and uniform(key, 2 * POSITION_OF[locus] + side) < chance:
                alleles[locus] = 1 - USUAL_ALLELES[locus]

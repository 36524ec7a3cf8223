"""Making a genome fit the genetics of one run, or saying why it cannot."""

from collections.abc import Sequence
from functools import lru_cache

from sandbox.errors import GenomeError, SandboxError, quoted
from sandbox.kit.ecosystem.genetics import ABSENT
from sandbox.kit.ecosystem.rules import TARGET_BITS, TERM_SHIFT, Rule, RuleGenome
from sandbox.kit.params import format_value

from ..model.genes import GENES
from ..model.loci import NAMED_LOCI, NO_SEX, X, Y
from ..model.params import IslandsParams
from ..model.records import Rows, is_switched_on
from ..model.words import SENSES, TARGETS, VERBS
from .bodies import creatures_with
from .genome import FORM, pair_in, stated_in, with_pair


def newcomers_with(texts: Sequence[str], count: int, params: IslandsParams) -> tuple[Rows, Rows]:
    """Make that many rows and their chromosomes, from one genome or from one for each.

    With two sexes, those whose genomes state none are female and male in turn.
    """
    if len(texts) not in (1, count):
        raise SandboxError(f"give one genome, or one for each of the {count:,} creatures")
    return creatures_with(
        [fitted(texts[at % len(texts)], params, at % 2 == 1) for at in range(count)]
    )


@lru_cache(64)
def fitted(text: str, params: IslandsParams, is_male: bool = False) -> bytes:
    """Read a genome as a creature of this run would have it. `is_male` settles an unstated sex."""
    genome = FORM.read(text)
    if genome.chromosomes and pair_in(genome)["sex"][1] == Y and not params.has_sexes:
        why = f"only a male has a Y chromosome, and with {params.genetics} genetics there are none"
        raise GenomeError(stated_in(text)["sex"][0], f"{why}; delete this line, or use two sexes")
    if not params.is_diploid:
        genome = _as_haploid(text, genome)
    else:
        genome = _as_diploid(genome, params.has_sexes, is_male)
    _check_switched_on(genome, params)
    return FORM.pack(genome)


def _as_haploid(text: str, genome: RuleGenome) -> RuleGenome:
    """Neutral DNA and defects are dropped, since they do nothing in a haploid."""
    usual = {locus.name: locus.usual for locus in NAMED_LOCI}
    advice = "or begin a world whose genetics is diploid"
    for name, (line, values) in (stated_in(text) if genome.chromosomes else {}).items():
        if name not in ("dna", "defects") and values[0] != values[-1]:
            why = f"{name} has two different alleles, and a haploid creature has only one"
            raise GenomeError(line, f"{why}; give one value, {advice}")
        if usual.get(name, values[0]) != values[0]:
            raise GenomeError(
                line, f"a haploid creature has no locus {name}; delete this line, {advice}"
            )
    return genome._replace(chromosomes=b"")


def _as_diploid(genome: RuleGenome, has_sexes: bool, is_male: bool) -> RuleGenome:
    pair = pair_in(genome)
    if genome.chromosomes and has_sexes == (pair["sex"][1] != NO_SEX):
        return genome
    pair["sex"] = (X, Y if is_male else X) if has_sexes else NO_SEX
    if has_sexes and is_male:
        pair["alleles"][1, [at for at, locus in enumerate(NAMED_LOCI) if locus.is_sex_linked]] = (
            ABSENT
        )
    return with_pair(genome, pair)


@lru_cache(4096)
def _switched_words(rule: Rule) -> tuple[tuple[str, str], ...]:
    """List the words of a rule that have a switch, each with its switch."""
    terms = [
        term
        for table, code in zip((SENSES, VERBS), rule, strict=True)
        for term in (table[code >> TERM_SHIFT], TARGETS[code & TARGET_BITS])
    ]
    return tuple((term.text, term.switch) for term in terms if term.switch)


def _check_switched_on(genome: RuleGenome, params: IslandsParams) -> None:
    """Refuse a genome that uses a gene or a word of a feature that is off in this run."""
    genes = zip(GENES, genome.values, strict=False)
    used = [(gene.name, gene.switch) for gene, value in genes if value != gene.usual]
    if genome.chromosomes:
        named = zip(NAMED_LOCI, pair_in(genome)["alleles"].T.tolist(), strict=False)
        used += [(each.name, each.switch) for each, pair in named if pair != [each.usual] * 2]
    for rule in genome.rules:
        used += _switched_words(rule)
    for name, switch in used:
        if switch and not is_switched_on(params, switch):
            if switch == "innovations":
                raise SandboxError(
                    f"the genome uses {quoted(name)}, but this world has no such innovations; "
                    "begin a new one with “Fins, necks and wings” on"
                )
            value = format_value(getattr(params, switch))
            raise SandboxError(f"there is no {quoted(name)} in a world whose {switch} is {value}")

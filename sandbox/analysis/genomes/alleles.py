"""Changes to the alleles in a genome's text, which leave all its other lines as they are."""

from collections.abc import Mapping
from typing import Any

from ...errors import SandboxError
from ...kit.ecosystem.design import Advice, HasDesigner, Remedy
from ...kit.ecosystem.genetics import ABSENT, FEMALE, MALE, HasGenetics, Karyotype, Locus
from ...kit.ecosystem.rules import Gene
from .draft import Draft

Pair = tuple[int, int]  # the mother's allele and the father's

SEX = "sex"
_SEX_CHROMOSOMES = {FEMALE: "X/X", MALE: "X/Y", "": ""}


def gene_values(world: HasGenetics[Any], karyotype: Karyotype) -> dict[str, int]:
    """Return the mean of each gene's alleles, before sex or a dark morph changes what shows."""
    alleles: dict[str, list[int]] = {}
    for locus in world.loci:
        if locus.gene:
            alleles.setdefault(locus.gene, []).extend(karyotype.alleles[locus.name])
    return {gene: _mean(each) for gene, each in alleles.items()}


def with_gene(draft: Draft, world: HasGenetics[Any], gene: Gene, value: int) -> Draft:
    """Move all of a gene's alleles together until their mean is `value`.

    They keep their differences, as far as the gene's range allows.
    """
    old = _alleles_of(draft, world, gene.name)
    alleles = [allele for pair in old.values() for allele in pair]
    while gap := value - _mean(alleles):
        alleles = [min(max(allele + gap, gene.low), gene.high) for allele in alleles]
    pairs = zip(alleles[::2], alleles[1::2], strict=True)
    return _with_gene_loci(draft, dict(zip(old, pairs, strict=True)))


def with_alleles(draft: Draft, world: HasGenetics[Any], locus: Locus, pair: Pair) -> Draft:
    if locus.gene:
        return _with_gene_loci(draft, _alleles_of(draft, world, locus.gene) | {locus.name: pair})
    letters = (locus.letters[allele] for allele in pair if allele != ABSENT)
    return draft.with_line(locus.name, "/".join(letters))


def with_sex(draft: Draft, world: HasGenetics[Any], sex: str) -> Draft:
    """State a sex, or none if it is "". A male keeps only his mother's sex-linked alleles."""
    alleles = karyotype_of(draft, world).alleles
    for locus in world.loci:
        if sex == MALE and locus.is_sex_linked and locus.name in draft.stated:
            draft = with_alleles(draft, world, locus, (alleles[locus.name][0], ABSENT))
    return draft.with_line(SEX, _SEX_CHROMOSOMES[sex])


def karyotype_of(draft: Draft, world: HasGenetics[Any]) -> Karyotype:
    return world.karyotype(draft.form.parse(draft.text))


def misfit(world: HasGenetics[Any], params: Any, text: str) -> SandboxError | None:
    """Return the reason why a genome could not live in a run with these parameters, if any."""
    try:
        world.fitted(params, text)
    except SandboxError as error:
        return error
    return None


def advice_on_fit(draft: Draft, world: HasGenetics[Any], params: Any) -> Advice | None:
    """Say why a genome does not fit a run, with the change that makes it fit if there is one."""
    if not (error := misfit(world, params, draft.text)):
        return None
    assert isinstance(world, HasDesigner)
    off = {each.name for each in world.controls} - {each.name for each in world.controls_in(params)}
    off |= {each.name for each in world.loci} - {each.name for each in world.loci_in(params)}
    lines = dict.fromkeys(off, "")
    if world.is_diploid(params):
        lines |= {} if world.has_sexes(params) else {SEX: ""}
        remedy = Remedy("Delete what this world does not have", lines=lines)
    else:
        lines = _haploid_lines(draft, world) | lines
        remedy = Remedy("Make it haploid, with the mean of each gene's alleles", lines=lines)
    helps = not misfit(world, params, draft.with_remedy(remedy).text)
    return Advice(f"It does not fit this world: {error}.", remedy if helps else None)


def _haploid_lines(draft: Draft, world: HasGenetics[Any]) -> dict[str, str]:
    """Give each gene its mean and any other setting its mother's value, and delete the rest."""
    settings = {each.name for each in draft.form.settings}
    means = gene_values(world, karyotype_of(draft, world))
    lines = {name: "" for name in draft.stated if name not in settings}
    lines |= {
        name: value.partition("/")[0] for name, value in draft.stated.items() if name in settings
    }
    stated_genes = {locus.gene for locus in world.loci if locus.name in draft.stated}
    return lines | {gene: str(mean) for gene, mean in means.items() if gene in stated_genes}


def _alleles_of(draft: Draft, world: HasGenetics[Any], gene: str) -> dict[str, Pair]:
    alleles = karyotype_of(draft, world).alleles
    return {locus.name: alleles[locus.name] for locus in world.loci if locus.gene == gene}


def _with_gene_loci(draft: Draft, pairs: Mapping[str, Pair]) -> Draft:
    """Write a gene's loci. A later one that is like the first needs no line, as it follows that."""
    first = next(iter(pairs))
    for name, pair in pairs.items():
        if name == first or name in draft.stated or pair != pairs[first]:
            draft = draft.with_line(name, "/".join(map(str, dict.fromkeys(pair))))
    return draft


def _mean(alleles: list[int]) -> int:
    """Return the mean, with a half rounded up as it is in a creature."""
    return (2 * sum(alleles) + len(alleles)) // (2 * len(alleles))

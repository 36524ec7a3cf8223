"""The genotypes of the living, in version 4.2 of the Variant Call Format."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
from numpy.typing import NDArray

from ...catalog import app_version
from ...engine.simulation import Simulation
from ...kit.ecosystem.genetics import ABSENT, FATHER, MOTHER
from ...kit.genome import Genomes
from ...util.files import StrPath, replacing
from .genome_map import GenomeMap, MappedSite

VCF_SUFFIX = ".vcf"
AT_ONCE = 1_024  # genomes, whose alleles are unpacked together; a multiple of 8

_FIELDS = """\
##INFO=<ID=KIND,Number=1,Type=String,Description="locus, marker (counts towards genetic \
distance), defect (ALT is a recessive defect) or dna (neutral)">
##INFO=<ID=GENE,Number=1,Type=String,Description="The gene of this locus. A creature shows the \
mean of all its alleles of that gene">
##INFO=<ID=VALUE,Number=R,Type=Integer,Description="The number that each allele stands for">
##INFO=<ID=LETTER,Number=R,Type=String,Description="The letter that each allele stands for">
##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype, with the mother's allele first">"""
_COLUMNS = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO")
_DIGITS_TO_BASES = str.maketrans("0123", "ACGT")

Alleles = NDArray[np.integer]  # at one site, by creature and side


def check_vcf(simulation: Simulation) -> GenomeMap:
    """Return the run's map, or raise SandboxError to say why it cannot be written as VCF."""
    return GenomeMap(simulation, "a VCF file")


def vcf_text(simulation: Simulation, future: str) -> str:
    text = BytesIO()
    text.writelines(_lines(simulation, future))
    return text.getvalue().decode()


def write_vcf(simulation: Simulation, future: str, path: StrPath) -> None:
    """Write the file a line at a time, since that of a large world has hundreds of megabytes."""
    with replacing(path) as draft, draft.open("wb") as file:
        file.writelines(_lines(simulation, future))


def _lines(simulation: Simulation, future: str) -> Iterator[bytes]:
    genome_map, living = check_vcf(simulation), simulation.population()
    world, samples = simulation.world, [str(id) for id in living.ids.tolist()]
    format_column = ["FORMAT"] if samples else []
    header = [
        "##fileformat=VCFv4.2",
        f"##source=Demiurge {app_version()}: {world.name}, seed {simulation.seed}, "
        f"{world.step_name} {simulation.step}, future {future}",
        *(f"##contig=<ID={each.name},length={each.end}>" for each in genome_map.chromosomes),
        _FIELDS,
        "\t".join([*_COLUMNS, *format_column, *samples]),
    ]
    yield "\n".join(header).encode() + b"\n"
    for site, alleles in zip(genome_map.sites, _by_site(genome_map, living.genomes), strict=True):
        listed = _listed_alleles(site, alleles)
        calls = b"\tGT" + _calls(listed, alleles) if samples else b""
        yield _description(site, listed).encode() + calls + b"\n"


def _by_site(genome_map: GenomeMap, genomes: Genomes) -> Iterator[Alleles]:
    """Yield the alleles at each site in turn. Until then, those that are 0 or 1 take a bit each."""
    is_locus = np.array([site.locus is not None for site in genome_map.sites])
    count = len(genomes)
    numbers = np.empty((is_locus.sum(), count, 2), np.int16)
    bits = np.empty((len(is_locus), -(-2 * count // 8)), np.uint8)
    for first in range(0, count, AT_ONCE):
        last = min(first + AT_ONCE, count)
        some = Genomes.of(genomes[at] for at in range(first, last))
        alleles = genome_map.genetics.alleles_at_sites(some).transpose(2, 0, 1)
        numbers[:, first:last] = alleles[is_locus]
        packed = np.packbits((alleles > 0).reshape(len(is_locus), -1), axis=1)
        bits[:, 2 * first // 8 :][:, : packed.shape[1]] = packed
    loci = iter(numbers)
    for site, row in zip(genome_map.sites, bits, strict=True):
        yield next(loci) if site.locus else np.unpackbits(row, count=2 * count).reshape(-1, 2)


def _listed_alleles(site: MappedSite, alleles: Alleles) -> list[int]:
    """List the reference allele and then the others. A site with two always lists both."""
    if site.locus and site.locus.gene:
        return [site.reference, *np.setdiff1d(alleles, [site.reference, ABSENT]).tolist()]
    return [site.reference, 1 - site.reference]


def _description(site: MappedSite, listed: list[int]) -> str:
    """Write the first eight columns.

    Readers want alleles made of bases. So a gene's allele is an insertion that spells its number
    in base 4, and the second allele of any other site is a change from A to T.
    """
    others, info = "T", f"KIND={site.kind}"
    texts = ",".join(map(site.allele_text, listed))
    if site.locus and site.locus.gene:
        spelled = ("A" + np.base_repr(each, 4).translate(_DIGITS_TO_BASES) for each in listed[1:])
        others, info = ",".join(spelled) or ".", f"{info};GENE={site.locus.gene};VALUE={texts}"
    elif site.locus:
        info += f";LETTER={texts}"
    return f"{site.chromosome.name}\t{site.position}\t{site.name}\tA\t{others}\t.\tPASS\t{info}"


def _calls(listed: list[int], alleles: Alleles) -> bytes:
    """Write each creature's genotype after a tab: `0|1`, or only `0` for a male's X."""
    # Both halves are looked up by allele. ABSENT is −1, and so finds the empty last entry.
    texts = np.zeros((2, max(listed) + 2), f"S{1 + len(str(len(listed)))}")
    for index, allele in enumerate(listed):
        texts[:, allele] = f"\t{index}", f"|{index}"
    halves = np.empty(alleles.shape, texts.dtype)
    for side in (MOTHER, FATHER):
        halves[:, side] = texts[side].take(alleles[:, side])
    return halves.tobytes().replace(b"\0", b"")

"""Do others' readers get every living allele back? `python -m tests.studies.genetics_exports`

It needs the program bcftools, and cyvcf2 from pip. Each reader's alleles are compared with those
in the text of each creature's genome. A wrong edge would be made up for by false mutations, so each
world is also run on with mutation off, and then no mutation may be younger than that change.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import cyvcf2
import numpy as np
import tskit

import sandbox
from tests.support.alleles import (
    diversity_from_texts,
    diversity_from_tskit,
    from_bcftools,
    from_genome_texts,
    from_tskit,
)

SEEDS = (101, 102, 103)
MODES = ("diploid", "two sexes")
TURNS, QUIET_TURNS = 20_000, 3_000
COLUMNS = (
    *("Genetics", "Seed", "Births", "Living", "Alleles"),
    *(f"Wrong: {reader}" for reader in ("bcftools", "cyvcf2", "tskit")),
    *("Diversity: ours", "tskit's", "Heterozygosity: ours", "tskit's", "False mutations"),
)


def from_cyvcf2(path):
    reader, alleles = cyvcf2.VCF(str(path)), {}
    ids = list(map(int, reader.samples))
    for variant in reader:
        listed = variant.INFO.get("VALUE", variant.INFO.get("LETTER", "0,1"))
        texts = listed.split(",") if isinstance(listed, str) else np.ravel(listed).astype(str)
        pairs = (tuple(texts[each] for each in call[:-1]) for call in variant.genotypes)
        alleles[variant.ID] = dict(zip(ids, pairs, strict=True))
    return alleles


def count_wrong(found, expected):
    """Count the genotypes that differ, or that only one of the two has."""
    return sum(
        found.get(site, {}).get(id) != expected.get(site, {}).get(id)
        for site in found.keys() | expected.keys()
        for id in found.get(site, {}).keys() | expected.get(site, {}).keys()
    )


def study(genetics, seed, folder):
    """Print a row of the table, and return whether all is as it should be."""
    run = sandbox.start("islands", seed, genetics=genetics)
    run.advance(TURNS)
    run.set(mutation=False)
    run.advance(QUIET_TURNS)
    living = run.population
    (folder / "living.vcf").write_text(run.vcf())
    run.tree_sequence().dump(folder / "living.trees")
    trees, expected = tskit.load(folder / "living.trees"), from_genome_texts(living)
    wrong = [
        count_wrong(from_bcftools(folder / "living.vcf"), expected),
        count_wrong(from_cyvcf2(folder / "living.vcf"), expected),
        count_wrong(from_tskit(trees), expected),
    ]
    samples = trees.samples()
    everyone, *own = diversity_from_tskit(trees, [samples, *samples.reshape(-1, 2)])
    ours = diversity_from_texts(living), run.metrics["heterozygosity"]
    false_mutations = int((trees.mutations_time < QUIET_TURNS).sum())
    alleles = sum(len(pair) for site in expected.values() for pair in site.values())
    counts = (run.metrics["births"], len(living["id"]), alleles, *wrong)
    shares = (ours[0], everyone, ours[1], np.mean(own))
    cells = (*(f"{each:,.0f}" for each in counts), *(f"{each:.8f}" for each in shares))
    print(f"| {genetics} | {seed} | {' | '.join(cells)} | {false_mutations} |", flush=True)
    is_same = np.allclose(ours, (everyone, np.mean(own)), rtol=1e-9, atol=0)
    return alleles > 0 and is_same and not any(wrong) and not false_mutations


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n|{' --- |' * len(COLUMNS)}")
    with TemporaryDirectory() as folder:
        results = [study(genetics, seed, Path(folder)) for genetics in MODES for seed in SEEDS]
    print("\nEvery check passed." if all(results) else "\nA check FAILED.")
    return all(results)


if __name__ == "__main__":
    raise SystemExit(not main())

"""Reading the alleles of the living in three ways that share no code with the exports.

Each reader returns a dict by the name of a site, of dicts by creature id, of alleles as texts:
the mother's and then the father's, or only one for a male's X.
"""

import subprocess

import numpy as np

from sandbox.worlds.islands.model.genes import GENES

BITS = {"marker": 64, "defect": 256, "dna": 1024}


def from_genome_texts(population):
    alleles = {}
    for id, text in zip(population["id"].tolist(), population["genome"], strict=True):
        for site, pair in _alleles_in(text).items():
            alleles.setdefault(site, {})[id] = pair
    return alleles


def _alleles_in(text):
    lines = (line.split(": ") for line in text.splitlines() if ": " in line)
    stated = {name: tuple(values.split("/")) for name, values in lines}
    stated.pop("sex", None)
    defects = stated.pop("defects", ("none", "none"))
    numbers = {
        "marker": [int(each, 16) for each in stated.pop("marker")],
        "dna": [int(each, 16) for each in stated.pop("dna", ("0", "0"))],
        "defect": [
            sum(1 << int(each) - 1 for each in copy.split() if each != "none") for copy in defects
        ],
    }
    for kind, count in BITS.items():
        digits = (f"{number:0{count}b}"[::-1] for number in numbers[kind])
        stated |= {f"{kind}_{at + 1}": pair for at, pair in enumerate(zip(*digits, strict=True))}
    stated.setdefault("resistance", ("r", "r"))
    for gene in GENES:  # a line that is left out has its usual value, or that of the first locus
        first = stated.setdefault(gene.name, (str(gene.usual),) * 2)
        for number in range(2, gene.loci + 1):
            stated.setdefault(f"{gene.name}_{number}", first)
    return stated


def from_bcftools(path):
    def query(*options):
        done = subprocess.run(["bcftools", "query", *options, path], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout.splitlines()

    ids, alleles = list(map(int, query("--list-samples"))), {}
    for line in query("--format", r"%ID %VALUE %LETTER[ %GT]\n"):
        site, values, letters, *calls = line.split()
        texts = next((each for each in (values, letters) if each != "."), "0,1").split(",")
        pairs = (tuple(texts[int(each)] for each in call.split("|")) for call in calls)
        alleles[site] = dict(zip(ids, pairs, strict=True))
    return alleles


def from_tskit(trees):
    living = [each for each in trees.individuals() if each.metadata["alive"]]
    nodes = {each.metadata["id"]: each.nodes.tolist() for each in living}
    alleles = {}
    for variant in trees.variants():
        texts = [variant.alleles[each] for each in variant.genotypes.tolist()]
        alleles[variant.site.metadata["name"]] = {
            id: tuple(texts[node] for node in pair if texts[node] is not None)
            for id, pair in nodes.items()
        }
    return alleles


def diversity_from_texts(population):
    """Return the share of DNA sites at which two copies, drawn from all the living, differ."""
    alleles = from_genome_texts(population)
    sites = [list(alleles[f"dna_{at + 1}"].values()) for at in range(BITS["dna"])]
    ones, copies = (np.array(sites) == "1").sum(axis=(1, 2)), 2 * len(population["id"])
    return np.mean(2 * ones * (copies - ones) / (copies * (copies - 1)))


def diversity_from_tskit(trees, sample_sets):
    """Return the same for each set of nodes, as tskit works it out."""
    others = [site.id for site in trees.sites() if site.metadata["kind"] != "dna"]
    return trees.delete_sites(others).diversity(sample_sets, span_normalise=False) / BITS["dna"]


def mutations_below_roots(trees):
    """Count the mutations that are not just the alleles with which a founder arrived."""
    founders = [each.id for each in trees.individuals() if not each.metadata["parent"]]
    return int((~np.isin(trees.nodes_individual[trees.mutations_node], founders)).sum())

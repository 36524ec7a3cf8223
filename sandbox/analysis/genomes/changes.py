"""How far one genome has come from another, as a number and in a few words."""

from ...kit.ecosystem.rules import Gene, RuleForm
from ...kit.genome import GenomeForm
from .genome_diff import ADDED, REMOVED, SAME, DiffLine, changes

GENE_STEPS = 10  # a tenth of a gene's range, or of its size, counts as much as one rule
LEAP = 0.2  # of that range


def distance(form: GenomeForm, old: bytes, new: bytes) -> float:
    """Count the parts that only one genome has. Numeric genes count by how far they differ."""
    if not isinstance(form, RuleForm):
        return len(set(enumerate(form.parts(old))) ^ set(enumerate(form.parts(new))))
    rules = set(form.unpack(old).rules) ^ set(form.unpack(new).rules)
    relabelled = form.label(old) != form.label(new)
    return len(rules) + 2 * relabelled + sum(size for size, _ in _gene_changes(form, old, new))


def leaps(form: GenomeForm, old: bytes, new: bytes) -> set[str]:
    """Name the numeric genes that differ by a large part of their range."""
    if not isinstance(form, RuleForm):
        return set()
    found = _gene_changes(form, old, new)
    return {text.split()[0] for size, text in found if size >= LEAP * GENE_STEPS}


def main_changes(form: GenomeForm, old: bytes, new: bytes) -> list[DiffLine]:
    """Changes of genes, the largest first and a line each, among the rules gained and lost."""
    if not isinstance(form, RuleForm):
        return changes(form, old, new)
    before, after = ([*map(form.vocabulary.text, form.unpack(each).rules)] for each in (old, new))
    genes = sorted(_gene_changes(form, old, new), reverse=True)
    relabelled = [f"{form.label(old)} → {form.label(new)}"] * (form.label(old) != form.label(new))
    lines = [
        *((SAME, text) for text in relabelled),
        *((SAME, text) for size, text in genes if size >= 1),
        *((ADDED, rule) for rule in dict.fromkeys(after) if rule not in before),
        *((REMOVED, rule) for rule in dict.fromkeys(before) if rule not in after),
        *((SAME, text) for size, text in genes if size < 1),
    ]
    if not lines:  # only the order of the rules, or a setting that is no gene
        return changes(form, old, new)
    return [DiffLine(sign, text, 0) for sign, text in lines]


def _gene_changes(form: RuleForm, old: bytes, new: bytes) -> list[tuple[float, str]]:
    found = []
    for gene, a, b in zip(
        form.settings, form.head.unpack_from(old), form.head.unpack_from(new), strict=True
    ):
        if isinstance(gene, Gene) and a != b:
            scale = min(gene.high - gene.low, max(a, b, 100))
            found.append((GENE_STEPS * abs(b - a) / scale, f"{gene.name} {a:,} → {b:,}"))
    return found

"""Lines of descent as one tree in Newick's format."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

ROOT = -1


def newick(
    labels: Sequence[str],
    parents: Sequence[int],
    starts: Sequence[int],
    ends: Sequence[int],
    merged_into: Mapping[int, int] | None = None,
) -> str:
    """Write a tree with a tip at the end of each line, which leaves its parent's at its start.

    `parents` holds an earlier index, or ROOT. The root lies at the earliest start, so a tip's
    distance from it is the time from then to the line's end. The tip of a line that merged into
    another names that one in an NHX comment, because a tree's branches cannot join.
    """
    if not labels:
        return ";"
    children: dict[int, dict[int, list[int]]] = {}  # by parent, and by the step of the split
    first = min(starts)
    splits = [first] * len(labels)
    for line, parent in enumerate(parents):
        if parent != ROOT:
            # An egg may hatch after its parent's death.
            splits[line] = max(splits[parent], min(starts[line], ends[parent]))
        children.setdefault(parent, {}).setdefault(splits[line], []).append(line)

    # A stack of lines to write and of text to put between them: a tree may be too deep to recurse.
    waiting: list[int | str] = [");"]
    for line in reversed(children[ROOT][first]):
        waiting += (line, ",")
    waiting[-1], parts = "(", []
    while waiting:
        if isinstance(top := waiting.pop(), str):
            parts.append(top)
            continue
        last = splits[top]
        for step, lines in sorted(children.pop(top, {}).items()):
            parts.append("(")
            waiting.append(f"):{step - last}")
            for line in reversed(lines):
                waiting += (line, ",")
            last = step
        parts.append(f"{labels[top]}:{max(0, ends[top] - last)}")
        if merged_into and top in merged_into:
            parts.append(f"[&&NHX:merged_into={labels[merged_into[top]]}]")
    return "".join(parts)


def labels_for(names: Iterable[str]) -> list[str]:
    """Give each name a label of its own that needs no quotes: its words, joined by underscores.

    ape would keep the quotes as part of a label. Labels differ by more than their case, because
    DendroPy ignores case.
    """
    labels, taken, repeats = [], set(), Counter[str]()
    for name in names:
        letters = (each if unicodedata.category(each)[0] in "LMN" else " " for each in name)
        label = stem = "_".join("".join(letters).split()) or "species"
        while label.lower() in taken:
            repeats[stem.lower()] += 1
            label = f"{stem}_{repeats[stem.lower()] + 1}"
        taken.add(label.lower())
        labels.append(label)
    return labels

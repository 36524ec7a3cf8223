"""Small trees of lettered species: joining branches, and writing them as `((A, B), C)`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, product
from statistics import fmean
from typing import TypeAlias

from ..errors import SandboxError

Tree: TypeAlias = "str | tuple[Tree, Tree]"  # a letter, or two branches that fork
Forest: TypeAlias = "tuple[Tree, ...]"  # a tree that is still being built has several parts
Distances = Mapping[tuple[str, str], float]  # for each two letters, either way round

# A class may be taught to take any of these as the distance between two groups.
_LINKAGES: tuple[Callable[[list[float]], float], ...] = (fmean, min, max)


def tips(tree: Tree) -> list[str]:
    return [tree] if isinstance(tree, str) else [*tips(tree[0]), *tips(tree[1])]


def joined(forest: Forest, one: Tree, other: Tree) -> Forest:
    """Join two parts. All stay in the order of their first letters, so each tree has one form."""
    first, second = sorted((one, other), key=tips)
    rest = (each for each in forest if each not in (one, other))
    return tuple(sorted(((first, second), *rest), key=tips))


def text_of(*forest: Tree) -> str:
    return ", ".join(each if isinstance(each, str) else f"({text_of(*each)})" for each in forest)


def read_forest(text: str, letters: Sequence[str]) -> Forest:
    """Read what `text_of` wrote. Any text that does not fit these letters joins none of them."""
    forest: Forest = tuple(letters)
    parts: list[Tree] = []
    with suppress(IndexError, ValueError):
        for sign in text:
            if sign == ")":
                pair = parts.pop(), parts.pop()
                if not all(each in forest for each in pair) or pair[0] == pair[1]:
                    raise ValueError
                forest, before = joined(forest, *pair), forest
                parts += [each for each in forest if each not in before]
            elif sign not in "(, ":
                parts.append(sign)
        if sorted(parts, key=tips) == list(forest):
            return forest
    return tuple(letters)


def whole_tree(text: str) -> Tree:
    """Read a tree of whichever letters it has. Raises SandboxError if they are not all joined."""
    forest = read_forest(text, sorted(set(filter(str.isalpha, text))))
    if len(forest) != 1:
        raise SandboxError("Join all the species into one tree first.")
    return forest[0]


def nearest_first(letters: Sequence[str], distances: Distances) -> list[Tree]:
    """List each tree that comes of joining the two nearest groups again and again."""

    def grown(forest: Forest, linkage: Callable[[list[float]], float]) -> Iterator[Tree]:
        gaps = {
            (one, other): linkage([distances[each] for each in product(tips(one), tips(other))])
            for one, other in combinations(forest, 2)
        }
        if not gaps:
            yield forest[0]
        for pair in (pair for pair, gap in gaps.items() if gap == min(gaps.values())):
            yield from grown(joined(forest, *pair), linkage)

    return list(dict.fromkeys(it for each in _LINKAGES for it in grown(tuple(letters), each)))


def nearest_to(letter: str, distances: Distances) -> list[str]:
    """Name the other letter that is nearest to one, or several if they tie."""
    gaps = {other: gap for (one, other), gap in distances.items() if one == letter != other}
    return sorted(other for other, gap in gaps.items() if gap == min(gaps.values()))

"""Made-up names for species and islands. The same key and traits give the same name."""

from collections.abc import Collection, Container, Iterator, Sequence
from itertools import count

from .genes import GENES

_STARTS = {
    "grazer": "Pasc Herb Prat Camp Gram Fol Lan Mit Plac Ros Trif Vell Bov Cerv Musc Aven",
    "scavenger": "Oss Reliq Vesp Noct Umbr Corv Sagax Err Quaer Leg Rasp Cin",
    "hunter": "Vor Rap Fer Ven Dent Morsic Lup Trux Saev Capt Ungu Insid",
    "swimmer": "Pelag Mar Nat Und Pinn Thalass Ner Aqu Phoc Delph Sal Fret",
    "flier": "Vol Al Pter Aer Penn Nub Aur Av Zephyr Pap Hirund Cael",
    "browser": "Frond Arbor Ram Silv Coll Alt Dendr Nemor Cels Proc",
}
_ENDINGS = {
    "grazer": "ua ella ina ula ia ona etta ora",
    "scavenger": "ius ellus inus ulus ex o",
    "hunter": "ax ator odon ix ops on",
    "swimmer": "is ion eus ichthys ella ea",
    "flier": "ornis yx ilio ula ipes ita",
    "browser": "affa ipeta aria osa ifer ana",
}
_CONSONANTS = "b d f h k l m n p r s t v"
_VOWELS = "a a e i o o u"


def _pick(words: str, number: int) -> str:
    choices = words.split()
    return choices[number % len(choices)]


def genus(diet: str, key: int) -> str:
    return _pick(_STARTS[diet], key) + _pick(_ENDINGS[diet], key >> 10)


def unused_genus(diet: str, key: int, used: Container[str]) -> str:
    """A genus that is not used. Once most have been, it has a number."""
    names = (genus(diet, key + 1031 * at) + f"-{at}" * (at > 200) for at in count())
    return next(name for name in names if name not in used)


def species_name(
    parent_genus: str | None,
    diet: str,
    changes: Sequence[float],
    key: int,
    taken: Collection[str],
    keeps_genus: bool = False,
) -> str:
    """A name that is not taken. `changes` is how far each gene is from the parent species'.

    If the first names that it tries in `parent_genus` are taken, it tries other genera, unless it
    `keeps_genus`.
    """

    def candidates() -> Iterator[str]:
        by_change = sorted(zip(changes, GENES, strict=False), key=lambda pair: -abs(pair[0]))
        for attempt in count():
            first = genus(diet, key + 1031 * attempt)
            first = parent_genus if parent_genus and (keeps_genus or not attempt) else first
            for change, gene in by_change[:2]:
                epithet = _pick(gene.epithets[change > 0], (key >> 20) + attempt)
                yield f"{first} {epithet}" + (f" {len(taken) + attempt}" if attempt > 50 else "")

    return next(name for name in candidates() if name not in taken)


def island_name(key: int, taken: Collection[str]) -> str:
    name, syllables = "", 2 + key % 2
    while syllables > 0 or name.capitalize() in taken:
        key = key * 6364136223846793005 + 1442695040888963407 & 2**64 - 1
        name += _pick(_CONSONANTS, key >> 40) + _pick(_VOWELS, key >> 52)
        syllables -= 1
    return name.capitalize()

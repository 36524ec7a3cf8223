"""Things with their lives and rules, outside any field: about to be added, or copied out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.genome import Genomes

from ..model.genome import HEAD
from ..space.field import LIFE, NONE, RULE, THING, Rows

_RULE_BYTES = 4
_HEAD = np.dtype([("body", LIFE["body"].newbyteorder("<")), ("species", "u1")])


@dataclass(frozen=True)
class Batch:
    """Rows of things, lives and rules. `life` indexes `lives`, and a life's `first` `rules`."""

    things: Rows
    lives: Rows
    rules: Rows

    @classmethod
    def blank(cls, count: int) -> Self:
        things = np.zeros(count, THING)
        things["life"] = NONE
        return cls(things, np.zeros(0, LIFE), np.zeros(0, RULE))

    @classmethod
    def of_genomes(cls, genomes: Genomes) -> Self:
        """A blank thing and a new life for each genome."""
        things, lives = np.zeros(len(genomes), THING), np.zeros(len(genomes), LIFE)
        things["life"] = np.arange(len(genomes))
        in_head = _in_head(genomes.lengths)
        heads = genomes.genes[in_head].view(_HEAD)
        lives["body"], lives["species"] = heads["body"], heads["species"]
        lengths = (genomes.lengths - HEAD.size) // _RULE_BYTES
        lives["length"], lives["first"] = lengths, np.cumsum(lengths) - lengths
        lives["firing"] = lives["seed"] = lives["cause"] = NONE
        codes = genomes.genes[~in_head].view("<i2")
        rules = np.zeros(len(codes) // 2, RULE)
        rules["condition"], rules["action"] = codes[::2], codes[1::2]
        return cls(things, lives, rules)

    @classmethod
    def joined(cls, batches: Sequence["Batch"]) -> Self:
        things = [each.things.copy() for each in batches]
        lives = [each.lives.copy() for each in batches]
        life_rows = rule_rows = 0
        for own_things, own_lives, batch in zip(things, lives, batches, strict=True):
            own_things["life"][own_things["life"] != NONE] += life_rows
            own_lives["first"] += rule_rows
            life_rows, rule_rows = life_rows + len(batch.lives), rule_rows + len(batch.rules)
        return cls(
            _concatenated(things),
            _concatenated(lives),
            _concatenated([each.rules for each in batches]),
        )

    def pick(self, slots: NDArray[np.integer]) -> "Batch":
        """A copy of some biots or eggs, in which row i of `lives` belongs to row i of `things`."""
        things = self.things.take(slots)
        lives = self.lives.take(things["life"])
        lengths = lives["length"].astype(np.int64)
        firsts = np.cumsum(lengths) - lengths
        rows = np.repeat(lives["first"] - firsts, lengths) + np.arange(lengths.sum())
        things["life"], lives["first"] = np.arange(len(things)), firsts
        return Batch(things, lives, self.rules.take(rows))

    def genomes(self) -> Genomes:
        """The genomes of a batch that `pick` or `of_genomes` made."""
        lengths = HEAD.size + _RULE_BYTES * self.lives["length"].astype(np.int64)
        heads = np.empty(len(lengths), _HEAD)
        heads["body"], heads["species"] = self.lives["body"], self.lives["species"]
        codes = np.empty((len(self.rules), 2), "<i2")
        codes[:, 0], codes[:, 1] = self.rules["condition"], self.rules["action"]
        in_head = _in_head(lengths)
        genes = np.empty(len(in_head), np.uint8)
        genes[in_head], genes[~in_head] = heads.view(np.uint8), codes.view(np.uint8).ravel()
        return Genomes(genes, lengths)


def _concatenated(parts: list[Rows]) -> Rows:
    """Concatenate records as bytes, since numpy would copy each field and make a new dtype."""
    return np.concatenate([part.view(np.uint8) for part in parts]).view(parts[0].dtype)


def _in_head(lengths: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which bytes of genomes laid end to end are body and species, and not rules."""
    in_head = np.zeros(lengths.sum(), np.bool_)
    in_head[(np.cumsum(lengths) - lengths)[:, np.newaxis] + np.arange(HEAD.size)] = True
    return in_head

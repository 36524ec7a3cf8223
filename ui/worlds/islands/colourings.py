"""Colouring creatures by a gene, by their genotype at a named locus, by sex or by diet."""

import numpy as np
from numpy.typing import NDArray

from sandbox.kit.ecosystem.genetics import Locus
from sandbox.worlds.islands.model.foods import DIETS
from sandbox.worlds.islands.model.loci import FEMALE, MALE, NAMED_LOCI, SEXES
from sandbox.worlds.islands.observe.view import Creatures

from ...common.genotype_colours import genotype_colours
from ...view.field.colour_scale import Category, ColourKey

SEX = "sex"
SEX_COLOURS = {FEMALE: "#f58a2c", MALE: "#7a4fe0"}
DIET = "diet"
DIET_COLOURS = ("#FFDD55", "#8A8F98", "#1F55E0")  # they differ in lightness, so any eye can tell
LOCUS_NAMES = tuple(locus.name for locus in NAMED_LOCI)
# A coat is drawn as pale or dark as it is. Deep jaws thrive on dry, yellow ground, where the usual
# yellow for a high value would pass for camouflage. Fur's usual pink and orange would pass for the
# colours of species, to which a lesson turns from it.
BLUES = ("#F2FBFF", "#7CC4F5", "#2F62D9", "#1B1464")
OWN_COLOURS = {
    "coat": ("#FFF8E6", "#9C8468", "#1E1712"),
    "jaw": BLUES,
    "fur": BLUES,
}


def categories(
    name: str, creatures: Creatures, has_sexes: bool
) -> tuple[NDArray[np.intp], ColourKey]:
    """Sort creatures by SEX, DIET or a locus. Return each one's line in the key, and the key."""
    is_male = creatures.sex == MALE
    if name == SEX:
        title, lines = "Sex", is_male.astype(np.intp)
        kinds = [(colour, SEXES[sex].capitalize(), "") for sex, colour in SEX_COLOURS.items()]
    elif name == DIET:
        title, lines = "Diet", np.maximum(creatures.diet, 0).astype(np.intp)
        kinds = [(each, f"{DIETS[at].capitalize()}s", "") for at, each in enumerate(DIET_COLOURS)]
    else:
        at = LOCUS_NAMES.index(name)
        locus, title = NAMED_LOCI[at], f"Genotype at {name}"
        is_on_x = has_sexes and locus.is_sex_linked
        # The key has three pairs and then two single copies, each in order of copies of allele 1.
        lines = creatures.copies[:, at].astype(np.intp)
        has_one_copy = is_male & is_on_x
        if locus.counted == 0:
            lines = 2 - has_one_copy - lines
        lines += 3 * has_one_copy
        kinds = [
            (colour, genotype, _describe(locus, genotype, is_on_x))
            for genotype, colour in genotype_colours(locus).items()
            if is_on_x or len(genotype) == 2
        ]
    counts = np.bincount(lines, minlength=len(kinds)).tolist()
    listed = (Category(*kind, count) for kind, count in zip(kinds, counts, strict=True))
    return lines, ColourKey(title, tuple(listed))


def _describe(locus: Locus, genotype: str, is_on_x: bool) -> str:
    """Say what a genotype looks like, and which allele it hides."""
    words = locus.phenotype(genotype)
    if is_on_x:
        words += f" {SEXES[MALE if len(genotype) == 1 else FEMALE]}"
    if len(set(genotype)) == 2 and locus.recessive is not None:
        words += f", carries {locus.letters[locus.recessive]}"
    return words

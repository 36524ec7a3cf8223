"""The colours of genotypes, which are the same on the map, on charts and in tables."""

from sandbox.kit.ecosystem.genetics import Locus

# They stay apart with each kind of colour blindness, and none is the green of the land.
BLUE, AMBER, RED, PALE_BLUE, PALE_RED = "#3a6fe6", "#e69f00", "#d92d52", "#4cc0e8", "#dfa0a8"


def genotype_colours(locus: Locus) -> dict[str, str]:
    """Return the colour of each genotype of a named locus, such as "Dd", in the order of a key.

    The homozygotes are blue and red, and the heterozygote is amber. A sex-linked locus also has
    a male's single copies, such as "e", each in a paler shade of its homozygote's colour.
    """
    first, second = tuple(locus.letters)
    colours = {first * 2: BLUE, first + second: AMBER, second * 2: RED}
    return colours | {first: PALE_BLUE, second: PALE_RED} if locus.is_sex_linked else colours

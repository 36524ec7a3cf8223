"""The colours of genotypes, which are the same on the map, on charts and in tables."""

from sandbox.kit.ecosystem.genetics import Locus

# With red-green blindness they stay apart from each other and from the land, as a red would not.
BLUE, AMBER, PINK, PALE_BLUE, PALE_PINK = "#3a6fe6", "#e69f00", "#f26fb8", "#4cc0e8", "#ffd0e4"


def genotype_colours(locus: Locus) -> dict[str, str]:
    """Return the colour of each genotype of a named locus, such as "Dd", in the order of a key.

    The homozygotes are blue and pink, and the heterozygote is amber. A sex-linked locus also has
    a male's single copies, such as "e", each in a paler shade of its homozygote's colour.
    """
    first, second = tuple(locus.letters)
    colours = {first * 2: BLUE, first + second: AMBER, second * 2: PINK}
    return colours | {first: PALE_BLUE, second: PALE_PINK} if locus.is_sex_linked else colours

"""What the changelog says of the results that differ."""

_OLD_MATH = {"portable_math": False}
_OLD_ISLANDS = {"genetics": "haploid", "innovations": False, "map": "archipelago"}
# The parameters that it gives for a release's results: in its scenarios, and in built-in sources.
STEPS = {
    "2424e3b": ({"orbiters": _OLD_MATH}, {"orbiters": _OLD_MATH, "orbiters/artillery": _OLD_MATH}),
    "30d034e": ({}, {"islands": _OLD_ISLANDS}),
}
# A pattern of differences, and the changelog's words for them.
EXPLAINED = {}

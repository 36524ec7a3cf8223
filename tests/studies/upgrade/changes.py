"""What the changelog says of the results that differ."""

_OLD_MATH = {"portable_math": False}
_OLD_ISLANDS = {"genetics": "haploid", "innovations": False, "map": "archipelago"}
# The parameters that it gives for a release's results: in its scenarios, and in built-in sources.
STEPS = {
    "2424e3b": ({"orbiters": _OLD_MATH}, {"orbiters": _OLD_MATH, "orbiters/artillery": _OLD_MATH}),
    "30d034e": ({}, {"islands": _OLD_ISLANDS}),
}
_AS_TYPED = "(?!.* > upgraded)"  # with the upgrade step, it must be the same
# A pattern of differences, and the changelog's words for them. The first that fits counts.
EXPLAINED = {
    "was '(True|False)', and is '(TRUE|FALSE)'": "Every CSV has `TRUE` and `FALSE`",
    rf"^2424e3b{_AS_TYPED} > (scenarios/|demiurge (run )?)orbiters": "set `portable_math=off`",
    rf"^30d034e{_AS_TYPED} > docs/examples/\S+ > (printed|error .*AssertionError)": (
        "The worked studies of 0.2 need these parameters too"
    ),
    rf"^30d034e{_AS_TYPED} > demiurge (run |arena )?islands ": "--set genetics=haploid",
    r"^30d034e > demiurge islands/[\w-]+ > printed": "use the scenario's file from 0.2.0",
    r"manual-1.toml > \w+ > grazers": "A tracked family counts descendants through both parents",
    "islands.* > (grazers|scavengers) was": "counts in `scavengers`",
    r"sweeps/saves/\S+ > added": "For the future that a seed gave in 0.2",
    r"summary > ci_\w+ .* is nan": "A summary gives no interval",
    "classes/.* > warnings .*is approximate": "Many events and messages are reworded",
    r"classes/(islands-(barrier|camouflage|predator-prey|selection)) > (runs|series|summary)": (
        "A class's results put the lesson's [`control`]"
    ),
    r"classes/(?!homework)[\w-]+ > (runs|series|summary|pupils > step)": (
        "counts as it was where the lesson stops it"
    ),
    r"(biots|bugs|field)\.png > size": "has a caption and a key under it",
    r"^2424e3b.*mutation\.png > size": "A plot may differ in size by a few pixels",
    "^2424e3b > demiurge summary .*--window.* > printed": "A `--window` mean now covers every step",
    "arena (biots.* > printed|.* 1 lines, such as 'side)": "The arena's shares are of ancestry",
}


def as_one_format(save):
    """Move the two parts of a save that format 3 keeps elsewhere, so that they can be compared."""
    if "lesson_work" in save.get("window", {}):
        save["lesson_work"] = save["window"].pop("lesson_work")
    past = save["past"]
    past["totals"] = {name: total for name, (total, _) in past.get("totals", {}).items()}
    for name, sums in past.get("sums", {}).items():
        if len(sums) > len(past["history"]["step"]):
            past["totals"][name] = sums.pop()

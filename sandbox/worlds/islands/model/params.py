"""The parameters of Islands. Each gene's row in `genes.py` adds its own weight and upkeep."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, defstruct

from sandbox.kit.params import Params, param

from .genes import GENES, BodyGene

LEAST_SIDE, MAX_SIDE = 320, 40_000
MAX_CREATURES = 2_000_000
_IN_PER_CENT = "For size, speed and sight it is in per cent of the value."

Genetics = Literal["haploid", "diploid", "two sexes"]
MapName = Literal["island chain", "continents", "archipelago", "two islands", "ring", "plain"]


def _start(title: str, help: str, low: int | None = None, high: int | None = None) -> Meta:
    return param(title, help, low, high, group="New world", restart=True)


def _land(title: str, help: str, low: float, high: float) -> Meta:
    return param(title, help, low, high, group="Land and forage")


def _body(title: str, help: str, low: float, high: float) -> Meta:
    return param(title, help, low, high, group="Bodies")


def _meat(title: str, help: str, low: float, high: float) -> Meta:
    return param(title, help, low, high, group="Meat")


def _birth(title: str, help: str, low: float, high: float) -> Meta:
    return param(title, help, low, high, group="Breeding and mutation")


def _species(title: str, help: str, low: float, high: float) -> Meta:
    return param(title, help, low, high, group="Species")


def _diploid(title: str, help: str, high: float, *, restart: bool = False) -> Meta:
    return param(title, help, 0, high, group="Chromosomes", needs="genetics", restart=restart)


def _innovation(title: str, help: str, high: float, low: float = 0) -> Meta:
    return param(title, help, low, high, group="Sea, trees and air", needs="innovations")


def _herd(title: str, help: str, low: float | None = None, high: float | None = None) -> Meta:
    return param(title, help, low, high, group="Herds", needs="deep_pasture")


class _Rules(Params, frozen=True):
    sea_level: Annotated[
        int, param("Sea level", "In metres. Creatures drown where it rises.", -2000, 4000)
    ] = 0
    warmth: Annotated[float, param("Warmth", "Added everywhere, in °C.", -40, 40)] = 0.0
    rain: Annotated[
        float, param("Rain", "Multiplies moisture. Dry forage is scarce and tough.", 0, 3)
    ] = 1.0
    seasons: Annotated[bool, param("Seasons", "Warmth rises and falls through the year.")] = True
    rafting: Annotated[
        float,
        param(
            "Rafting", "The chance, each turn, that a creature facing the sea drifts over.", 0, 1
        ),
    ] = 0.0002
    mutation: Annotated[bool, param("Mutation", "Young may differ from their parents.")] = True
    mutation_rate: Annotated[
        float, param("Mutation rate", "Multiplies the chance of every mutation.", 0, 20)
    ] = 1.0

    map: Annotated[
        MapName,
        param(
            "Map",
            "The shape of the land.",
            group="New world",
            restart=True,
            changed=("0.3", "archipelago"),
        ),
    ] = "island chain"
    genetics: Annotated[
        Genetics,
        param(
            "Genetics",
            "A haploid has one copy of each gene. A diploid has pairs of chromosomes, and is a "
            "hermaphrodite. With two sexes, only females bear young, and none can breed alone.",
            group="New world",
            restart=True,
            added=("0.3", "haploid"),
        ),
    ] = "diploid"
    innovations: Annotated[
        bool,
        param(
            "Fins, necks and wings",
            "They can arise by rare mutation. The sea grows seaweed, and wet land grows trees.",
            group="New world",
            restart=True,
            added=("0.3", False),
        ),
    ] = True
    deep_pasture: Annotated[
        bool,
        param(
            "Deep pasture",
            "Forage and seaweed grow in scattered patches, which hold enough for a herd to share. "
            "A gene for herding can evolve.",
            group="New world",
            restart=True,
            added=("0.3", False),
        ),
    ] = False
    width: Annotated[int, _start("Width", "Of the map, in px.", LEAST_SIDE, MAX_SIDE)] = 3200
    height: Annotated[int, _start("Height", "Of the map, in px.", LEAST_SIDE, MAX_SIDE)] = 2400
    founders: Annotated[
        int, _start("Founders", "How many of the ancestor land on the largest island.", 0, 10**6)
    ] = 60
    year_start: Annotated[
        int,
        param(
            "Start in the year",
            "How many turns after mid-spring the run starts.",
            0,
            10**6,
            group="New world",
            restart=True,
            added=("0.3", 0),
        ),
    ] = 0
    founder_variation: Annotated[
        float,
        param(
            "Founder variation",
            f"The standard deviation of each gene among the founders. {_IN_PER_CENT}",
            0,
            50,
            group="New world",
            restart=True,
        ),
    ] = 2.0
    all_ages: Annotated[
        bool,
        param(
            "Newcomers of all ages",
            "Creatures that are landed, released or put in get ages from all through their lives, "
            "so that they do not die of old age together. Diploid founders always do.",
            group="New world",
            restart=True,
            added=("0.3", False),
        ),
    ] = False

    year_length: Annotated[int, _land("Year", "In turns.", 4, 10**6)] = 1000
    season_swing: Annotated[
        float, _land("Seasonal swing", "How much warmer midsummer is than the mean, in °C.", 0, 40)
    ] = 5.0
    lapse_rate: Annotated[float, _land("Cooling with height", "In °C for each 1,000 m.", 0, 30)] = (
        6.0
    )
    cliff_height: Annotated[
        int,
        _land(
            "Cliff height",
            "Ground above this many metres, counted from sea level 0, cannot be crossed.",
            1,
            10_000,
        ),
    ] = 1600
    raft_range: Annotated[int, _land("Raft range", "How far a raft drifts, in px.", 0, 10_000)] = (
        800
    )
    growth: Annotated[
        float, _land("Growth", "Forage that a bare, warm, wet cell gains in a turn.", 0, 1000)
    ] = 7.5
    most_forage: Annotated[int, _land("Most forage", "What a cell can hold.", 1, 100_000)] = 600
    least_forage: Annotated[
        int, _land("Least forage", "With less than this, a cell has no plants to eat.", 1, 100_000)
    ] = 120
    coldest_growth: Annotated[
        float, _land("Coldest growth", "Nothing grows below this, in °C.", -100, 0)
    ] = -15.0
    best_growth: Annotated[
        float, _land("Best growth", "Growth is fastest above this, in °C.", 1, 100)
    ] = 15.0
    dry_growth: Annotated[
        float, _land("Dry growth", "Growth with no moisture, as a share of the wettest.", 0, 1)
    ] = 0.5
    grazing: Annotated[
        float, _land("Grazing", "The share of a cell's forage in a mouthful, at size 100.", 0, 1)
    ] = 0.25

    base_upkeep: Annotated[
        float,
        _body(
            "Base upkeep", "The energy that staying alive costs each turn, at any size.", 0, 1000
        ),
    ] = 2.4
    size_upkeep: Annotated[
        float, _body("Size upkeep", "Energy a turn at size 100, in proportion to size.", 0, 1000)
    ] = 0.0
    bulk_upkeep: Annotated[
        float,
        _body("Bulk upkeep", "Energy a turn at size 100, in proportion to size squared.", 0, 1000),
    ] = 1.0
    rule_upkeep: Annotated[
        float, _body("Rule upkeep", "The share that each rule of behaviour adds to upkeep.", 0, 1)
    ] = 0.006
    fur_upkeep: Annotated[
        float,
        _body(
            "Wrong fur",
            "The energy that it costs to have fur too thick or too thin for the climate. "
            "At 10, fur that is 10 from the best adds 10% to upkeep, and 20 from it "
            "adds 40%. At 0, fur makes no difference.",
            0,
            100,
        ),
    ] = 10.0
    bare_warmth: Annotated[
        float, _body("Warmth for no fur", "Where fur 0 is best, in °C.", 10, 100)
    ] = 36.0
    furry_warmth: Annotated[
        float, _body("Warmth for full fur", "Where fur 100 is best, in °C.", -100, 9)
    ] = -12.0
    jaw_loss: Annotated[
        float,
        _body(
            "Wrong jaw",
            "How much food is lost with a jaw that does not suit the plants. At 0, none is. "
            "Forage is divided by 1 + this × (the jaw's misfit ÷ 100)².",
            0,
            100,
        ),
    ] = 12.0
    stride: Annotated[
        float, _body("Stride", "In px at speed 100. It rises as the root of speed.", 0, 100)
    ] = 4.5
    stride_cost: Annotated[
        float,
        _body(
            "Stride cost",
            "Energy for a walking stride at size 100. A run costs four times this.",
            0,
            1000,
        ),
    ] = 0.7
    frailty: Annotated[
        float, _body("Frailty", "The share of a stride lost by the end of life.", 0, 1)
    ] = 0.7
    armour_drag: Annotated[
        float, _body("Armour drag", "The share of a stride lost to armour 100.", 0, 1)
    ] = 0.4
    sight_range: Annotated[float, _body("Range of sight", "At sight 100, in px.", 1, 300)] = 64.0
    camouflage: Annotated[
        float,
        _body("Camouflage", "The share of others' sight lost on a coat that matches.", 0, 1),
    ] = 0.4
    reach: Annotated[float, _body("Reach", "For biting and for eating meat, in px.", 1, 100)] = 18.0
    size_margin: Annotated[
        float,
        _body(
            "Size margin",
            "Another creature counts as bigger if it is this many times the size.",
            1,
            10,
        ),
    ] = 1.25
    lifespan: Annotated[
        int, _body("Lifespan", "In turns at size 100. It rises as the root of size.", 1, 10**6)
    ] = 550

    meat_threshold: Annotated[
        int,
        _meat(
            "Carnivory for meat",
            "A creature with at least this carnivory counts meat as food, and has rivals.",
            0,
            101,
        ),
    ] = 35
    mixed_diet_loss: Annotated[
        float,
        _meat(
            "Mixed diet loss",
            "How much less a creature gets from plants if it also eats meat. They yield "
            "(1 − c)(1 − this × c), where c is its carnivory ÷ 100.",
            0,
            1,
        ),
    ] = 0.2
    meat_yield: Annotated[
        float, _meat("Meat yield", "The share of meat's energy gained at carnivory 100.", 0, 1)
    ] = 0.9
    body_energy: Annotated[
        float, _meat("Body", "What a body of size 100 costs to bear, and holds as meat.", 1, 10**5)
    ] = 1000.0
    carcass_life: Annotated[int, _meat("Carcass life", "Turns until it has rotted.", 0, 10_000)] = (
        300
    )
    smell: Annotated[
        float, _meat("Smell", "A carcass is noticed from this many times the range of sight.", 0, 5)
    ] = 2.0
    mouthful: Annotated[
        float,
        _meat(
            "Mouthful",
            "The energy that a creature of size 100 takes from a carcass at once.",
            1,
            10**5,
        ),
    ] = 600.0
    bite: Annotated[
        float,
        _meat("Bite", "Energy taken, at size and carnivory 100. Less from bigger prey.", 0, 10**5),
    ] = 2000.0
    bite_cost: Annotated[
        float, _meat("Bite cost", "The energy that a bite costs the biter, at size 100.", 0, 10**4)
    ] = 15.0
    # With much better dodging, prey escape, and hunters go back to carrion or die out.
    dodging: Annotated[
        float, _meat("Dodging", "The odds that fleeing prey dodges a biter of equal speed.", 0, 100)
    ] = 0.3
    armour_strength: Annotated[
        float, _meat("Armour strength", "The share of a bite that armour 100 stops.", 0, 1)
    ] = 0.9
    territory: Annotated[
        float,
        _meat(
            "Territory", "Those with the carnivory for meat are rivals within this many px.", 0, 500
        ),
    ] = 200.0
    rival_upkeep: Annotated[
        float,
        _meat(
            "Cost of a rival",
            "The share that each rival nearby, after the first, adds to a meat eater's upkeep.",
            0,
            100,
        ),
    ] = 1.0
    digestion: Annotated[
        float,
        _meat(
            "Digestion", "Turns of rest for each 100 energy gained by a bite, at size 100.", 0, 100
        ),
    ] = 2.2

    birth_energy: Annotated[
        float, _birth("Energy at birth", "At size 100. Parents pay for it.", 1, 10**5)
    ] = 300.0
    mate_energy: Annotated[
        float,
        _birth(
            "Energy to mate",
            "What it must have in store to mate, as a multiple of a young's cost.",
            1,
            10,
        ),
    ] = 1.2
    split_energy: Annotated[
        float,
        _birth(
            "Energy to split",
            "What it must have in store to split, as a multiple of a young's cost.",
            1,
            100,
        ),
    ] = 2.4
    split_cost: Annotated[
        float, _birth("Cost of splitting", "As a multiple of a young's cost.", 1, 10)
    ] = 1.5
    most_energy: Annotated[
        float,
        _birth(
            "Most energy", "The most that it can store, as a multiple of a young's cost.", 1, 100
        ),
    ] = 4.0
    mate_share: Annotated[
        float, _birth("Mate's share", "The share of a young's cost that the mate pays.", 0, 0.5)
    ] = 0.5
    mate_range: Annotated[
        float,
        _birth("Mating range", "In px. A diploid looks farther, to have a choice.", 1, 300),
    ] = 56.0
    gene_mutation: Annotated[
        float, _birth("Gene mutation", "The chance that each gene changes at a birth.", 0, 1)
    ] = 0.1
    gene_step: Annotated[
        float, _birth("Gene step", f"The standard deviation of a change. {_IN_PER_CENT}", 0, 100)
    ] = 5.0
    long_steps: Annotated[
        float, _birth("Long steps", "The share of changes that are long.", 0, 1)
    ] = 0.15
    long_step: Annotated[
        float, _birth("Long step", "How many times the gene step a long change is.", 1, 100)
    ] = 6.0
    marker_mutation: Annotated[
        float,
        _birth("Marker mutation", "The chance that a birth flips one bit of the marker.", 0, 1),
    ] = 0.12
    rule_mutation: Annotated[
        float, _birth("Rule mutation", "The chance that the rules change at a birth.", 0, 1)
    ] = 0.15
    population_limit: Annotated[
        int, _birth("Population limit", "The run pauses when it is reached.", 1, MAX_CREATURES)
    ] = 200_000

    choice_range: Annotated[
        float,
        _diploid(
            "Range of mate choice", "A diploid picks its mate within this × the mating range.", 5
        ),
    ] = 2.25
    choosiness: Annotated[
        float,
        _diploid(
            "Choosiness",
            "A mate scores this × preference × ornament, each as a share of 100, "
            "plus a random number up to 1. At 0, mating is random.",
            100,
        ),
    ] = 10.0
    ornament_lure: Annotated[
        float,
        _diploid(
            "Lure of an ornament",
            "How much farther a meat eater sees ornament 100, as a share of its sight.",
            3,
        ),
    ] = 1.0
    founder_alleles: Annotated[
        float,
        _diploid(
            "Unusual alleles",
            "The frequency of the unusual allele of each named locus, where the ancestor lands.",
            1,
            restart=True,
        ),
    ] = 0.2
    allele_mutation: Annotated[
        float,
        _diploid("Allele mutation", "The chance that each named locus changes in a gamete.", 1),
    ] = 0.005
    dna_mutation: Annotated[
        float,
        _diploid("DNA mutation", "The chance that a site of neutral DNA flips in a gamete.", 1),
    ] = 0.25
    defect_mutation: Annotated[
        float,
        _diploid(
            "Defect mutation", "The chance that a gamete gains a recessive defect, or loses one.", 1
        ),
    ] = 0.05
    defect_harm: Annotated[
        float,
        _diploid(
            "Harm of a defect",
            "The chance of a stillbirth for each defect that is on both copies.",
            1,
        ),
    ] = 0.5
    malaria: Annotated[
        float, _diploid("Malaria", "The share of young with blood AA that are lost at birth.", 1)
    ] = 0.0
    anaemia: Annotated[
        float, _diploid("Anaemia", "The share of young with blood SS that are lost at birth.", 1)
    ] = 0.0
    resistance_locus: Annotated[
        bool,
        param(
            "Locus for resistance",
            "Diploids have one more named locus, whose allele R makes them immune to the poison.",
            group="Chromosomes",
            restart=True,
            added=("0.3", False),
        ),
    ] = False
    poison: Annotated[
        float,
        param(
            "Poison",
            "The chance, each turn, that a creature without the allele R for resistance dies. "
            "It causes no mutations.",
            0,
            1,
            group="Chromosomes",
            added=("0.3", 0.0),
        ),
    ] = 0.0

    last_resort: Annotated[
        bool,
        param(
            "Splitting as a last resort",
            "A rule to mate makes it split if it finds no mate and has the energy. Otherwise the "
            "rule to split is lost while mates are plentiful, and pioneers cannot breed.",
            group="Breeding and mutation",
            needs="innovations",
        ),
    ] = True
    sea_growth: Annotated[
        float,
        _innovation("Growth in the shallows", "Of seaweed, as a share of the best land's.", 2),
    ] = 0.7
    deep_sea_growth: Annotated[
        float,
        _innovation(
            "Growth in deep water", "Of seaweed below 500 m, as a share of the best land's.", 2
        ),
    ] = 0.3
    tidal_depth: Annotated[
        int,
        _innovation(
            "Depth of tidal flats", "In water up to this many metres, fins of 50 feed best.", 500
        ),
    ] = 50
    wading_depth: Annotated[
        float,
        _innovation("Wading depth", "Metres of water that it can enter for each 1 of fins.", 100),
    ] = 10.0
    canopy_growth: Annotated[
        float, _innovation("Growth of leaves", "In a forest, as a share of the best land's.", 2)
    ] = 0.9
    neck_reach: Annotated[
        float, _innovation("Reach of a neck", "Neck 100 adds this many times its height.", 20)
    ] = 4.0
    neck_loss: Annotated[
        float, _innovation("Stooping", "The share of low forage that neck 100 cannot get.", 1)
    ] = 0.8
    wing_upkeep: Annotated[
        float,
        _innovation(
            "Wing upkeep", "The share that wings 100 add to upkeep. Wings 50 add half as much.", 10
        ),
    ] = 0.6
    wing_loss: Annotated[
        float, _innovation("Wings in the way", "The share of forage that wings 100 lose.", 1)
    ] = 0.1
    perching: Annotated[
        float, _innovation("Perching", "The share of any tree's leaves that full lift reaches.", 1)
    ] = 0.25
    wing_escape: Annotated[
        float,
        _innovation(
            "Escape by air", "The chance to escape a bite is this × (its lift − the biter's).", 1
        ),
    ] = 0.9
    flight_range: Annotated[
        float,
        _innovation("Range of flight", "In px at full lift. It falls as the square of lift.", 2000),
    ] = 400.0
    flight_speed: Annotated[float, _innovation("Speed of flight", "In px a turn.", 30, 4)] = 14.0
    flight_cost: Annotated[
        float, _innovation("Cost of flight", "Energy for a turn in the air, at size 100.", 1000)
    ] = 1.0

    pasture_depth: Annotated[
        int, _herd("Depth of pasture", "It holds this many times the most forage.", 1, 100)
    ] = 20
    deepening: Annotated[
        int,
        _herd(
            "Time to deepen",
            "Turns until pasture has its full depth, and grows only under showers. With much "
            "less, the founders may starve.",
            1,
            10**6,
        ),
    ] = 10_000
    shower_spacing: Annotated[
        int,
        _herd(
            "Spacing of showers",
            "All the growth of a square this many px wide falls in one shower, on land or at sea.",
            256,
            10_000,
        ),
    ] = 640
    shower_radius: Annotated[
        int, _herd("Radius of a shower", "In px. Growth is fastest in its middle.", 64, 1000)
    ] = 112
    shower_length: Annotated[
        int, _herd("Length of a shower", "Turns until the next falls somewhere else.", 16, 10**6)
    ] = 128
    deep_grazing: Annotated[
        float,
        _herd(
            "Grazing a pasture",
            "The share of its top layer in a mouthful, at size 100. It rises as the root of size.",
            0,
            1,
        ),
    ] = 0.13
    least_pasture: Annotated[
        int,
        _herd(
            "Least pasture",
            "A pasture with less forage than this in its top layer is bare.",
            1,
            100_000,
        ),
    ] = 15
    herd_range: Annotated[
        float, _herd("Range of herding", "It follows those within this many px.", 1, 300)
    ] = 72.0
    herd_cues: Annotated[
        bool,
        _herd(
            "Seeing who eats well",
            "If this is off, each seems to eat as well as it would at a random place nearby.",
        ),
    ] = True

    breeding_distance: Annotated[
        float, _species("Breeding distance", "Two can breed under this genetic distance.", 0, 10**4)
    ] = 8.0
    survey_every: Annotated[
        int, _species("Survey every", "Turns between searches for new species.", 10, 10**6)
    ] = 500
    species_members: Annotated[
        int, _species("Members to be named", "The least size of a new species.", 1, 10**6)
    ] = 12
    species_surveys: Annotated[
        int, _species("Surveys to be named", "How many in a row must find it apart.", 1, 100)
    ] = 4
    true_genera: Annotated[
        bool,
        param(
            "A genus is a branch",
            "Species that share a first name are one whole branch of the tree of life. Otherwise "
            "at most three relatives share one, and another species may happen to have it too.",
            group="Species",
            restart=True,
            added=("0.3", False),
        ),
    ] = False

    @property
    def is_diploid(self) -> bool:
        """Whether creatures have pairs of chromosomes, as they do with two sexes too."""
        return self.genetics != "haploid"

    @property
    def has_sexes(self) -> bool:
        return self.genetics == "two sexes"


def _fields_of(gene: BodyGene) -> Iterator[tuple[str, Any, float]]:
    """Declare the parameters that follow from a gene's row."""
    name, unit = gene.name, "%" if gene.low else ""
    help = (
        f"The genetic distance that a difference of 100{unit} in {name} adds. A marker bit adds 1."
    )
    weight = param(f"Weight of {name}", help, 0, 1000, group="Species", needs=gene.switch)
    yield f"{name}_weight", Annotated[float, weight], gene.weight
    if gene.upkeep is not None:
        help = f"The share that {name} 100 adds to upkeep. Half as much adds a quarter."
        upkeep = param(
            f"{name.capitalize()} upkeep", help, 0, 10, group="Bodies", needs=gene.switch
        )
        yield f"{name}_upkeep", Annotated[float, upkeep], gene.upkeep
    if gene.origin is not None:
        help = (
            f"The chance, at a diploid's birth, that an allele for no {name} jumps to between 40 "
            "and 100. For a haploid, the chance and the jump are halved."
        )
        origin = _innovation(f"Origin of {name}", help, 1)
        yield f"{name}_origin", Annotated[float, origin], gene.origin


if TYPE_CHECKING:
    IslandsParams = _Rules
else:
    _FIELDS = [field for gene in GENES for field in _fields_of(gene)]
    IslandsParams = defstruct("IslandsParams", _FIELDS, bases=(_Rules,), module=__name__)

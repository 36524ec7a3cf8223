"""The data that the Inspector shows about one thing."""

from dataclasses import dataclass

from sandbox.kit.ecosystem.activity import Phrasebook
from sandbox.kit.ecosystem.rules import RuleDetail

from ..model.words import TARGET_NAMES

_UNCOUNTED = ("food", "fruit", "meat", "dead wood", "kin")
PHRASES = Phrasebook(
    verbs={
        "relax": "Sleeping",
        "turn": "Turning {}",
        "crawl": "Crawling",
        "move": "Walking",
        "run": "Running",
        "jump": "Jumping",
        "retreat": "Backing away",
        "strafe": "Stepping {}",
        "curve": "Curving {}",
        "eat": "Eating {}",
        "attack": "Attacking {}",
        "grab": "Grabbing {}",
        "push": "Pushing {}",
        "split": "Dividing in two",
        "mate": "Mating",
        "lay": "Laying eggs",
        "flip": "Turning round",
        "climb": "Climbing a tree",
        "carry": "Picking up {}",
        "drop": "Putting down its load",
    },
    things={
        name: f"{'an' if name[0] in 'aeiou' else 'a'} {name}"
        for name in TARGET_NAMES
        if name not in _UNCOUNTED
    },
    states={"pain": "in pain", "full": "well fed", "juvenile": "young", "ancient": "old"},
)


@dataclass(frozen=True)
class Detail:
    """The `detail` of every Inspection. Only biots and eggs have rules."""

    kind: int  # into KINDS
    look: int  # into LOOKS
    heading: int
    hue: int
    season: int
    rules: tuple[RuleDetail, ...] = ()
    firing: int | None = None  # the rule that acted on its last turn; None if none did
    idle_share: float = 0  # of its turns, those on which no rule acted
    slow_meals: bool = False  # whether those include turns spent on a meal
    body: tuple[int, ...] = ()  # a value for each of TRAITS, if any is unusual or they evolve
    species_body: tuple[float, ...] = ()  # the means of its living species, while it lives
    immune: bool = False  # whether its immune genes matter

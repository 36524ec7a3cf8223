"""What the New World dialog offers: the worlds, the saved examples and the scenarios."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from sandbox.catalog import LISTINGS
from sandbox.storage.scenario import Purpose, Scenario, scenario_path, scenarios
from sandbox.util.files import examples, resource

PICTURE_SUFFIX = ".jpg"  # of a scenario's picture, beside its file, and of an example's
TEACHING_ORDER = [
    f"islands/{name}"
    for name in (
        *("selection", "camouflage", "drift", "bottleneck", "barrier", "predator-prey"),
        *("mendel", "hardy-weinberg", "sickle-cell"),
    )
]


@dataclass(frozen=True)
class Entry:
    source: str
    world: str
    title: str
    subtitle: str
    text: str
    picture: Path  # if it does not exist, the world's stands in
    purpose: Purpose = "watch"
    is_saved: bool = False


def entries() -> list[Entry]:
    """List the worlds, then the course and other lessons, and then the rest world by world."""
    words = tomllib.loads(resource("gallery.toml").read_text("utf-8"))
    worlds = [
        Entry(name, name, it.title, words["worlds"].get(name, "A plug-in"), it.blurb, it.picture)
        for name, it in LISTINGS.items()
    ]
    built_in = sorted(scenarios(), key=_place_in_course)
    rest = [_example(path, words["examples"].get(path.stem, {})) for path in examples()]
    rest += [_scenario(each) for each in built_in if not each.steps]
    rest.sort(key=lambda each: list(LISTINGS).index(each.world))
    return [*worlds, *(_scenario(each) for each in built_in if each.steps), *rest]


def _place_in_course(scenario: Scenario) -> int:
    return [*TEACHING_ORDER, scenario.name].index(scenario.name)


def _scenario(scenario: Scenario) -> Entry:
    name, world = scenario.name, scenario.name.partition("/")[0]
    kind = f"lesson in {scenario.steps} steps" if scenario.steps else ""
    kind = "challenge" if scenario.is_challenge else kind
    subtitle = " · ".join(filter(None, [LISTINGS[world].title, kind]))
    picture = (scenario_path(name) or Path(name)).with_suffix(PICTURE_SUFFIX)
    return Entry(
        name, world, scenario.title or name, subtitle, scenario.text, picture, scenario.purpose
    )


def _example(path: Path, words: dict[str, str]) -> Entry:
    """Describe a save that comes with the app. Its file's name begins with its world's."""
    world = path.stem.partition("-")[0]
    title, subtitle = words.get("title", path.stem), f"{LISTINGS[world].title} · saved run"
    picture = resource("pictures", path.stem + PICTURE_SUFFIX)
    return Entry(str(path), world, title, subtitle, words.get("text", ""), picture, is_saved=True)

"""Run the studies of the lessons that are named on the command line."""

import argparse
from importlib import import_module
from pkgutil import iter_modules

from tests.studies import lessons

from .support import FIRST_SEED


def studies():
    """Each lesson's study, by the lesson's name."""
    names = (each.name for each in iter_modules(lessons.__path__) if each.name != "__main__")
    modules = (import_module(f"{lessons.__name__}.{name}") for name in names)
    return {name: study for each in modules for name, study in getattr(each, "STUDIES", {}).items()}


if __name__ == "__main__":
    known = studies()
    parser = argparse.ArgumentParser(description=lessons.__doc__)
    parser.add_argument("lessons", nargs="+", choices=known)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--seeds", type=int)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    for lesson in arguments.lessons:
        known[lesson](arguments)

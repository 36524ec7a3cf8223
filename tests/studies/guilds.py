"""A guild is a habitat with a main food. These find the guilds of a run, survey by survey."""

from itertools import combinations
from statistics import mean

import numpy as np

from sandbox.worlds.islands.model.diets import main_food
from sandbox.worlds.islands.model.genes import NECK
from sandbox.worlds.islands.model.habitats import HABITATS
from sandbox.worlds.islands.species.sketch import habitat_of
from sandbox.worlds.islands.species.survey import members_of

SURVEY_EVERY, MEMBERS, IN_A_ROW = 2_000, 12, 5
LONG_NECK = 30  # the mean from which a species' card calls it long-necked


def survey(state):
    """List each species of 12 or more as its guild, its number and its mean neck."""
    living, found = state.creatures, []
    for rows in members_of(living).values():
        food = main_food(living["ate"][rows].astype(np.int64).sum(axis=0))
        if len(rows) >= MEMBERS and food:
            guild = f"{HABITATS[habitat_of(living, rows)]} {food}"
            found.append([guild, len(rows), round(float(living["genes"][rows, NECK].mean()))])
    return found


def first_counted(surveys):
    """Give the turn on which each guild had been held for five surveys in a row."""
    held, counted = [{guild for guild, *_ in each} for each in surveys], {}
    for last in range(IN_A_ROW, len(held) + 1):
        for guild in sorted(set.intersection(*held[last - IN_A_ROW : last])):
            counted.setdefault(guild, last * SURVEY_EVERY)
    return counted


def first_appeared(surveys):
    """Give the turn of the first of the five surveys that made each guild count."""
    counted = first_counted(surveys)
    return {guild: turn - (IN_A_ROW - 1) * SURVEY_EVERY for guild, turn in counted.items()}


def living_guilds(surveys):
    """For each survey, give the guilds that count by then and that a species holds."""
    counted = first_counted(surveys)
    return [
        {guild for guild, *_ in each if counted.get(guild, np.inf) <= number * SURVEY_EVERY}
        for number, each in enumerate(surveys, start=1)
    ]


def has_long_necks(species):
    return any(neck >= LONG_NECK for _, _, neck in species)


def mean_jaccard_distance(runs, after):
    """Compare the living guilds of every two runs, at each survey after that turn."""
    late = [living_guilds(surveys)[after // SURVEY_EVERY :] for surveys in runs]
    return mean(
        1 - len(one & other) / len(one | other) if one | other else 0
        for pair in combinations(late, 2)
        for one, other in zip(*pair, strict=True)
    )

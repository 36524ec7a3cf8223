"""The worked studies of docs/research/examples at a larger size, with the code of their pages.

python -m tests.studies.examples breeder area progress
"""

import sys

from tests.support.examples import definitions

FIRST_SEED = 1001  # the studies were designed on seeds under 100


def seeds(count):
    return range(FIRST_SEED, FIRST_SEED + count)


def breeder():
    runs = definitions("breeders-equation")["study"](seeds(50))
    runs["R - predicted"] = runs.R - runs.predicted
    print(runs.groupby("noise").agg(["mean", "sem"]).round(3).to_string())


def area():
    page = definitions("species-area")
    islands = page["study"](seeds(4), sides=[640, 960, 1280, 1920], turns=30_000)
    print(islands.groupby("area").agg(["mean", "sem"]).round(2).to_string())
    for count in ("creatures", "species"):
        print(f"z of {count}: {page['exponent'](islands, count):.2f}")


def progress():
    epochs = [10_000, 25_000, 50_000, 100_000, 150_000, 200_000]
    contests = definitions("progress")["study"](seeds(1), epochs, turns=2_000)
    print(contests.pivot_table("share", "later", "earlier").round(2))


QUESTIONS = {each.__name__: each for each in (breeder, area, progress)}

if __name__ == "__main__":
    for name in sys.argv[1:] or QUESTIONS:
        QUESTIONS[name]()

"""The worked studies of docs/research/examples at a larger size, with the code of their pages.

python -m tests.studies.examples breeder area progress rescue cline

The last two leave their sweeps and figures in the present folder.
"""

import sys

import numpy as np
import pandas as pd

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


def rescue():
    results = definitions("rescue")["study"](seeds(30), over=[1, 500, 1000, 2000, 4000])
    summary = pd.DataFrame(results.summary("reached"))
    print(summary.drop(columns=summary.filter(like="value_")).round(2).to_string())
    print(pd.DataFrame(results.runs()).query("not reached").groupby("setting").mean_fur.mean())
    results.plot("reached").save("rescue.png")


def cline():
    results = definitions("cline")["study"](seeds(20), strides=[2, 3, 4.5, 6, 8])
    runs = pd.DataFrame(results.runs())
    table = runs.groupby("stride")[["creatures", "sigma", "cline"]].agg(["mean", "sem"])
    print(table.round(1).to_string())
    (slope, _), errors = np.polyfit(np.log(runs.sigma), np.log(runs.cline), 1, cov=True)
    print(f"The width rises as sigma to the power {slope:.2f} ± {errors[0, 0] ** 0.5:.2f}")
    results.plot("cline", against="sigma").save("cline.png")


QUESTIONS = {each.__name__: each for each in (breeder, area, progress, rescue, cline)}

if __name__ == "__main__":
    for name in sys.argv[1:] or QUESTIONS:
        QUESTIONS[name]()

"""`read_files.py OUT STEPS` pickles all that this version reads in the present folder's files.

Every version runs it, so it uses only the documented API. STEPS is JSON: for each world, the
parameters with which to run its scenarios a second time.
"""

import json
import pickle
import sys
import tomllib
import traceback
import warnings
from pathlib import Path

import sandbox

SEED = 1001
LONGEST = 4_500  # steps of a scenario
VARIED = {
    "biots": ("mutation_rate", [1.0, 4.0]),
    "islands": ("seasons", [True, False]),
    "maze": ("population", [50, 60]),
    "houses": ("selection", [True, False]),
    "ice": ("ball", [3, 9]),
    "orbiters": ("selection", [True, False]),
}
UPGRADE_STEPS = {}
KEPT_AS_WRITTEN = (
    *("seed", "step", "params", "state", "tracks"),
    *("origin", "past", "window", "lesson_work"),
)


def stride(run):
    """A number of steps in which something happens, and which does not take long."""
    if run.world not in ("biots", "islands"):
        return 3
    return 200 if len(run.population["id"]) < 2_000 else 20


def sweep(source, out, seeds):
    run = sandbox.start(source, SEED) if "." not in source else sandbox.start(source)
    name, values = VARIED[run.world]
    steps = 150 if run.world in ("biots", "islands") else 4
    options = {"first_seed": 11, "steps": steps, "out": out}
    return sandbox.sweep(source, vary={name: values}, seeds=seeds, **options)


def present(run):
    names = ("world", "step", "digest", "params", "metrics", "history", "population", "finished")
    return {name: getattr(run, name) for name in names}


def save(path):
    run = sandbox.start(path)
    found, end = {"opened": present(run)}, run.step
    run.save("again.json")
    written = json.loads(Path("again.json").read_bytes())
    found["written again"] = {part: written[part] for part in KEPT_AS_WRITTEN if part in written}
    for name, step in (("halfway", end // 2), ("start", 0), ("end", end)):
        run.seek(step)
        found[name] = {"step": run.step, "digest": run.digest, "metrics": run.metrics}
    run.advance(stride(run))
    found["gone on"] = present(run)
    again = sandbox.start("again.json")
    Path("again.json").unlink()
    if json.loads(path.read_bytes()).get("undone"):
        again.redo()
    again.advance(stride(again))
    return found | {"reopened, redone and gone on": again.digest}


def scenario(path):
    found = played(path)
    params = UPGRADE_STEPS.get(found["world"])
    return found | ({"upgraded": played(path, **params)} if params else {})


def played(path, **params):
    run = sandbox.start(path, SEED, **params)
    edits = tomllib.loads(path.read_text(encoding="utf-8")).get("edits", [])
    last = max((edit.get("step", 0) for edit in edits), default=0)
    run.advance(min(last, LONGEST) + stride(run))
    return present(run)


def tables(results):
    runs = results.runs()
    metric = next(name for name in ("creatures", "biots", "best") if name in runs)
    return {"runs": runs, "series": results.series(metric), "summary": results.summary(metric)}


def sweep_folder(path):
    results = sandbox.read_results(path)
    found = tables(results)
    if (path / "populations").exists():
        found["population"] = results.population()
    source = path.name if path.parent.name == "worlds" else f"{path.parent.name}/{path.name}"
    longer = sweep(source, path, seeds=4).runs()
    for name, rows in (("kept", longer["seed"] < 14), ("added", longer["seed"] == 14)):
        found[name] = {column: values[rows] for column, values in longer.items()}
    return found


def class_folder(path):
    results = sandbox.read_results(path)
    return tables(results) | ({} if path.name == "homework" else {"pupils": results.pupils()})


def main(out, steps):
    UPGRADE_STEPS.update(json.loads(steps))
    readers = {
        "saves/*": save,
        "scenarios/*": scenario,
        "sweeps/*/*": sweep_folder,
        "classes/*": class_folder,
        "classes/*/*.json": save,
    }
    found = {}
    for pattern, read in readers.items():
        for path in sorted(Path().glob(pattern)):
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                try:
                    facts = read(path) | {"error": ""}
                except Exception:
                    facts = {"error": traceback.format_exc()}
            found[str(path)] = facts | {"warnings": sorted({str(it.message) for it in warned})}
    Path(out).write_bytes(pickle.dumps(found))


if __name__ == "__main__":
    main(*sys.argv[1:])

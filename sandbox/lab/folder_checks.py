"""Check that a folder is free for a sweep, or holds the same one."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec.structs import replace

from ..catalog import LISTINGS, app_version, load_world
from ..engine.baseline import added
from ..engine.schedule import overridden
from ..errors import SandboxError, quoted
from ..kit.params import Value
from ..storage import savefile
from ..storage.sources import SAVE_SUFFIX, origin_here
from ..util.files import StrPath, attempting, path_of
from .design import Design, Treatment
from .folder import (
    DESCRIPTION,
    POPULATIONS,
    RUNS,
    SAVES,
    SERIES,
    SOURCES,
    SPARE_RUNS,
    TOTALS,
    Folder,
)
from .plan import Plan, source_digest


def check_folder(out: StrPath, plan: Plan) -> None:
    """Refuse a folder that holds another sweep, or files that this one would be mixed up with."""
    path = path_of(out)
    with attempting("write", path):
        if (path / DESCRIPTION).exists():
            folder = Folder(path)
            _check_same(folder, _as_planned_then(folder, plan))
            _check_labels(folder, plan)
        elif path.exists() and not path.is_dir():
            raise SandboxError(f"{path} is a file, and a sweep needs a folder")
        elif path.exists():
            for each in sorted(path.iterdir()):
                hidden = each.name.startswith(".")
                ours = each.name in (RUNS, TOTALS, *subfolders(plan)) or each.match(SPARE_RUNS)
                if ours or (each.suffix == ".json" and not hidden):
                    raise SandboxError(
                        f"{path} holds {each.name}, and no sweep; choose another folder"
                    )


def subfolders(plan: Plan) -> list[str]:
    """The folders that a plan writes into."""
    wanted = {TOTALS: plan.design.every > 1, POPULATIONS: plan.populations, SAVES: plan.saves}
    return [SERIES, SOURCES, *(name for name in wanted if wanted[name])]


def _as_planned_then(folder: Folder, plan: Plan) -> Design:
    """Return the plan's design as the version that began the folder would have recorded it.

    A parameter that was added since is left out where it keeps the world as it was, whether the
    user sets it so or an older scenario implies it.
    """
    known = folder.description.defaults
    implied = {name: value for name, value in added(plan.design.world).items() if name not in known}

    def stated(params: Mapping[str, Value]) -> dict[str, Value]:
        return {
            name: value for name, value in params.items() if (name, value) not in implied.items()
        }

    def recorded(treatment: Treatment) -> Treatment:
        origin = plan.origins[treatment.name]
        then = replace(origin, params=stated(origin.params))
        return treatment if then == origin else replace(treatment, digest=source_digest(then))

    treatments = tuple(map(recorded, plan.design.treatments))
    return replace(plan.design, treatments=treatments, params=stated(plan.design.params))


def _check_same(folder: Folder, design: Design) -> None:
    def facts(design: Design, rules: int, plugin: str) -> dict[str, object]:
        return {
            "world": design.world,
            "treatments": [each.name for each in design.treatments],
            "varied parameters": {name: list(values) for name, values in design.vary.items()},
            "order of varied parameters": list(design.vary),
            "set parameters": design.params,
            "steps": design.steps,
            "every": design.every,
            "until": design.until or "none",
            "measures": list(design.measures),
            "version of the world's rules": rules,
            "plug-in": plugin,
        }

    theirs = facts(folder.design, folder.description.rules, folder.plugin)
    ours = facts(design, load_world(design.world).rules, LISTINGS[design.world].plugin)
    differing = (
        f"{key}: {theirs[key]} there, {ours[key]} here" for key in ours if ours[key] != theirs[key]
    )
    # A folder keeps its own columns, though a later version may measure more.
    own = replace(folder.design, treatments=tuple(_as_read_today(folder)))
    kept = {name: getattr(own, name) for name in ("metrics", "best", "plugin_code", "measures")}
    same = own == replace(design, **kept)
    difference = next(differing, "") or _changed_measure(folder, design)
    if not difference and folder.has_other_plugin_code():
        difference = "the plug-in's code has changed"
    difference = difference or ("" if same else "its source has changed")
    if difference:
        raise SandboxError(
            f"{folder.path} holds a different sweep ({difference}); choose another folder"
        )


def _changed_measure(folder: Folder, design: Design) -> str:
    """Name a function that has changed. One that has failed in every run so far may be mended."""
    changed = [name for name, it in design.measures.items() if it != folder.design.measures[name]]
    for run in folder.outcomes().values() if changed else ():
        for name in () if run.error else changed:
            if not (run.measure_error and math.isnan(run.measures[name])):
                return f"the measure {name} has changed, or something that it uses has"
    return ""


def _as_read_today(folder: Folder) -> Iterator[Treatment]:
    """The folder's treatments. An older version's save has another digest once it is converted."""
    is_older = folder.description.versions.get("demiurge") != app_version()
    for treatment in folder.design.treatments:
        if is_older and treatment.file.endswith(SAVE_SUFFIX):
            with suppress(SandboxError):
                source = savefile.load(folder.path / treatment.file, to_run=False).timeline
                treatment = replace(treatment, digest=source_digest(origin_here(source)))
        yield treatment


def _check_labels(folder: Folder, plan: Plan) -> None:
    """Refuse a folder in which an older version made other edits at step 0 than this one would."""
    for setting in folder.settings:
        origin = folder.stated_in_full(plan.origins[setting.treatment])
        origin = plan.design.edited(origin, setting)
        schedule = overridden(origin, plan.design.overrides(setting), seed=True)
        if folder.schedule_of(origin, setting) != schedule:
            edit = f"an edit at step 0 of {quoted(setting.treatment)}"
            fault = (
                f"{edit} was left out"
                if folder.description.defaults
                else f"{edit} overruled the sweep's settings or seeds"
            )
            raise SandboxError(f"{folder.path} holds runs in which {fault}; choose another folder")

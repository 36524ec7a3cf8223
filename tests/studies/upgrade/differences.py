"""Where a result of today differs from a release's. What today only adds is no difference."""

import numpy as np


def differences(old, new, place):
    """Give the place and a description of each."""
    if isinstance(old, np.ndarray):
        old, new = old.tolist(), np.asarray(new).tolist()
    if isinstance(old, dict) and isinstance(new, dict):
        if place.endswith("history") and isinstance(new["step"], np.ndarray):
            new = _at_steps(new, old["step"])
        for key in old:
            if key in new:
                yield from differences(old[key], new[key], f"{place} > {key}")
            else:
                yield f"{place} > {key}", "is gone"
    elif isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            yield place, f"has {len(new)} items, and had {len(old)}: {new!r:.300}"
        else:
            pairs = zip(old, new, strict=True)
            yield from dict(each for pair in pairs for each in differences(*pair, place)).items()
    elif place.endswith("error") and new != old:
        yield place, f"ends {new[-600:]!r}"
    elif isinstance(old, str) and isinstance(new, str) and "\n" in old:
        kept = [line.split() for line in new.splitlines()]
        if lost := [line for line in old.splitlines() if line.split() not in kept]:
            yield place, f"lacks {len(lost)} lines, such as {lost[0]!r}"
    elif old != new and (old == old or new == new):  # NaN is the same as NaN
        yield place, f"was {old!r:.200}, and is {new!r:.200}"


def _at_steps(history, steps):
    """A replay may record more rows than a thinned save had."""
    rows = np.isin(history["step"], steps)
    return {name: column[rows] for name, column in history.items()}

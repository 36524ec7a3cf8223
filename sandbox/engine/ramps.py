"""Parameters on their way from one value to another.

A ramp moves in equal stages, because a world may be slow to take a new value. Its value at a step
follows from the step alone, so it does not matter how a run is divided into calls.
"""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from ..errors import SandboxError
from ..kit.edits import LONGEST_RAMP, Count, Ramp
from ..kit.params import AUTO, Parameter, Params, checked, find

MOST_STAGES = 100  # so a parameter is never more than 1% of its change from a straight line
RAMP_STOPPED = "ramp stopped"  # the kind of event for a stage that the world refuses


class Ramping(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One parameter's ramp. It left `start` at step `began`, and takes `over` steps."""

    start: int | float
    target: int | float
    began: Count
    over: Annotated[int, msgspec.Meta(ge=1, le=LONGEST_RAMP)]

    @property
    def end(self) -> int:
        return self.began + self.over

    @property
    def _stages(self) -> int:
        return min(self.over, MOST_STAGES)

    def _stage_at(self, step: int) -> int:
        return (step - self.began) * self._stages // self.over

    def next_stage(self, step: int) -> int:
        """Return the first step after this one at which the value moves."""
        return self.began - (-(self._stage_at(step) + 1) * self.over // self._stages)

    def value_at(self, step: int) -> int | float:
        if step >= self.end:
            return self.target
        value = self.start + (self.target - self.start) * self._stage_at(step) / self._stages
        if isinstance(self.target, int):
            return round(value)
        low, high = sorted((self.start, self.target))
        return min(max(float(f"{value:.12g}"), low), high)  # 0.3, and not 0.30000000000000004


Ramps = Mapping[str, Ramping]


def ramps_of(edit: Ramp, params: Params, step: int) -> dict[str, Ramping]:
    """Check a ramp that begins at this step, and return the course of each of its parameters."""
    if not edit.values:
        raise SandboxError("a ramp needs at least one parameter in `values`")
    return {
        name: _ramping(find(type(params), name), getattr(params, name), target, step, edit.over)
        for name, target in checked(type(params), edit.values).items()
    }


def restored(saved: Ramps, declared: type[Params], step: int) -> dict[str, Ramping]:
    """Check the ramps of a save, which may have been edited."""
    ramps = {}
    for name, each in saved.items():
        parameter = find(declared, name)
        if not each.began <= step < each.end:
            raise SandboxError(f"that of {name} is not under way at step {step:,}")
        start, target = parameter.read(each.start), parameter.read(each.target)
        ramps[parameter.name] = _ramping(parameter, start, target, each.began, each.over)
    return ramps


def remainders(ramps: Ramps, step: int) -> list[Ramp]:
    """Return edits that would take a new run the rest of each ramp's way."""
    return [Ramp({name: each.target}, each.end - step) for name, each in sorted(ramps.items())]


def _ramping(parameter: Parameter, start: object, target: object, began: int, over: int) -> Ramping:
    name = parameter.name
    if parameter.restart:
        raise SandboxError(f"{name} shapes a new run, and cannot change in one under way")
    if parameter.kind not in (int, float):
        raise SandboxError(f"{name} is not a number, so it cannot change gradually; set it instead")
    if not isinstance(target, int | float):
        raise SandboxError(f"{name} cannot change gradually to {AUTO}; set it instead")
    if not isinstance(start, int | float):
        raise SandboxError(f"{name} is {AUTO}, so a ramp has no value to start from; set one first")
    return Ramping(parameter.kind(start), target, began, over)

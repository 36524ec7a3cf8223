"""The names that a world is written with. `docs/plugin/README.md` shows how to use them.

A compiled world also imports `sandbox.kit.kernels`.
"""

from ..errors import GenomeError, SandboxError
from .capabilities import (
    Best,
    Editable,
    HasArena,
    HasFitness,
    HasKnockouts,
    HasLayout,
    HasLayoutFiles,
    HasSpecies,
    SpeciesHistory,
)
from .edits import Count, Edit, Id, OwnId, Release, Remove, Rewrite
from .ga.population import births_of, check_ids, deaths_of
from .genome import GenomeForm, Genomes, lines_of
from .listing import Listing
from .metrics import Curve, Metric, Milestone, Plot
from .params import Params, param
from .report import (
    EDITED,
    FOUNDER,
    NOBODY,
    RELEASED,
    REMOVED,
    REWRITTEN,
    SHARED_CAUSES,
    SHARED_OPERATORS,
    Event,
    Gauge,
    Inspection,
    Knockout,
    Population,
    Report,
)
from .report_builder import ReportBuilder
from .simple_genome import SimpleGenome
from .simple_view import Kind, Layer, SimpleView
from .world import ArenaSetup, Saved, Score, Setup, World

__all__ = [
    "EDITED",
    "FOUNDER",
    "NOBODY",
    "RELEASED",
    "REMOVED",
    "REWRITTEN",
    "SHARED_CAUSES",
    "SHARED_OPERATORS",
    "ArenaSetup",
    "Best",
    "Count",
    "Curve",
    "Edit",
    "Editable",
    "Event",
    "Gauge",
    "GenomeError",
    "GenomeForm",
    "Genomes",
    "HasArena",
    "HasFitness",
    "HasKnockouts",
    "HasLayout",
    "HasLayoutFiles",
    "HasSpecies",
    "Id",
    "Inspection",
    "Kind",
    "Knockout",
    "Layer",
    "Listing",
    "Metric",
    "Milestone",
    "OwnId",
    "Params",
    "Plot",
    "Population",
    "Release",
    "Remove",
    "Report",
    "ReportBuilder",
    "Rewrite",
    "SandboxError",
    "Saved",
    "Score",
    "Setup",
    "SimpleGenome",
    "SimpleView",
    "SpeciesHistory",
    "World",
    "births_of",
    "check_ids",
    "deaths_of",
    "lines_of",
    "param",
]

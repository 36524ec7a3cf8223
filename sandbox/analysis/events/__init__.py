"""The events of a run: which of them matter, and which should pause it."""

"""Comparing two futures of a run, which its sentences call A and B."""

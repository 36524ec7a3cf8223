"""Panels for the events of a run: the Story, the timeline and pause rules."""

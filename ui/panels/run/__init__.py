"""Panels that set a run up: its parameters, and saving it as a scenario."""

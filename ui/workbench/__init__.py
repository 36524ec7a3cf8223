"""Asking why: genomes, descent, events and scenarios, for any world."""

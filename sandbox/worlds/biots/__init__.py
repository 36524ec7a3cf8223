"""Biots: an open ecosystem of creatures that run, and pass on, a small program."""

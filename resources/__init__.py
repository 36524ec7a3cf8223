"""Sprites, scenarios, ready-made genomes and help."""

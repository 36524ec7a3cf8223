"""Trying genomes out: the arena, tournaments and the Designer's test pen."""

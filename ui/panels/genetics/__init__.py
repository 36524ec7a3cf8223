"""Alleles in a population, and crosses."""

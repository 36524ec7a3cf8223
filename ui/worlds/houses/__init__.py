"""The Houses scene."""

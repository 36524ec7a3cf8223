"""Keeping the evidence for the story, and judging it."""

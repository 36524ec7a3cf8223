"""The panels around the world."""

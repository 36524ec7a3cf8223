"""The numbers that charts draw."""

"""What the worlds that are genetic algorithms have in common."""

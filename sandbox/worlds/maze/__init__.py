"""Maze: a genetic algorithm evolves walks through a grid until one reaches the target."""

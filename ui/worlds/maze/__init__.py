"""Maze in the window."""

"""Panels for groups of individuals: tracking them, and seeing how they fare."""

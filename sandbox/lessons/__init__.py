"""Lessons: their checks and variants, a pupil's work, and the marking of hand-ins."""

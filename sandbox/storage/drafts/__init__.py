"""A scenario or a lesson while it is being written."""

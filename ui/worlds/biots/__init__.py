"""The look of Biots."""

"""What a creature inherits, how it is passed on, and who can breed with whom."""

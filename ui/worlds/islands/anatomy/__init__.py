"""The parts of a creature's body, as shapes. Each grows by degrees with its gene."""

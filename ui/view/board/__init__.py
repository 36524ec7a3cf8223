"""The parts that the scenes of the four genetic algorithms share."""

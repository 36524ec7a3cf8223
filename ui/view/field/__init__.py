"""What the scenes of Islands and Biots share, in which creatures roam a field."""

"""What the scenes of the genetic algorithms share, which show a board and ranked cards."""

"""ICE: boards for a falling-ball game evolve until no part of one can be spared."""

"""Houses: street plans evolve to reach as many houses as they can."""

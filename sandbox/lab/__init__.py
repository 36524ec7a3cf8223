"""From one run to a result: sweeps, their folders, and what can be read from them."""

"""The futures of a run, as the timeline draws them and its menu lists them."""

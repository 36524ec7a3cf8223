"""Finding, naming and recording species. No rule reads any of this."""

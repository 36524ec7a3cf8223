"""The worlds: one package each, reached through `sandbox.catalog`."""

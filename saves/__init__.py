"""Example worlds that the app wrote."""

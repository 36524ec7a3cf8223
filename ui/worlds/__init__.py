"""How each world looks: one package each, found by the world's name."""

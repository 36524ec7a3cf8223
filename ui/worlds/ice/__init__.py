"""The look of ICE: a wooden board, and the population on either side."""

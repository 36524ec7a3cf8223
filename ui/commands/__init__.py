"""The commands of `demiurge`, one file for each that does more than print."""

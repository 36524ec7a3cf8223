"""Reading, comparing, editing and scoring single genomes."""

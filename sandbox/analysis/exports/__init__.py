"""The genomes of a diploid run, in the formats that population geneticists use."""

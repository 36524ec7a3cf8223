"""What a world of living creatures is written with: genes, rules, causes of death and species."""

"""Help for someone who designs a creature: costs and advice."""

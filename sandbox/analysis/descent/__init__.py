"""Who descends from whom: ancestors, family trees, completed lives and the phylogeny."""

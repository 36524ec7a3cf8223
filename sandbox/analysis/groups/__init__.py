"""Groups of individuals, and what their members are like."""

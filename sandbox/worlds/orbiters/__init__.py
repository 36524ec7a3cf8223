"""Orbiters: launches evolve to fly ever longer among fixed bodies, or to hit a target."""

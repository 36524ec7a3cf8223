"""Comparing two futures: their worlds side by side, what differs, and whether it is luck."""

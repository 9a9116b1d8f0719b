"""Measures how near to the level strategies land, and how good their replies are."""

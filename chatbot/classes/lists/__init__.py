"""Class lists: reading them as people write them, and matching them to a class."""

"""Serving beyond this computer: on a local network, in a container or behind a proxy."""

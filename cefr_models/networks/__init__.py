"""What the scorer and the generators share to run and adapt a network quickly."""

import os

# torch then asks Linux for huge pages, which halves the time that laying out the weights takes.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

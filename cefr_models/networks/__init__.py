"""What the scorer and the generators share to run and adapt a network quickly."""

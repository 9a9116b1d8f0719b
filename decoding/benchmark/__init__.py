"""Speed, side by side with peers. `python -m decoding.benchmark` needs no weights or Django."""

"""One sample, with a prompt that names and describes the level."""

from dataclasses import replace

from decoding.parts.prompts import naming_level
from decoding.strategies import none
from decoding.strategies.base import Kit, Strategy


def build(kit: Kit) -> Strategy:
    return replace(none.build(kit), prompt=naming_level, needs_instructions=True)

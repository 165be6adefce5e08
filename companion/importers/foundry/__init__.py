"""Foundry VTT's documents, of any version up to 14. Files and the live bridge share this one mapping."""

from companion.importers.foundry.scene import Converter, read_scene

__all__ = ["Converter", "read_scene"]

"""What the tests of the command line, source maps and the page share."""

from .node import node
from .shaders import GEOMETRY, HOSTILE, LIBRARY, MARKERS, SIMPLE, Marker, located_shader, wgsl_position

__all__ = ["GEOMETRY", "HOSTILE", "LIBRARY", "MARKERS", "SIMPLE", "Marker", "located_shader", "node", "wgsl_position"]

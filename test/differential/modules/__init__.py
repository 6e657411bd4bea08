"""Runs existing modules both ways on seeded inputs: compute kernels as they are, other stages by rendering."""

"""Inputs and a reference reader for the tests of debug info."""

"""Shaders that the real rust-gpu compiled. docs/dev/testing.md says how to add one."""

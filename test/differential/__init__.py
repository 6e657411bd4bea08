"""Differential testing: the same shader runs as SPIR-V on Vulkan and as our WGSL on Dawn, and must do the same.

docs/dev/differential-testing.md is the guide.
"""

"""Tests that run shaders and compare their values."""

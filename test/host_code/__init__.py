"""Tests of the code that --typescript and --rust write."""

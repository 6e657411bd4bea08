"""Programs that write SPIR-V modules for the tests: random ones, deep ones and oversized ones."""

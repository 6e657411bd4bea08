"""What the benchmarks that need a GPU share."""

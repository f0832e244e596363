"""A fictional programme, for trying the console and for benchmarks."""

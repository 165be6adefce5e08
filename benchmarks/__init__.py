"""Measurements of the product against its targets. `python -m benchmarks` runs them all."""

"""The compiled half of geometry. Kernels read and write the tables of one world, and never allocate.

Lengths are int64 thousandths of a foot within ±500,000 ft, so a cross product or a squared length fits, and the product
of two does not. numba wraps silently: none is ever formed.
"""

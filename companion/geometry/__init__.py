"""Walls, rays, light and outlines. Geometry states facts; it never judges them."""

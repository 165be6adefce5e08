"""A companion server for virtual tabletops that decides who has noticed whom."""

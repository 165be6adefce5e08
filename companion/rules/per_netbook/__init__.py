"""`per-netbook`: PER, split by sense, for second-edition AD&D."""

from companion.rules.per_netbook.system import PerNetbook

__all__ = ["PerNetbook"]

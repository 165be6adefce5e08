"""Which rule system an import is written for."""

from collections import Counter
from collections.abc import Iterable

from companion.rules import registry
from protocol.scene import Header


def choose_ruleset(asked: str | None, suggested: Iterable[str] = ()) -> str:
    """The one asked for, or else the one that most of the file's creatures suggest, or else the default."""
    if asked:
        return registry.find(asked).name
    return next((name for name, _ in Counter(suggested).most_common(1)), Header.model_fields["ruleset"].default)

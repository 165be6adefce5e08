"""Saying how many there are of one name."""

import re

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_AFTER_A_NOUN = (
    "of|in|with|without|on|from|at|by|near|behind|that|who|wearing|carrying"
    "|(?:under|holding|riding)(?= (?:an?|the|its|his|her) )"  # But not in "a black riding horse".
)
_ONE_OF_A_KIND = re.compile(rf"an? (.+?[^\W\d_])((?:,| (?:{_AFTER_A_NOUN})) .*|-(?:at|in|of)-\w+)?", re.I)
"""As in "a swarm of rats": the words up to the noun, and the rest."""
_PAST_THE_NOUN = re.compile(r" (?:an?|the|its|his|her) | (?!(?:th|k|be|pudd|\w+[fm]l)ing$)\w+(?:ing|[^e]ed)$", re.I)
"""Signs that those words ran on, as in "a man dressed in black" and "an orc guarding the door"."""
_PLURALS = (
    (r"(folk|fish|sheep|deer|moose|dead|drow|spawn|(?<!pump)kin|duergar)$", r"\1"),
    (r"(?<!hu)(?<!sha)(?<!cai)(?<!talis)man$", "men"),
    (r"\bperson$", "people"),
    (r"\bchild$", "children"),
    (r"mouse$", "mice"),
    (r"\bgoose$", "geese"),
    (r"\box$", "oxen"),
    (r"(el|wol|dwar|thie|cal|kni|wi)fe?$", r"\1ves"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(s|x|z|(?<!monar)(?<!triar)ch|sh|hero)$", r"\1es"),
    (r"$", "s"),
)


def several(name: str, count: int) -> str:
    """Three of "a goblin" are "three goblins". A name that has no sure plural is given with its number."""
    if count == 1:
        return name
    kind = _ONE_OF_A_KIND.fullmatch("a thing" if name == "something" else name)
    if not kind or _PAST_THE_NOUN.search(kind[1]):
        return f"{name} ({count} of them)"
    ending, plural = next(rule for rule in _PLURALS if re.search(rule[0], kind[1], re.I))
    number = _NUMBERS[count - 2] if count - 2 < len(_NUMBERS) else count
    return f"{number} {re.sub(ending, plural, kind[1], flags=re.I)}{kind[2] or ''}"

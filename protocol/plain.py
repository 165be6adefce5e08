"""Turns what is written for programs into words for people."""

import re

PATH = r"[a-z_]+(?:\.\w+)*(?:\[.*?\](?:\.\w+)*)?"
"""As in `tokens['mira'].at[0]`. One span takes in every bracket: a client chooses the keys, and a pattern that repeated
for each pair would try every way to pair them."""
_LEADING_PATHS = re.compile(rf"^(?:{PATH}: )+")
_HOLDERS = ("stats", "options", "params", "figures", "document", "tokens", "walls", "triggers", "do", "when")
"""These hold fields, and are not titles themselves."""
_CODE = re.compile(r"`([^`]*)`")
_WRITTEN_BY_HAND = re.compile(r"(?:[^\W\d_][^\W\d_A-Z]*|[A-Z]+)(?:[-_ ][^\W\d_][^\W\d_A-Z]*)*(?:[-_ ]?\d{1,4})?")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def spaced(word: str) -> str:
    """A field, a command or a choice: "see-invisibility" is "see invisibility"."""
    return re.sub(r"[-_]", " ", word)


def field_in(path: str) -> str:
    """The last step of a path: "tokens[0].stats.low_light" is "low light"."""
    return spaced(re.sub(r"\[.*?\]", "", path).rpartition(".")[2])


def without_code(text: str) -> str:
    """With each name in backticks written as ordinary words."""
    return _CODE.sub(lambda code: field_in(code[1]), text)


def plainly(message: str) -> str:
    """A message without the paths that open it, and without backticks."""
    return capital(without_code(_LEADING_PATHS.sub("", message)))


def about_field(path: str, reason: str) -> str:
    """One sentence, such as "Size: must be at most 100", with its full stop."""
    field, reason = field_in(path), without_code(reason)
    text = reason if not field or field in _HOLDERS else f"{field}: {reason}"
    return capital(text) + ("" if text.endswith((".", "?")) else ".")


def name_from(id: str, otherwise: str) -> str:
    """For what has no name. An id that a person wrote, such as "cave-bear-2", can stand as one."""
    return spaced(id) if _WRITTEN_BY_HAND.fullmatch(id) else otherwise


def scene_name(name: str | None, id: str) -> str:
    return name or name_from(id, "Unnamed scene")

"""The campaign's characters, and finding a creature by name among them and in the bestiary."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from companion import bestiary
from companion.engine import Recruit
from companion.rules import registry
from companion.rules.crossing import for_system
from companion.rules.model import Creature, Member
from protocol import limits
from protocol.base import Id, Json, Model
from protocol.errors import Refusal, validate
from protocol.figures import Figures

CAMPAIGN = "campaign"
"""The `source` of the roster's own creatures."""


class Character(Model):
    """A hero, or one of the GM's own monsters. It is stored as it is, so a new field needs a default."""

    figures: Figures
    ruleset: Id
    """The rules that its `figures.stats` are for."""
    hero: bool = True
    resting: bool = False
    seats: tuple[Id, ...] = ()
    order: int | None = None
    """Its place in the marching order, with which it comes to a new scene."""

    @property
    def name(self) -> str:
        return self.figures.name or self.figures.label or "Unnamed"

    def under(self, ruleset: str) -> Figures:
        return for_system(self.figures, self.ruleset, ruleset)


@dataclass(frozen=True, slots=True)
class Roster:
    """What scenes may ask of the campaign. With no characters, it is just the bestiary."""

    characters: Mapping[str, Character] = field(default_factory=dict)
    is_in_play: Callable[[str], bool] = lambda character: False

    def in_order(self) -> list[tuple[str, Character]]:
        return sorted(self.characters.items(), key=lambda entry: (entry[1].name.casefold(), entry[0]))

    def named(self, name: str) -> list[str]:
        return [id for id, each in self.in_order() if _folded(each.name) == _folded(name)]

    def character(self, id: str) -> Character:
        if id not in self.characters:
            raise Refusal("not-found", f"No character {id!r} is on the roster.").worded(
                "That character is no longer on the roster."
            )
        return self.characters[id]

    def has_hero(self, character: str) -> bool:
        return character in self.characters and self.characters[character].hero

    def hero(self, id: str) -> Character:
        if not (character := self.character(id)).hero:
            raise Refusal("invalid", f"{character.name} is one of the GM's monsters, not a hero.")
        return character

    def heroes(self, ids: Sequence[str] | None, ruleset: str) -> list[Recruit]:
        party = [id for id, each in self.in_order() if each.hero and not each.resting] if ids is None else ids
        if not party:
            raise Refusal("conflict", "The roster has no heroes, or they are all resting.")
        return [self._recruit(id, self.hero(id), ruleset) for id in dict.fromkeys(party)]

    def find(self, name: str, source: str | None, ruleset: str) -> Recruit:
        if source in (None, CAMPAIGN) and (ids := self.named(name)):
            if len(ids) > 1:
                raise Refusal("conflict", f"The roster has {len(ids)} characters called {name!r}. Rename one.")
            return self._recruit(ids[0], self.characters[ids[0]], ruleset)
        if source != CAMPAIGN and (entry := bestiary.find(name, ruleset, source)):
            return Recruit(entry.figures)
        hint = "".join(f" Did you mean {each['name']!r}?" for each in self.search(name, ruleset, 1))
        where = f"`{source}`" if source else "the campaign or the bestiary"
        raise Refusal("not-found", f"No creature {name!r} is in {where}.{hint}").worded(
            f"There is no creature called “{name}”.{hint}"
        )

    def search(self, text: str, ruleset: str, limit: int) -> list[Json]:
        """As `find-creatures` gives them."""
        ranked = [(rank, each) for _, each in self.in_order() if (rank := bestiary.rank(text, each.name)) is not None]
        own: list[Json] = [
            {"name": each.name, "source": CAMPAIGN, "source_title": "Your campaign", "hero": each.hero}
            | _described(each.under(ruleset), ruleset)
            for _, each in sorted(ranked, key=lambda pair: pair[0])[:limit]
        ]
        return own + [
            {"name": each.name, "source": each.source, "source_title": each.source_title, "notes": list(each.notes)}
            | _described(each.figures, ruleset)
            for each in bestiary.search(text, ruleset, limit)[: limit - len(own)]
        ]

    @staticmethod
    def _recruit(id: str, character: Character, ruleset: str) -> Recruit:
        return Recruit(character.under(ruleset), id if character.hero else None, character.seats, character.order)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _described(figures: Figures, ruleset: str) -> Json:
    return {"summary": summary(figures, ruleset), "figures": figures.plain()}


def summary(figures: Figures, ruleset: str) -> str:
    """Its passive score and its senses, in words."""
    system, parts = registry.find(ruleset), []
    with suppress(Refusal):  # House rules may have changed since its stats were written.
        creature: Creature[Any] = Creature(validate(system.stats_model, figures.stats, "stats"))
        passive = system(system.options_model()).sheet(Member("", creature)).passive
        score = f"{passive.name} {passive.value}"
        is_default = figures.other_systems and not figures.stats
        parts.append(f"No stats for these rules, so {score} by default" if is_default else score)
    ranges = {name.replace("_", " "): feet for name, feet in figures.senses.plain().items() if name != "special"}
    ranges |= {each.name: each.range for each in figures.senses.special}
    parts += [name if feet is True or feet == limits.RANGE else f"{name} {feet:g} ft" for name, feet in ranges.items()]
    return ", ".join([*parts, *figures.conditions])

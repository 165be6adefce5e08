"""A rule system's judgement of creatures that are not hiding, cached.

A key is a pair's packed facts, the subject's look and the observer's profile in one integer, so that judging many
pairs takes one search of a sorted array each.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pydantic_core
from numpy.typing import NDArray

from companion import facts
from companion.engine.journal import CLARITY_SHIFT
from companion.facts import Cover, Facts, Lighting, Obscurement
from companion.geometry.body import Eyes
from companion.rules.model import OUTWARD, Creature, Look, Perception
from companion.rules.system import System
from protocol.errors import Refusal, validate
from protocol.scene import Token

OBJECT = 1 << facts.BITS + len(OUTWARD)
MOVING = OBJECT << 1
_PROFILE_SHIFT = MOVING.bit_length()
_MOST_CACHED = 100_000


def look_of(token: Token) -> int:
    """A creature's part of the key, as a subject."""
    return sum(1 << facts.BITS + bit for bit, name in enumerate(OUTWARD) if name in token.conditions)


def verdict_of(view: Perception) -> int:
    """The bits of a cell that perception decides."""
    return view.level | view.clarity << CLARITY_SHIFT


@dataclass(frozen=True, slots=True)
class Profile:
    """Shared by all creatures that perceive alike."""

    key: int
    creature: Creature[Any]
    eyes: Eyes


class Verdicts:
    """From key to verdict, filled as keys are met."""

    def __init__(self, system: System[Any, Any]) -> None:
        self.system = system
        self.profiles: list[Profile] = []
        self.keys = np.zeros(0, np.int64)
        """Sorted."""
        self.values = np.zeros(0, np.uint8)
        self._by_traits: dict[Hashable, Profile] = {}
        self._views: dict[int, tuple[Facts, Perception]] = {}

    def learn(self, keys: NDArray[np.int64]) -> None:
        """Add the verdicts of keys that are not yet known."""
        keys = np.unique(keys)
        values = np.array([verdict_of(self.view(key)[1]) for key in keys.tolist()], np.uint8)
        places = self.keys.searchsorted(keys)
        self.keys, self.values = np.insert(self.keys, places, keys), np.insert(self.values, places, values)

    def trim(self) -> None:
        """Bound the cache."""
        if len(self._views) > _MOST_CACHED:
            self._views.clear()
            self.keys, self.values = self.keys[:0], self.values[:0]

    def view(self, key: int) -> tuple[Facts, Perception]:
        """The facts unpacked, and the whole judgement."""
        if (known := self._views.get(key)) is None:
            profile = self.profiles[(key >> _PROFILE_SHIFT) - 1]
            unpacked = facts.unpack(key, profile.eyes.ranges)
            outward = frozenset(name for bit, name in enumerate(OUTWARD) if key >> facts.BITS + bit & 1)
            look = Look(outward, not key & OBJECT, bool(key & MOVING))
            known = self._views[key] = unpacked, self.system.perceive(profile.creature, look, unpacked)
        return known

    def profile(self, token: Token) -> Profile:
        """The token as an observer. Raises a Refusal if its stats do not fit the system."""
        stats = validate(self.system.stats_model, token.stats, f"tokens[{token.id!r}].stats")
        conditions = frozenset(token.conditions)
        traits = (pydantic_core.to_json(stats), token.senses, conditions)
        if traits not in self._by_traits:
            creature = Creature(stats, token.senses, conditions)
            profile = Profile(len(self.profiles) + 1 << _PROFILE_SHIFT, creature, self._eyes(creature))
            self.profiles.append(profile)
            self._by_traits[traits] = profile
        return self._by_traits[traits]

    def _eyes(self, creature: Creature[Any]) -> Eyes:
        ranges = tuple(sorted(reach for reach in self.system.ranges(creature) if reach > 0))
        if len(ranges) > facts.MAX_RANGES:
            raise Refusal("too-large", f"`{self.system.name}` gives one creature over {facts.MAX_RANGES} ranges.")
        grades = np.zeros((facts.BEYOND + 1, len(Lighting), len(Obscurement)), np.uint8)
        flags, look = (False,) * 5, Look()
        for band, far in enumerate((*ranges, np.inf)):
            grades[band:] = [
                [
                    self.system.perceive(creature, look, Facts(Cover.NONE, light, fog, *flags, far, far, far)).sight
                    for fog in Obscurement
                ]
                for light in Lighting
            ]
        return Eyes(ranges, grades, creature.senses.hearing)

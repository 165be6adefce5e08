"""A rule system's judgement of creatures that are not hiding, cached.

A key is a pair's packed facts, the subject's look and the observer's profile in one integer, so that judging many
pairs is one array expression and one dictionary lookup each.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pydantic_core
from numpy.typing import NDArray

from companion import facts
from companion.engine.journal import CLARITY_SHIFT, Cells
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
_CHUNK = 1 << 16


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


class Verdicts(dict[int, int]):
    """From key to verdict, filled as keys are met."""

    def __init__(self, system: System[Any, Any]) -> None:
        self.system = system
        self.profiles: list[Profile] = []
        self._by_traits: dict[Hashable, Profile] = {}
        self._views: dict[int, tuple[Facts, Perception]] = {}

    def __missing__(self, key: int) -> int:
        verdict = self[key] = verdict_of(self.view(key)[1]) if key >> _PROFILE_SHIFT else 0
        return verdict

    def of(self, keys: NDArray[np.int64]) -> Cells:
        if len(keys) > _CHUNK:
            return np.concatenate([self.of(keys[i : i + _CHUNK]) for i in range(0, len(keys), _CHUNK)])
        return np.fromiter(map(self.__getitem__, keys.tolist()), np.uint8, len(keys))

    def view(self, key: int) -> tuple[Facts, Perception]:
        """The facts unpacked, and the whole judgement."""
        if (known := self._views.get(key)) is None:
            if len(self._views) > _MOST_CACHED:
                self._views.clear()
                self.clear()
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

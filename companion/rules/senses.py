"""The default senses: what an observer has of a subject that is not hiding. This is a part of `System`."""

from typing import Generic

from companion.facts import Cover, Facts, Grade, Lighting, Obscurement
from companion.rules.model import BURROWING, NOT_CONSCIOUS, PETRIFIED, Creature, Level, Look, Perception, S, present
from protocol.scene import Glow

ARMS_LENGTH = 5.0
SOUNDLESS = ("dead", "petrified", "silent")
OFF_THE_GROUND = ("ethereal", "flying")


class Sensing(Generic[S]):
    """What these methods give is cached, so they may read only their arguments and the options."""

    def by_nature(self, creature: Creature[S]) -> Creature[S]:
        """The creature with the senses and conditions that its stats leave it. Everything else is asked of that."""
        return creature

    def ranges(self, observer: Creature[S]) -> set[float]:
        """Every distance that `grade`, `perceive` and contests compare against. There may be up to 30 of them."""
        senses = observer.senses
        eyes = {senses.darkvision, senses.truesight, senses.see_invisible}
        return {ARMS_LENGTH, senses.hearing, senses.blindsight, senses.tremorsense, *eyes, *special_ranges(observer)}

    def look_of(self, creature: Creature[S]) -> frozenset[str]:
        """The words that `perceive` gets about a subject, as `Look.conditions`."""
        return creature.conditions

    def grade(self, observer: Creature[S], light: Lighting, obscurement: Obscurement, distance: float) -> Grade:
        """How well its eyes see a point in line."""
        if within(distance, observer.senses.truesight):
            light = Lighting.BRIGHT
        elif within(distance, observer.senses.darkvision) and light in (Lighting.DARK, Lighting.DIM):
            light = Lighting(light + 1)
        return grade_of(light, obscurement)

    def perceive(self, observer: Creature[S], look: Look, facts: Facts) -> Perception:
        """What the observer has of a subject that is not hiding."""
        if not observer.conscious:
            return Perception(obstacle=PETRIFIED if "petrified" in observer.conditions else NOT_CONSCIOUS)
        audible = look.creature and look.conditions.isdisjoint(SOUNDLESS) and shares_air(observer, look)
        heard = audible and facts.sound and "deafened" not in observer.conditions
        felt = look.creature and share_ground(observer, look) and within(facts.centre, observer.senses.tremorsense)
        sensed = special_sense(observer, look, facts, precise=False)
        sight, sense = self.sight(observer, look, facts)
        view = Perception(heard=heard, felt=felt, obstacle=self.obstacle(observer, look, facts), sensed=sensed)
        if sight:
            plain = facts.cover <= Cover.HALF and (sight is Grade.CLEAR or facts.best <= ARMS_LENGTH)
            return view._replace(level=Level.SEEN, sense=sense, sight=sight, plain=plain, cover=facts.cover)
        if heard or felt or sensed:
            return view._replace(level=Level.LOCATED, sense="tremorsense" if felt else sensed or "hearing")
        return view

    def obstacle(self, observer: Creature[S], look: Look, facts: Facts) -> str:
        """The first thing that stands in the way of sight."""
        obstacles = (
            ("burrowing" in observer.conditions, BURROWING),
            ("burrowing" in look.conditions, "Burrowing"),
            (
                "ethereal" in look.conditions and facts.line and not self.sees_invisible(observer, facts.near),
                "Ethereal",
            ),
            (not facts.line, "Out of the line of sight"),
            ("total-cover" in look.conditions, "Behind total cover"),
            ("blinded" in observer.conditions, "The observer is blinded"),
            (facts.behind, "Behind a distracted observer"),
            (invisible(look.conditions) and not self.sees_invisible(observer, facts.near), "Invisible"),
            (facts.obscurement is Obscurement.HEAVY, "Heavily obscured"),
            (facts.light < Lighting.DARK, "In or beyond magical darkness"),
            (facts.light is Lighting.DARK, "In the dark"),
        )
        return next((text for applies, text in obstacles if applies), Perception().obstacle)

    def sight(self, observer: Creature[S], look: Look, facts: Facts) -> tuple[Grade, str]:
        """The best that any kind of sight gives, and which kind.

        A range is met by the subject's nearest point. Its best point may move away as the light changes.
        """
        if not in_line(look, facts) or "burrowing" in observer.conditions | look.conditions:
            return Grade.UNSEEN, "sight"
        if "ethereal" not in look.conditions and within(facts.near, observer.senses.blindsight):
            return Grade.CLEAR, "blindsight"
        if name := special_sense(observer, look, facts, precise=True):
            return Grade.CLEAR, name
        return self.eyesight(observer, look, facts), "sight"

    def eyesight(self, observer: Creature[S], look: Look, facts: Facts) -> Grade:
        """What its eyes alone give of a subject that is in line."""
        if facts.behind or "blinded" in observer.conditions:
            return Grade.UNSEEN
        unseeable = "ethereal" in look.conditions or invisible(look.conditions)
        if unseeable and not self.sees_invisible(observer, facts.near):
            return Grade.UNSEEN
        return self.grade(observer, facts.light, facts.obscurement, facts.best)

    def sees_invisible(self, observer: Creature[S], distance: float) -> bool:
        """Whether its eyes reach what is invisible or ethereal."""
        return within(distance, observer.senses.truesight) or within(distance, observer.senses.see_invisible)

    def is_deep(self, darkness: Glow) -> bool:
        """Whether magical darkness gives `Lighting.DEEP_DARKNESS`."""
        return False

    def cover_from(self, subject: Creature[S], size: float, blocker_size: float, observer_size: float = 5) -> Cover:
        """What a subject of this size gains from a creature between it and an observer."""
        return Cover.THREE_QUARTERS if blocker_size >= 2 * size else Cover.HALF


def within(distance: float, reach: float) -> bool:
    """Whether a sense of this range reaches. A range of 0 is no sense at all."""
    return reach > 0 and distance <= reach


def in_line(look: Look, facts: Facts) -> bool:
    """Whether a straight line reaches the subject. The condition stands for cover that the map does not show."""
    return facts.line and "total-cover" not in look.conditions


def grade_of(light: Lighting, obscurement: Obscurement) -> Grade:
    """How well a point shows, given the light as these eyes have it."""
    if light < Lighting.DIM or obscurement is Obscurement.HEAVY:
        return Grade.UNSEEN
    return Grade.CLEAR if light is Lighting.BRIGHT and obscurement is Obscurement.NONE else Grade.OBSCURED


def invisible(conditions: frozenset[str]) -> bool:
    """Whether a creature is invisible, and gains from it."""
    return "invisible" in conditions and "outlined" not in conditions


def shares_air(observer: Creature[S], look: Look) -> bool:
    """Whether sound, scent and special senses can pass: neither burrows, and the subject is not ethereal."""
    return present(look.conditions) and "burrowing" not in observer.conditions


def share_ground(observer: Creature[S], look: Look) -> bool:
    """Whether tremors can pass between them."""
    return (observer.conditions | look.conditions).isdisjoint(OFF_THE_GROUND)


def special_ranges(observer: Creature[S]) -> list[float]:
    """The range of each of its special senses."""
    return [sense.range for sense in observer.senses.special]


def special_sense(observer: Creature[S], look: Look, facts: Facts, *, precise: bool) -> str:
    """The name of its first precise, or imprecise, special sense that reaches the subject. Empty if none does."""
    if in_line(look, facts) and look.creature and "dead" not in look.conditions and shares_air(observer, look):
        for sense in observer.senses.special:
            if sense.name == "tremorsense" and not share_ground(observer, look):
                continue
            if sense.precise == precise and within(facts.near, sense.range):
                return sense.name or "a special sense"
    return ""

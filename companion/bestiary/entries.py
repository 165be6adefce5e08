"""A pattern's figures under one rule system."""

from dataclasses import dataclass

from companion.bestiary import notes
from companion.bestiary.derived import CONVERSIONS
from companion.bestiary.pattern import Pattern
from companion.bestiary.srd import EDITIONS
from companion.importers.creatures import SIZES, CreatureProfile, FifthEdition
from companion.importers.result import ImportReport
from companion.rules import registry
from companion.rules.crossing import are_kin
from companion.rules.traits import SMELL_RANGE
from protocol.base import Json
from protocol.figures import Figures

FIFTH = "dnd5e-2014"
_WEIGH_KEEN_SENSES = CONVERSIONS.keys() - {"necrocarcerus"}


@dataclass(frozen=True, slots=True)
class Entry:
    """A creature of the bestiary, ready to place under the rules that were asked for."""

    name: str
    source: str
    source_title: str
    figures: Figures
    notes: tuple[str, ...]
    """What was guessed, and the traits that are the GM's to play."""


def entry(pattern: Pattern, source: str, ruleset: str) -> Entry:
    """`ruleset` may be any name. Under house rules that build on none of ours, it has no stats."""
    profile = _profile(pattern)
    traits = profile.stats[FIFTH].get("traits", ())
    keen = [sense for sense in ("sight", "hearing", "smell") if f"keen-{sense}" in traits]
    profile.stats |= {name: convert(pattern, keen) for name, convert in CONVERSIONS.items()}
    fitting = _fitting(profile, ruleset)
    if fitting == "pf2e" and "smell" in keen:
        profile.add_sense("scent", SMELL_RANGE)

    # Kindred rules convert stats as the scene changes to them, so one set serves them all.
    others = {name: profile.stats[name] for name in (FIFTH, *CONVERSIONS) if not are_kin(ruleset, name)}
    stats = _brief(fitting, profile.stats[fitting]) if fitting else {}
    fields = profile.token_fields(FIFTH, ImportReport()) | {
        "name": pattern.name,
        "size": SIZES[pattern.size],
        "speed": pattern.speed,
        "stats": stats,
        "other_systems": {name: _brief(name, each) for name, each in others.items()},
    }
    played = [f"keen-{sense}" for sense in keen] if fitting in _WEIGH_KEEN_SENSES else stats.get("traits", ())
    told = (*_origin(source, fitting, ruleset), *notes.of_traits(pattern, played))
    return Entry(pattern.name, source, EDITIONS.get(source, "Races and classes"), Figures.model_validate(fields), told)


def _profile(pattern: Pattern) -> CreatureProfile:
    profile = CreatureProfile()
    for sense, feet in pattern.senses.items():
        profile.add_sense(sense, feet)
    scores = dict[str, float](pattern.scores)
    numbers = FifthEdition(scores, pattern.proficiency, pattern.watching, pattern.sneaking, pattern.passive)
    numbers.fill(profile, [name for name in pattern.traits if name != "Hover"], monster=True)
    if pattern.passive == 10 + pattern.perception:  # Left unstated, it follows the GM's edits.
        for stats in profile.stats.values():
            del stats["passive"]
    innate = {"flying": pattern.aloft, "blinded": "Blind Beyond" in pattern.traits}
    profile.conditions.update(name for name, has in innate.items() if has)
    return profile


def _fitting(profile: CreatureProfile, ruleset: str) -> str | None:
    """The system whose stats serve under `ruleset`: itself, or the one that house rules build on."""
    system = registry.systems().get(ruleset)
    bases = (
        name for name in profile.stats if system and issubclass(system.stats_model, registry.find(name).stats_model)
    )
    return ruleset if ruleset in profile.stats else next(bases, None)


def _brief(system: str, stats: Json) -> Json:
    """Without what is the default anyway. The first figure stays, since no stats at all would mean none are known."""
    fields = registry.find(system).stats_model.model_fields
    brief = {name: value for name, value in stats.items() if name not in fields or value != fields[name].default}
    return brief or dict([next(iter(stats.items()))])


def _origin(source: str, fitting: str | None, ruleset: str) -> list[str]:
    if fitting is None:
        return ["It has no stats for these rules, and takes their defaults."]
    if source not in EDITIONS:
        return ["Its stats are derived from typical scores for its race and class. Any infravision is darkvision."]
    if fitting in CONVERSIONS or fitting == "perception-dc":
        title = registry.find(ruleset).title
        return [f"Its stats are derived from fifth edition for the rules in use, called “{title}”."]
    return []

"""Who and what is in the abbey. Each hidden thing is placed to be found in a different way."""

from protocol.base import Json

_GOBLIN: Json = {"label": "A goblin", "group": "goblins", "senses": {"darkvision": 60}, "stats": {"wisdom": 8}}

TOKENS: list[Json] = [
    {
        "id": "mira",
        "name": "Mira",
        "label": "A torchbearer",
        "at": (22.5, 52.5),
        "group": "party",
        "tags": ["intruder"],
        "light": {"bright": 20, "dim": 40, "color": "#ffb25e", "flicker": True},
        "stats": {"wisdom": 14, "skills": ["perception"]},
    },
    {
        "id": "wren",
        "name": "Wren",
        "label": "An elf",
        "at": (17.5, 42.5),
        "group": "party",
        "tags": ["intruder"],
        "senses": {"darkvision": 60, "hearing": 40},
        "stats": {"wisdom": 16, "dexterity": 17, "skills": ["perception", "deception"]},
    },
    {
        "id": "bram",
        "name": "Bram",
        "label": "A dwarf",
        "at": (17.5, 57.5),
        "group": "party",
        "tags": ["intruder"],
        "senses": {"darkvision": 60, "tremorsense": 15},
        "stats": {"wisdom": 12, "dexterity": 8},
    },
    {
        "id": "tobin",
        "name": "Tobin",
        "label": "A halfling",
        "at": (12.5, 47.5),
        "group": "party",
        "tags": ["intruder"],
        "senses": {"blindsight": 10},
        "stats": {"dexterity": 15},
    },
    # Behind rubble: Mira's passive score beats his Hide once her torch shines brightly on him.
    {**_GOBLIN, "id": "snikt", "name": "Snikt", "at": (72.5, 37.5), "hide": 12},
    # A fine Hide with only the dark for cover: light puts him in plain view.
    {**_GOBLIN, "id": "grub", "name": "Grub", "at": (92.5, 67.5), "hide": 20},
    # Well hidden and well covered: it takes a search, or her own arrow.
    {**_GOBLIN, "id": "vex", "name": "Vex", "label": "A goblin archer", "at": (102.5, 42.5), "hide": 18},
    {
        **_GOBLIN,
        "id": "sentry",
        "name": "Hob the sentry",
        "label": "A hobgoblin",
        "at": (52.5, 17.5),
        "stats": {"passive": 12},
    },
    # In thick fog: Bram feels it through the ground, and anyone may hear it when it moves.
    {
        "id": "crawler",
        "name": "The crawler",
        "label": "A many-legged thing",
        "at": (65, 85),
        "size": 10,
        "hide": 9,
    },
    # Invisible: only Tobin's blindsight shows it.
    {
        "id": "shade",
        "name": "The abbot's shade",
        "label": "A shade",
        "at": (137.5, 47.5),
        "conditions": ["invisible", "flying", "silent"],
        "hide": 8,
    },
    {"id": "ghoul", "name": "The ghoul", "label": "A ghoul", "at": (132.5, 77.5), "staged": True},
    {"id": "anselm", "name": "Brother Anselm", "label": "A captive monk", "at": (72.5, 12.5), "bystander": True},
]

OBJECTS: list[Json] = [
    {
        "id": "tracks",
        "name": "The goblins' tracks",
        "label": "Some small wet footprints",
        "at": (47.5, 47.5),
        "concealment": 11,
    },
    {
        "id": "pit",
        "kind": "trap",
        "name": "The pit trap",
        "label": "A covered pit",
        "at": (87.5, 52.5),
        "concealment": 13,
        "known_to": ["goblins"],
    },
]

TRIGGERS: list[Json] = [
    {
        "id": "draught",
        "name": "A draught from the secret door",
        "when": {"event": "entered-zone", "zone": "north-aisle", "group": "party", "difficulty": 12},
        "do": [{"type": "whisper", "text": "A cold draught slips from between the stones of the north wall."}],
    },
    {
        "id": "alarm",
        "name": "The sentry raises the alarm",
        "fires": "once",
        "when": {"event": "first-sight", "observer": "sentry", "tag": "intruder"},
        "do": [
            {"type": "put", "lights": [{"id": "beacon", "on": True}]},
            {"type": "noise", "token": "sentry", "text": "Intruders! Light the brazier!"},
        ],
    },
    {
        "id": "crash",
        "name": "The pit makes a din",
        "fires": "once",
        "when": {"event": "trap-sprung"},
        "do": [{"type": "noise", "at": [87.5, 52.5], "text": "Stone crashes into the dark."}],
    },
    {
        "id": "waking",
        "name": "The ghoul wakes",
        "fires": "once",
        "when": {"event": "came-within", "subject": "shade", "distance": 10, "group": "party"},
        "do": [
            {"type": "put", "tokens": [{"id": "ghoul", "staged": False}]},
            {"type": "whisper", "text": "Somewhere to the south, a stone lid scrapes."},
        ],
    },
]

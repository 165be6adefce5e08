"""Who and what is in the abbey. Each hidden thing is placed to be found in a different way."""

from protocol.base import Json

_BANDIT: Json = {"label": "A bandit", "group": "bandits", "stats": {"wisdom": 8}}


def _hero(order: int, name: str, label: str, at: tuple[float, float], **more: object) -> Json:
    return {"id": name.lower(), "name": name, "label": label, "at": at, "group": "party", "order": order, **more}


TOKENS: list[Json] = [
    # They wait beside the great door, where none of Mira's torchlight falls through it.
    _hero(
        0,
        "Mira",
        "A torchbearer",
        (27.5, 42.5),
        stats={"wisdom": 14, "dexterity": 14, "skills": ["perception", "deception"]},
    ),
    _hero(
        1,
        "Bram",
        "A dwarf",
        (22.5, 37.5),
        senses={"darkvision": 60, "tremorsense": 15},
        stats={"wisdom": 12, "dexterity": 12, "skills": ["deception"]},
    ),
    _hero(
        2,
        "Tobin",
        "A halfling",
        (17.5, 37.5),
        senses={"blindsight": 10},
        stats={"dexterity": 18, "skills": ["deception"]},
    ),
    _hero(
        3,
        "Wren",
        "An elf",
        (12.5, 37.5),
        senses={"darkvision": 60, "hearing": 40},
        stats={"wisdom": 12, "dexterity": 17, "skills": ["perception", "deception"]},
    ),
    # At his post behind the curtain, he hears the middle of the nave. Only a noise gets him out of the way.
    {
        **_BANDIT,
        "id": "hob",
        "name": "Hob",
        "label": "A sentry",
        "at": (57.5, 27.5),
        "stats": {"wisdom": 6},
        "duty": {},
    },
    # Her lantern comes to the altar, and so lights the nave, about a minute and a half into each round.
    {
        **_BANDIT,
        "id": "odda",
        "name": "Odda",
        "label": "A lantern-bearer",
        "at": (127.5, 65),
        "duty": {
            "route": [(127.5, 65), (102.5, 85), (135, 47.5), (112.5, 50)],
            "waits": [0, 30, 35, 6],
        },
    },
    # Asleep behind rubble: Mira's passive score beats his Hide once her torch shines brightly on him.
    {**_BANDIT, "id": "snikt", "name": "Snikt", "at": (72.5, 37.5), "hide": 12, "conditions": ["asleep"], "duty": {}},
    # A fine Hide with only the dark for cover: light puts him in plain view.
    {**_BANDIT, "id": "grub", "name": "Grub", "at": (77.5, 97.5), "hide": 20},
    # Well hidden and well covered: it takes a search, or her own arrow.
    {**_BANDIT, "id": "vex", "name": "Vex", "label": "An archer", "at": (102.5, 17.5), "hide": 18},
    # The alarm calls them in.
    {**_BANDIT, "id": "rusk", "name": "Rusk", "at": (127.5, 35), "staged": True},
    {**_BANDIT, "id": "marl", "name": "Marl", "at": (142.5, 35), "staged": True},
    # In thick fog: Bram feels it through the ground, and anyone may hear it when it moves.
    {
        "id": "crawler",
        "name": "The crawler",
        "label": "A many-legged thing",
        "at": (62.5, 85),
        "size": 10,
        "hide": 9,
    },
    # Invisible: only Tobin's blindsight shows it.
    {
        "id": "shade",
        "name": "The shade",
        "label": "A shade",
        "at": (145, 62.5),
        "group": "bandits",
        "conditions": ["invisible", "flying", "silent"],
        "hide": 8,
    },
    {"id": "ghoul", "name": "The ghoul", "label": "A ghoul", "at": (140, 77.5), "staged": True},
    {"id": "anselm", "name": "Brother Anselm", "label": "A captive monk", "at": (75, 12.5), "bystander": True},
]

LIGHTS_CARRIED = {"mira": "torch", "odda": "hooded-lantern"}

OBJECTS: list[Json] = [
    {
        "id": "tracks",
        "name": "The bandits’ tracks",
        "label": "Some wet footprints",
        "at": (97.5, 32.5),
        "concealment": 11,
    },
    {
        "id": "pit",
        "kind": "trap",
        "name": "The pit trap",
        "label": "A covered pit",
        "at": (87.5, 52.5),
        "concealment": 13,
        "known_to": ["bandits"],
    },
]

TRIGGERS: list[Json] = [
    {
        "id": "reached",
        "name": "The party reaches the cell",
        "fires": "once",
        "when": {"event": "entered-zone", "zone": "rescue", "group": "party"},
        "do": [{"type": "whisper", "to": "group", "text": "Brother Anselm blesses you, and points at the lock."}],
    },
    {
        "id": "alarm",
        "name": "Reinforcements at an alarm",
        "fires": "once",
        "when": {"event": "alert-changed", "alert": "alarmed", "group": "bandits"},
        "do": [
            {"type": "put", "lights": [{"id": "beacon", "on": True}]},
            {"type": "call-in", "group": "bandits", "toward": "{observer}"},
        ],
    },
    {
        "id": "draught",
        "name": "A draught from the secret door",
        "when": {"event": "entered-zone", "zone": "north-aisle", "group": "party", "difficulty": 12},
        "do": [{"type": "whisper", "text": "A cold draught slips from between the stones of the north wall."}],
    },
    {
        "id": "crash",
        "name": "The pit makes a din",
        "fires": "once",
        "when": {"event": "trap-sprung", "subject": "pit"},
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

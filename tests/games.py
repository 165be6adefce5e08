"""Seeded random scenes and commands, for the property tests. Places are on a coarse grid, so rays often graze walls."""

import random

from companion.rules import registry

SYSTEMS = [
    *("perception-dc", "dnd5e-2014", "dnd5e-2024", "pf2e"),
    *("perception-score", "per-netbook", "necrocarcerus", "alacrity"),
]
CONDITIONS = [
    *("advantage", "asleep", "blinded", "dead", "deafened", "distracted", "flying", "invisible"),
    *("outlined", "silent", "tailing", "unconscious", "vigilant", "burrowing", "ethereal", "petrified"),
    *("total-cover", "concealed", "hidden", "undetected"),
]
_STATS = {
    "pf2e": ("perception", 0, 12),
    "perception-score": ("perception", 6, 18),
    "per-netbook": ("per", 4, 18),
    "necrocarcerus": ("hide_in_shadows", 0, 60),
    "alacrity": ("mind", 20, 90),
}
EFFECTS = ["torch", "darkness", "fog-cloud", "silence", "invisibility", "faerie-fire", "pass-without-trace"]
VERDICTS = ["reveal", "hint", "deny"]
SIDE = 80


class Author:
    """Makes things and commands within one square region, with ids that start with `prefix`."""

    def __init__(self, seed, ruleset, prefix="", left=0, groups=("party", "foes", None)):
        self.rng = random.Random(f"{seed} {ruleset} {prefix}")
        self.ruleset, self.prefix, self.left, self.groups = ruleset, prefix, left, groups
        counts = {"tokens": 7, "walls": 10, "lights": 3, "zones": 2, "objects": 3, "triggers": 3}
        self.ids = {kind: [f"{prefix}{kind[:-1]}{n}" for n in range(count)] for kind, count in counts.items()}

    def chance(self, odds):
        return self.rng.random() < odds

    def pick(self, kind="tokens"):
        return self.rng.choice(self.ids[kind])

    def point(self, step=2.5):
        cells = int(SIDE / step)
        return [self.left + step * self.rng.randint(1, cells - 1), step * self.rng.randint(1, cells - 1)]

    def some(self, odds, **fields):
        return {name: value for name, value in fields.items() if self.chance(odds)}

    def stats(self):
        name, low, high = _STATS.get(self.ruleset, ("wisdom", 6, 20))
        return {name: self.rng.randint(low, high)}

    def total(self):
        return {"total": self.rng.randint(1, 22)} if registry.find(self.ruleset).totals and self.chance(0.6) else {}

    def glow(self):
        rng = self.rng
        extra = self.some(0.15, darkness=True, angle=90, daylight=True, flicker=True, priority=1, on=False)
        return {"bright": rng.choice([0, 10, 20]), "dim": rng.choice([15, 40]), "facing": rng.choice([0, 135])} | extra

    def token(self, id):
        rng = self.rng
        senses = self.some(0.15, darkvision=60, blindsight=10, tremorsense=30, truesight=20, scent=30, hearing=60)
        senses |= self.some(0.1, special=[{"name": "lifesense", "range": 20, "precise": self.chance(0.5)}])
        conditions = [name for name in CONDITIONS if self.chance(0.025)]
        token = {"id": id, "at": self.point(), "group": rng.choice(self.groups), "stats": self.stats()}
        token |= {"name": f"Name of {id}", "senses": senses, "conditions": conditions}
        token |= self.some(0.3, hide=self.total().get("total", True), light=self.glow(), label="A shape", facing=90)
        return token | self.some(0.07, size=10, staged=True, bystander=True, elevation=10, cover="half", notice=30)

    def wall(self, id):
        rng, a = self.rng, self.point(5)
        b = rng.choice([[a[0], min(a[1] + 20, SIDE - 5)], [min(a[0] + 20, self.left + SIDE - 5), a[1]], self.point(5)])
        wall = {"id": id, "a": a, "b": b} | self.some(0.1, sight="limited", sound="open", light="open", bottom=2)
        wall |= self.some(0.2, top=rng.choice([3, 5, 8])) | self.some(0.05, sound="limited", one_way="left")
        wall |= self.some(0.1, a=[a[0] + 0.3, a[1]])
        door = rng.choice([None, None, "closed", "closed", "open", "locked"])
        return wall | {"door": door, "secret": bool(door) and self.chance(0.4), "concealment": rng.randint(5, 16)}

    def light(self, id):
        return {"id": id, "at": self.point()} | self.glow()

    def zone(self, id):
        kinds = self.some(0.3, obscures=self.rng.choice(["light", "heavy"]), cover="three-quarters", ambient="dim")
        return {"id": id, "polygon": [self.point(5) for _ in range(3)]} | kinds | self.some(0.1, silence=True, rung=-20)

    def object(self, id):
        thing = {"id": id, "at": self.point(), "kind": self.rng.choice(["trap", "clue"]), "trigger": 7.5, "armed": True}
        return thing | {"concealment": self.rng.randint(2, 18)} | self.some(0.2, known_to=[self.groups[-2]])

    def trigger(self, id):
        rng, zone = self.rng, {"zone": self.pick("zones"), "group": self.groups[0]}
        when = rng.choice(
            [
                {"event": "entered-zone", **zone} | self.some(0.5, difficulty=10),
                {"event": "left-zone", **zone},
                {"event": "came-within", "subject": self.pick("objects"), "distance": 20, "observer": self.pick()},
                {"event": "hidden-creature-detected", "observer": self.pick()},
                {"event": "first-sight", "observer": self.pick()},
                {"event": "creature-noticed", "observer": self.pick(), "hiding_too": self.chance(0.8)},
                {"event": "light-changed", "observer": self.pick()},
            ]
        )
        actions = [
            {"type": "whisper", "text": "{observer} senses something"},
            {"type": "halt"},
            {"type": "custom", "name": "gong"},
            {"type": "put", "lights": [self.light(self.pick("lights"))]},
            {"type": "move", "token": self.pick(), "path": [self.point()]} | self.some(0.3, teleport=True),
        ]
        return {"id": id, "when": when, "fires": rng.choice(["once", "always"]), "do": rng.sample(actions, 2)}

    def things(self):
        return {kind: [getattr(self, kind[:-1])(id) for id in ids] for kind, ids in self.ids.items()}

    def document(self, id):
        ambient = self.rng.choice(["bright", "dim", "dim", "dark"])
        options = {"sharing": self.rng.choice(["presence", "location", "none"])}
        header = {
            "id": id,
            "width": 400,
            "height": 100,
            "ruleset": self.ruleset,
            "ambient": ambient,
            "options": options,
        }
        return header | self.things()

    def put(self):
        kind = self.rng.choice(["tokens", *self.ids])
        id = self.pick(kind)
        thing = getattr(self, kind[:-1])(id)
        if kind == "tokens" and self.chance(0.6):
            field = self.rng.choice(["conditions", "stats", "at", "group", "staged", "label", "hide", "light"])
            thing = {"id": id, field: thing.get(field)}
        return {"type": "put", kind: [thing]}

    def move(self, token=None):
        path = [self.point() for _ in range(self.rng.randint(1, 2))]
        return {"type": "move", "token": token or self.pick(), "path": path} | self.some(0.3, halt=False, route=True)

    def acts(self, token, other):
        """One of each command that a player may give too."""
        return [
            self.move(token),
            {"type": "hide", "token": token},
            {"type": "unhide", "token": token},
            {"type": "search", "token": token} | self.some(0.3, at=self.point(), group=True),
            {"type": "attack", "token": token, **self.rng.choice([{"target": other}, {"at": self.point()}])},
            {"type": "noise", "token": token, "kind": self.rng.choice(["sound", "speech"])}
            | self.some(0.3, text="Oi", range=120),
            {"type": "point-out", "token": token, "subject": other},
            {"type": "attempt", "token": token},
            {"type": "sheet", "token": token},
            {"type": "route", "token": token, "to": self.point()} | self.some(0.2, via=[self.point()]),
            {"type": "peek", "token": token} | self.some(0.5, wall=self.pick("walls")),
            {"type": "march", "tokens": [token, *self.rng.sample(self.ids["tokens"][:2], 1)], "path": [self.point()]}
            | self.some(0.3, halt=False, route=True),
            self.rng.choice(
                [
                    {"type": "apply-effect", "token": token, "name": self.rng.choice(["torch", "candle", "light"])},
                    {"type": "end-effect", "token": token},
                    {"type": "take-cover", "token": token},
                    {"type": "create-diversion", "token": token},
                ]
            ),
        ]

    def put_on_duty(self, token):
        route = [self.point() for _ in range(self.rng.choice([0, 2, 2, 3]))]
        duty = {"route": route, "waits": [self.rng.choice([0, 0, 4]) for _ in route]}
        duty["foes"] = self.rng.choice([[], ["nobody"], ["nobody"], [self.groups[-1] or "foes"]])
        return {"type": "put", "tokens": [{"id": token, "duty": duty, "speed": self.rng.choice([20, 30, 45])}]}

    def living(self):
        """Guards, effects and the GM's say, for this author's things."""
        rng, token = self.rng, self.pick()
        place = rng.choice([{"token": token}, {"at": self.point()}])
        subject = self.pick(rng.choice(["tokens", "objects"]))
        return rng.choice(
            [
                *(self.put_on_duty(token),) * 3,
                {"type": "set-alert", "tokens": [token], "alert": rng.choice(["calm", "suspicious", "alarmed"])},
                {"type": "call-in", "group": self.groups[-2] or self.groups[0]} | self.some(0.5, at=self.point()),
                {"type": "sneak", "tokens": rng.sample(self.ids["tokens"], 3)},
                {"type": "close-up", "tokens": rng.sample(self.ids["tokens"], 3)},
                *({"type": "apply-effect", "name": rng.choice(EFFECTS), "seconds": rng.randint(1, 40)} | place,) * 2,
                {"type": "set-duration", "thing": self.pick(rng.choice(["lights", "zones"])), "seconds": 20},
                {"type": "decide", "observer": token, "subject": subject, "verdict": rng.choice(VERDICTS)},
                {"type": "whisper", "tokens": [token], "text": "Psst"},
            ]
        )

    def by_name(self, token):
        """Authors with a prefix have creatures of their own, so that they take no number from another's."""
        name = self.rng.choice(["Wolf", "Azer"] if self.prefix else ["Goblin", "Grimlock", "Fire Elemental"])
        add = {"type": "add-creature", "name": name, "at": self.point(5), "group": self.groups[1] or "foes"}
        return self.rng.choice(
            [
                add | self.some(0.3, count=2, hide=True, staged=True),
                {"type": "replace-figures", "tokens": [token], "name": self.rng.choice(["Goblin", "Scout"])},
            ]
        )

    def step_up_and_peek(self, token):
        """A peek must be close by, so the token is first put in a known place, perhaps before a new door."""
        (x, y), door = self.point(), self.pick("walls")
        put = {"type": "put", "tokens": [{"id": token, "at": [x, y]}]}
        if self.chance(0.5):
            peek = {"at": [x + self.rng.choice([-2, 2]), y + self.rng.choice([-2, 2])]}
        else:
            wall = {"id": door, "a": [x + 2, y - 2.5], "b": [x + 2, y + 2.5], "door": "closed", "secret": False}
            put, peek = put | {"walls": [wall]}, {"wall": door}
        return {"type": "batch", "commands": [put, {"type": "peek", "token": token, **peek}]}

    def sneak_at_the_table(self, token):
        """Never for the last move. That reads the steps to undo, which an export lacks and twins do not share."""
        return {"type": "give-sneak", "token": token, "total": self.rng.randint(1, 30)}

    def local(self):
        """A command that touches only this author's things."""
        rng, token = self.rng, self.pick()
        subject = self.pick(rng.choice(["tokens", "tokens", "objects"]))
        whom = {"subject": subject, "observer": token}
        level = {"level": rng.choice(["aware", "located"])}
        check = rng.choice([*registry.find(self.ruleset).checks, "none"])
        commands = [
            *(self.move() for _ in range(5)),
            *(self.put() for _ in range(5)),
            *self.acts(token, self.pick()),
            self.move() | {"teleport": True},
            self.step_up_and_peek(token),
            self.sneak_at_the_table(token),
            *(self.living() for _ in range(5)),
            {"type": "remove", "ids": [self.pick(rng.choice(list(self.ids)))]},
            {"type": "set-door", "wall": self.pick("walls"), "state": rng.choice(["open", "closed", "locked"])},
            {"type": "cut-wall", "wall": {"id": self.pick("walls"), "a": self.point(), "b": self.point()}},
            {"type": "mend-wall", "wall": self.pick("walls")},
            {"type": "duplicate", "ids": [self.pick(rng.choice(["tokens", "walls", "lights", "objects"]))]},
            {"type": "hide", "token": token, "force": True}
            | self.total()
            | self.some(0.2, object=self.pick("objects"), secret=True),
            {"type": "noise", "at": self.point(), "loudness": 50},
            {"type": "reveal"} | whom | self.some(0.3, lasting=True, **level),
            {"type": "conceal", "level": rng.choice(["unaware", "aware", "located"])} | whom,
            {"type": "clear-override"} | whom,
            {"type": "forget", "observer": token} | self.some(0.5, subject=subject),
            {"type": "allow-rolls", "tokens": [token]},
            {"type": "check", "token": token, "name": check},
            {"type": "generate", "token": token},
            self.by_name(token),
            {"type": "batch", "commands": [self.move(), self.put()]},
        ]
        return rng.choice(commands)

    def query(self):
        token, other = self.pick(), self.pick(self.rng.choice(["tokens", "tokens", "objects"]))
        squares = {"origin": [self.left, 0], "columns": 6, "rows": 6, "size": 12.5}
        return self.rng.choice(
            [
                {"type": "explain", "observer": token, "subject": other},
                {"type": "explain", "observer": other, "subject": token},
                {"type": "levels", "observers": [token]},
                {"type": "hiding-map", "token": token, "group": self.groups[0], **squares},
                {"type": "what-if", "command": self.move()},
                {"type": "what-if", "command": self.put()},
                {"type": "odds", "tokens": [token], "path": [self.point()]} | self.some(0.5, hide=True),
                {"type": "history", "creature": token},
                {"type": "export-scene"},
            ]
        )

    def scene_wide(self):
        return self.rng.choice(
            [
                {"type": "set-scene", "ambient": self.rng.choice(["bright", "dim", "dark"])},
                {"type": "set-scene", "options": {"trust_totals": self.chance(0.5)}, "daylight": self.chance(0.5)},
                {"type": "start-combat", "tokens": self.rng.sample(self.ids["tokens"], 4)},
                {"type": "next-round"},
                {"type": "end-combat"},
                {"type": "new-outing"},
                {"type": "forget", "ground": True},
                *({"type": "advance", "seconds": self.rng.randint(1, 12)},) * 3,
                {"type": "set-scene", "approval": self.chance(0.6), "paused": self.chance(0.1)},
            ]
        )

    # What reaches beyond one author's things.

    def audience(self):
        """One token, one group or everyone."""
        groups = [group for group in self.groups if group]
        return self.rng.choice([{"observer": self.pick()}, {"group": self.rng.choice(groups)}, {}])

    def override(self):
        rng = self.rng
        whom = {"subject": self.pick(rng.choice(["tokens", "tokens", "tokens", "objects", "walls"]))} | self.audience()
        return rng.choice(
            [
                {"type": "reveal"} | whom | self.some(0.4, lasting=True, level=rng.choice(["aware", "located"])),
                {"type": "conceal", "level": rng.choice(["unaware", "aware", "located"])} | whom,
                {"type": "clear-override"} | whom,
            ]
        )

    def transfer(self, to, tokens=None):
        """By default, of some of its own tokens. They arrive in this author's region."""
        tokens = tokens or self.rng.sample(self.ids["tokens"], self.rng.choice([1, 1, 3]))
        return {"type": "transfer", "tokens": tokens, "to": to, "at": self.point()} | self.some(0.8, without_stats=True)

    def stairs(self, to):
        """Triggers that send tokens to another scene or fail, as tokens walk, come and go."""
        rng, name = self.rng, f"{self.prefix}stairs"
        clash = {"type": "put", "lights": [self.light(name)], "objects": [self.object(name)]}
        down = self.transfer(to, [rng.choice(["{observer}", "{group}"])])
        triggers = [
            ({"event": "entered-zone", "zone": self.pick("zones")}, [down, {"type": "whisper", "text": "Down"}]),
            ({"event": "attack-made"}, [down]),
            ({"event": "things-changed", "subject": self.pick()}, [self.transfer(to, ["{subject}"])]),
            ({"event": "things-changed"}, [self.move("{subject}"), clash]),
            ({"event": "things-removed"}, [{"type": "unhide", "token": "{subject}"}, self.scene_wide()]),
        ]
        return [
            {"id": f"{name}{n}", "when": when, "do": actions, "fires": rng.choice(["once-per-token", "always"])}
            for n, (when, actions) in enumerate(triggers)
        ]

"""The campaign's name and rules, and its roster."""

import secrets

from companion import bestiary, roster
from companion.engine import figures, merge, without_nulls
from companion.importers.systems import DEFAULT, rules_in_use
from companion.roster import Character
from companion.rules import registry, rolling_up
from companion.rules.dice import KeyedDice
from companion.server import heroes
from companion.server.call import Call
from companion.server.campaign import Campaign, Details
from companion.server.handlers.importing import scenes_in_use
from protocol.base import Json
from protocol.campaign import DeleteCharacter, FindCreatures, PutCharacter, RollUp, SetCampaign
from protocol.commands import Put
from protocol.errors import Refusal, validate
from protocol.figures import Figures


def _rules(campaign: Campaign, asked: str | None = None) -> str:
    if chosen := asked or campaign.ruleset:
        return registry.find(chosen).name
    in_use = rules_in_use(scenes_in_use(campaign, None))
    return in_use.name if in_use else DEFAULT


def get_campaign(call: Call, command: object) -> Json:
    campaign, ruleset, tokens = call.campaign, _rules(call.campaign), dict[str, dict[str, str]]()
    for scene in campaign.scenes.values():
        for hero, token in scene.summary.heroes.items():
            tokens.setdefault(hero, {})[scene.id] = token
    characters = [
        {
            "id": id,
            "hero": each.hero,
            "resting": each.resting,
            "figures": (own := each.under(ruleset)).plain(),
            "summary": roster.summary(own, ruleset),
            "seats": list(each.seats),
            "tokens": tokens.get(id, {}),
        }
        for id, each in campaign.roster.in_order()
    ]
    chosen = campaign.ruleset is not None
    return {"name": campaign.details.name, "ruleset": ruleset, "chosen": chosen, "characters": characters}


def set_campaign(call: Call, command: SetCampaign) -> Json:
    ruleset = command.ruleset and registry.find(command.ruleset).name
    given = {"name": (command.name or "").strip() or None, "ruleset": ruleset}
    changes = {name: value for name, value in given.items() if name in command.model_fields_set}
    call.save_details(Details(**vars(call.campaign.details) | changes))
    return {}


def find_creatures(call: Call, command: FindCreatures) -> Json:
    found = call.campaign.roster.search(command.text, _rules(call.campaign, command.ruleset), command.limit)
    return {"creatures": found, "credit": bestiary.CREDIT}


def roll_up(call: Call, command: RollUp) -> Json:
    system, dice = registry.find(_rules(call.campaign, command.ruleset)), KeyedDice(secrets.token_bytes(32), ())
    return rolling_up.roll_up(system(system.options_model()), command.stats, command.params, command.faces, dice)


def put_character(call: Call, command: PutCharacter) -> Json:
    campaign = call.campaign
    old = None if command.character is None else campaign.roster.character(command.character)
    id = command.character or secrets.token_hex(8)
    new = old or Character(figures=Figures(), ruleset=DEFAULT)
    new = new.model_copy(update=command.model_dump(include={"hero", "resting"}, exclude_none=True))
    if command.scene is not None and command.token is not None:
        new = _from_token(call, id, new, command.scene, command.token)
    elif command.figures is not None or old is None:
        ruleset = _rules(campaign, command.ruleset)
        changed = _changed(new.under(ruleset), command, ruleset, is_new=old is None)
        new = new.model_copy(update={"figures": changed, "ruleset": ruleset})
    if command.seats and not new.hero:
        raise Refusal("invalid", "seats: only a hero can be held. Give a seat a monster's token instead.").worded(
            "Only a hero can be given to a player here. Give them the monster where it stands instead."
        )
    if command.seats is not None or not new.hero:
        seats = {campaign.seats.by_name(name).name for name in command.seats or ()}
        new = new.model_copy(update={"seats": tuple(sorted(seats))})
    if new.hero:
        new = new.model_copy(update={"seats": campaign.seats.with_party_watchers(new.seats)})
    if (old is None or old.name != new.name) and set(campaign.roster.named(new.name)) - {id}:
        raise Refusal("conflict", f"The roster already has a character called {new.name}.")
    call.save_character(id, new)
    if new.hero and command.scene is not None:
        call.apply(Put(scene=command.scene, tokens=[{"id": command.token, "character": id, "name": new.name}]))
    heroes.follow_roster(call, {id})
    return {"character": id}


def _from_token(call: Call, id: str, character: Character, scene: str, token: str) -> Character:
    game = call.game(scene)
    own, is_hero = game.figures(token), game.scene.tokens[token].character
    if character.hero and is_hero not in (None, id):
        raise Refusal("conflict", f"{own.name or token} is on the roster already.").worded(
            f"{own.name or 'That creature'} is on the roster already."
        )
    named = own.model_copy(update={"name": own.name or own.label or token})
    seats = tuple(sorted({*character.seats, *game.scene.holders.get(token, ())}))
    own_order = game.scene.tokens[token].order
    order = own_order if character.hero and own_order is not None else character.order
    return character.model_copy(update={"figures": named, "ruleset": game.ruleset, "seats": seats, "order": order})


def _changed(old: Figures, command: PutCharacter, ruleset: str, *, is_new: bool) -> Figures:
    patch = {name: value for name, value in (command.figures or {}).items() if name != "group"}
    new = validate(Figures, without_nulls(patch if command.replace else merge(old.plain(), patch)), "figures")
    if is_new or command.replace:
        new = figures.replaced(new if is_new else old, new, ruleset, same_creature=True)
    if not (name := " ".join((new.name or "").split())):
        raise Refusal("invalid", "figures.name: a character needs a name.")
    validate(registry.find(ruleset).stats_model, new.stats, "figures.stats")
    for other in sorted(new.other_systems.keys() & registry.systems().keys()):
        validate(registry.find(other).stats_model, new.other_systems[other], f"figures.other_systems.{other}")
    return figures.checked(new.model_copy(update={"name": name}))


def delete_character(call: Call, command: DeleteCharacter) -> Json:
    call.campaign.roster.character(command.character)
    call.save_character(command.character, None)
    heroes.follow_roster(call, {command.character})
    return {}

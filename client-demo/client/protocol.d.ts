// Generated from the Python models by `make schema`. Do not edit.

export type Point = [number, number];

export type Code = "invalid" | "unauthorized" | "forbidden" | "not-found" | "conflict" | "needs-confirming" | "blocked" | "cannot-hide" | "paused" | "expired" | "too-large" | "rate-limited" | "unavailable" | "internal";

export type LevelName = "unaware" | "aware" | "located" | "seen";

/** Each command, by its type. */
export interface Commands {
  "hello": Hello;
  "subscribe": Subscribe;
  "unsubscribe": Unsubscribe;
  "follow-campaign": FollowCampaign;
  "create-scene": CreateScene;
  "list-scenes": ListScenes;
  "delete-scene": DeleteScene;
  "create-seat": CreateSeat;
  "list-seats": ListSeats;
  "set-seat": SetSeat;
  "delete-seat": DeleteSeat;
  "list-systems": ListSystems;
  "server-info": ServerInfo;
  "qr-code": QrCode;
  "upload": Upload;
  "import-file": ImportFile;
  "store-picture": StorePicture;
  "read-stat-block": ReadStatBlock;
  "share": Share;
  "get-campaign": GetCampaign;
  "set-campaign": SetCampaign;
  "put-character": PutCharacter;
  "delete-character": DeleteCharacter;
  "find-creatures": FindCreatures;
  "roll-up": RollUp;
  "log": ReadLog;
  "put": Put;
  "remove": Remove;
  "set-scene": SetScene;
  "set-door": SetDoor;
  "move": Move;
  "transfer": Transfer;
  "hide": Hide;
  "unhide": Unhide;
  "search": Search;
  "attack": Attack;
  "noise": Noise;
  "point-out": PointOut;
  "attempt": Attempt;
  "reveal": Reveal;
  "conceal": Conceal;
  "clear-override": ClearOverride;
  "forget": Forget;
  "queue-rolls": QueueRolls;
  "allow-rolls": AllowRolls;
  "start-combat": StartCombat;
  "next-round": NextRound;
  "end-combat": EndCombat;
  "new-outing": NewOuting;
  "peek": Peek;
  "check": Check;
  "generate": Generate;
  "march": March;
  "close-up": CloseUp;
  "sneak": Sneak;
  "give-sneak": GiveSneak;
  "take-cover": TakeCover;
  "create-diversion": CreateDiversion;
  "advance": Advance;
  "apply-effect": ApplyEffect;
  "end-effect": EndEffect;
  "set-duration": SetDuration;
  "set-alert": SetAlert;
  "call-in": CallIn;
  "decide": Decide;
  "whisper": SendWhisper;
  "take-stairs": TakeStairs;
  "batch": Batch;
  "cut-wall": CutWall;
  "mend-wall": MendWall;
  "duplicate": Duplicate;
  "add-creature": AddCreature;
  "add-party": AddParty;
  "replace-figures": ReplaceFigures;
  "set-situation": SetSituation;
  "add-stairs": AddStairs;
  "reset-scene": ResetScene;
  "undo": Undo;
  "redo": Redo;
  "explain": Explain;
  "sheet": Sheet;
  "route": Route;
  "odds": Odds;
  "levels": Levels;
  "hiding-map": HidingMap;
  "who-notices": WhoNotices;
  "what-if": WhatIf;
  "history": History;
  "export-scene": ExportScene;
  "view-as": ViewAs;
  "retell": Retell;
  "foundry-open": FoundryOpen;
  "foundry-sync": FoundrySync;
  "foundry-act": FoundryAct;
  "foundry-aim": FoundryAim;
  "foundry-show": FoundryShow;
  "foundry-clock": FoundryClock;
  "foundry-walk": FoundryWalk;
  "foundry-deed": FoundryDeed;
}

/** The `data` of each command's result. */
export interface Results {
  "hello": Welcome;
  "subscribe": Subscribed;
  "unsubscribe": Record<string, never>;
  "follow-campaign": Record<string, never>;
  "create-scene": SceneCreated;
  "list-scenes": Scenes;
  "delete-scene": SceneDeleted;
  "create-seat": SeatKey;
  "list-seats": Seats;
  "set-seat": SeatKey;
  "delete-seat": Record<string, never>;
  "list-systems": Systems;
  "server-info": About;
  "qr-code": Qr;
  "upload": Record<string, never>;
  "import-file": Imported;
  "store-picture": Picture;
  "read-stat-block": TokenFields;
  "share": About;
  "get-campaign": CampaignEntry;
  "set-campaign": Record<string, never>;
  "put-character": CharacterSaved;
  "delete-character": Record<string, never>;
  "find-creatures": Creatures;
  "roll-up": Generated;
  "log": Log;
  "put": Record<string, never>;
  "remove": Record<string, never>;
  "set-scene": Record<string, never>;
  "set-door": Record<string, never>;
  "move": Moved;
  "transfer": Transferred;
  "hide": Hid;
  "unhide": Record<string, never>;
  "search": Searched;
  "attack": Attacked;
  "noise": Sounded;
  "point-out": Record<string, never>;
  "attempt": Attempted;
  "reveal": Record<string, never>;
  "conceal": Record<string, never>;
  "clear-override": Record<string, never>;
  "forget": Record<string, never>;
  "queue-rolls": Record<string, never>;
  "allow-rolls": Record<string, never>;
  "start-combat": Surprised;
  "next-round": Record<string, never>;
  "end-combat": Record<string, never>;
  "new-outing": Record<string, never>;
  "peek": Record<string, never>;
  "check": Checked;
  "generate": Generated;
  "march": Marched;
  "close-up": ClosedUp;
  "sneak": Sneaked;
  "give-sneak": SneakGiven;
  "take-cover": Record<string, never>;
  "create-diversion": Hid;
  "advance": Advanced;
  "apply-effect": Applied;
  "end-effect": Record<string, never>;
  "set-duration": Record<string, never>;
  "set-alert": Record<string, never>;
  "call-in": Record<string, never>;
  "decide": Record<string, never>;
  "whisper": Record<string, never>;
  "take-stairs": StairsTaken;
  "batch": Batched;
  "cut-wall": WallCut;
  "mend-wall": Record<string, never>;
  "duplicate": Duplicated;
  "add-creature": Added;
  "add-party": Added;
  "replace-figures": Record<string, never>;
  "set-situation": Answer;
  "add-stairs": StairsAdded;
  "reset-scene": Record<string, never>;
  "undo": Reverted;
  "redo": Reverted;
  "explain": Explanation;
  "sheet": CharacterSheet;
  "route": Routed;
  "odds": Chances;
  "levels": LevelTable;
  "hiding-map": HidingSquares;
  "who-notices": Answer;
  "what-if": Preview;
  "history": Entries;
  "export-scene": Exported;
  "view-as": Viewed;
  "retell": Retold;
  "foundry-open": FoundryOpened;
  "foundry-sync": FoundrySynced;
  "foundry-act": FoundryActed;
  "foundry-aim": FoundryAimed;
  "foundry-show": FoundryShown;
  "foundry-clock": FoundryClocked;
  "foundry-walk": FoundryWalked;
  "foundry-deed": FoundryAnswer;
}

/** What a command takes besides its `type` and `id`. */
export type Fields<T extends keyof Commands> = Omit<Commands[T], "type" | "id">;

/** The server. */
export interface About {
  version: string;
  /** Other devices cannot reach it. */
  loopback_only: boolean;
  /** The address to put in invitations, if it knows one. */
  url?: string | null;
  webhooks: WebhookStatus[];
  /** Only for the server's own GM. */
  sharing?: Sharing | null;
}

/** A token took up an exploration activity, or gave it up. Sent to the GM and to its own seats. */
export interface ActivityChanged {
  type: "activity-changed";
  line?: Line | null;
  token: string;
  /** Its title. Absent if the token now has none. */
  activity?: string | null;
}

/** Place creatures from the campaign's roster or the bestiary, on `at` and the squares around it. */
export interface AddCreature {
  type: "add-creature";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** In any letter case. The campaign's own come before the bestiary's. */
  name: string;
  source?: string | null;
  at: Point;
  /** @default 1 */
  count?: number;
  /** By default `party` for a hero, and `foes` for any other. */
  group?: string | null;
  /** What players who see one are told. */
  label?: string | null;
  /** Each starts hidden: with this total, or if true a roll. */
  hide?: number | boolean | null;
  /** @default false */
  staged?: boolean;
  /** @default false */
  bystander?: boolean;
}

/** Bring in the campaign's heroes, each with its players. Those who are here already stay as they are. */
export interface AddParty {
  type: "add-party";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Without it, each goes back to where it stood when it was called away. */
  at?: Point | null;
  /** By default, all but `resting`. */
  characters?: string[] | null;
}

/** Make stairs here and in another scene, each leading to the other. `undo` and `remove` take both ends. */
export interface AddStairs {
  type: "add-stairs";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  at?: Point | null;
  /** In place of `at`: stairs that are here already, and get a new far end. */
  stairs?: string | null;
  to: string;
  to_at: Point;
}

/** The creatures that were placed. */
export interface Added {
  /** Their ids. */
  tokens: string[];
}

/** Let time pass. It halts after a second in which something happens to the party, or a guard becomes alarmed. */
export interface Advance {
  type: "advance";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  seconds: number;
}

/** How far the clock got. */
export interface Advanced {
  time: number;
  /** Something happened in the last second that the GM should look at. */
  halted: boolean;
}

/** GM only: a guard grew suspicious, alarmed or calm. */
export interface AlertChanged {
  type: "alert-changed";
  line?: Line | null;
  token: string;
  alert: "calm" | "suspicious" | "alarmed";
  was: "calm" | "suspicious" | "alarmed";
  /** The creature that caused it, which the guard may not know. */
  subject?: string | null;
  /** Where it goes to look. */
  at?: Point | null;
  why: Why;
}

/** Let players roll `hide`, `search` and `attempt` anew, where they would keep an earlier roll. */
export interface AllowRolls {
  type: "allow-rolls";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Everyone by default. */
  tokens?: string[] | null;
}

/** How things stand in a mapless scene. */
export interface Answer {
  situation?: Situation | null;
  /** In order of name. */
  heroes: HeroAnswer[];
}

/** An effect has begun. */
export interface Applied {
  /** GM only: its id. */
  effect?: string | null;
}

/** Start one of the rule system's `effects`. A player may give its own tokens ordinary lights. */
export interface ApplyEffect {
  type: "apply-effect";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  name: string;
  token?: string | null;
  /** GM only. */
  at?: Point | null;
  /** In place of `at`: where this object or secret door is. GM only. */
  object?: string | null;
  /** In place of its usual duration. GM only. */
  seconds?: number | null;
}

/** The map's picture, stretched over the scene's size. */
export interface Art {
  asset?: string | null;
  /** The picture in base64, in a document. The server stores it and fills in `asset`. */
  data?: string | null;
  /** Whether players may have it. With `explored`, they get no `asset`, and only tiles of what they have seen. @default false */
  shared?: boolean | "explored";
}

/** A merge patch of a `Art`: maps merge, lists replace, null clears. */
export interface ArtPatch {
  asset?: string | null;
  /** The picture in base64, in a document. The server stores it and fills in `asset`. */
  data?: string | null;
  /** Whether players may have it. With `explored`, they get no `asset`, and only tiles of what they have seen. */
  shared?: boolean | "explored" | null;
}

/** Attack a creature or a guessed spot. It gives the attacker away. */
export interface Attack {
  type: "attack";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  target?: string | null;
  at?: Point | null;
  /** @default false */
  ranged?: boolean;
  /** Whether it hit, for traits that care. GM only. */
  hit?: boolean | null;
}

/** GM only. */
export interface AttackMade {
  type: "attack-made";
  line?: Line | null;
  token: string;
  /** Absent if a guess was wrong. */
  target?: string | null;
  at: Point;
  mode: "advantage" | "disadvantage" | "normal";
}

/** How to roll an attack. */
export interface Attacked {
  mode: "advantage" | "disadvantage" | "normal";
  modifiers?: Modifier[];
  /** The DC of a flat check to make first. */
  flat_check?: number | null;
  note?: string | null;
  /** The same, part by part, for a program that applies it. */
  factors?: Factor[];
  /** GM only: who is at a guessed spot. */
  target?: string | null;
}

/** Try an act unnoticed, such as picking a pocket. Only the GM learns who noticed. */
export interface Attempt {
  type: "attempt";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** What it is, in words. */
  act?: string | null;
  total?: number | null;
  ability?: string | null;
  skill?: string | null;
}

/** GM only: who noticed an act meant to go unnoticed. */
export interface AttemptMade {
  type: "attempt-made";
  line?: Line | null;
  token: string;
  act?: string | null;
  total?: number | null;
  noticed: Noticed[];
}

/** How an attempt went. */
export interface Attempted {
  total: number | null;
  /** GM only. */
  noticed?: Noticed[] | null;
}

/** A level changed. Sets an entry of `awareness`; `unaware` deletes it, and then an observer with none. */
export interface AwarenessChanged {
  type: "awareness-changed";
  observer: string;
  subject: string;
  level: "unaware" | "aware" | "located" | "seen";
  was: "unaware" | "aware" | "located" | "seen";
}

/** Entries join or leave `awareness` though no level changed, as when a Hide starts or ends. Null deletes. */
export interface AwarenessListed {
  type: "awareness-listed";
  levels: Record<string, Record<string, "unaware" | "aware" | "located" | "seen" | null>>;
}

/** Several changes as one: one update, one commit, one undo. */
export interface Batch {
  type: "batch";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Each without `id` and `scene`. */
  commands: Change[];
  /** Faces rolled by hand, by token. Each uses its own for its next rolls in these commands. */
  dice?: Record<string, number[]>;
}

/** Each command's `data`, in order. */
export interface Batched {
  results: Record<string, any>[];
  /** Those of its `dice` for which no roll was due. */
  unused?: Record<string, number[]>;
}

/** Bring a group's staged tokens into play. Given a place, they come as guards, and go to look at it. */
export interface CallIn {
  type: "call-in";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Where suspicious guards go to look. */
  at?: Point | null;
  /** In place of `at`: where this token or object is now. */
  toward?: string | null;
  group: string;
}

/** After `follow-campaign`: `list-scenes`, `list-seats`, `get-campaign` or `server-info` may have a new answer. */
export interface CampaignChanged {
  type: "campaign-changed";
}

/** The campaign. */
export interface CampaignEntry {
  name?: string | null;
  /** The rules that a new scene would follow. */
  ruleset: string;
  /** Whether those were chosen, for the campaign or by `--ruleset`. */
  chosen: boolean;
  /** In order of name. */
  characters: CharacterEntry[];
}

/** The odds of a march. */
export interface Chances {
  /** The chance, from 0 to 1, that no foe locates or sees any of them. */
  unnoticed: number;
  /** False if that and `steps` are estimates, as guards or triggers may act first. */
  exact: boolean;
  steps: Risk[];
  /** For each hidden thing that they may find, the chance that they do. */
  finds: Record<string, number>;
  /** False if `finds` are estimates, as a guard that notices them acts on it. */
  finds_exact: boolean;
  summary: string;
  /** For each who would end behind its place in a close file, by how many feet, gap by gap. */
  behind?: Record<string, number>;
}

/** A command inside another, on the same scene. */
export type Change =
  | NestedPut
  | NestedRemove
  | NestedSetScene
  | NestedSetDoor
  | NestedMove
  | NestedTransfer
  | NestedHide
  | NestedUnhide
  | NestedSearch
  | NestedAttack
  | NestedNoise
  | NestedPointOut
  | NestedAttempt
  | NestedReveal
  | NestedConceal
  | NestedClearOverride
  | NestedForget
  | NestedQueueRolls
  | NestedAllowRolls
  | NestedStartCombat
  | NestedNextRound
  | NestedEndCombat
  | NestedNewOuting
  | NestedPeek
  | NestedCheck
  | NestedGenerate
  | NestedMarch
  | NestedCloseUp
  | NestedSneak
  | NestedGiveSneak
  | NestedTakeCover
  | NestedCreateDiversion
  | NestedAdvance
  | NestedApplyEffect
  | NestedEndEffect
  | NestedSetDuration
  | NestedSetAlert
  | NestedCallIn
  | NestedDecide
  | NestedSendWhisper
  | NestedTakeStairs
  | NestedBatch
  | NestedCutWall
  | NestedMendWall
  | NestedDuplicate
  | NestedAddCreature
  | NestedAddParty
  | NestedReplaceFigures
  | NestedSetSituation;

/** A character on the roster. */
export interface CharacterEntry {
  id: string;
  hero: boolean;
  resting: boolean;
  /** Its `stats` are for the campaign's `ruleset`. */
  figures: Figures;
  /** Its passive score and senses, in words. */
  summary: string;
  seats: string[];
  /** A hero's token in each scene where it stands. */
  tokens: Record<string, string>;
}

/** The character. */
export interface CharacterSaved {
  character: string;
}

/** What a rule system derives from a token's stats. */
export interface CharacterSheet {
  /** The one figure to show at a glance. */
  passive: SheetLine;
  lines: SheetLine[];
}

/** Make one of the rule system's named checks. A system that names none has `perception`, which takes a `dc`. */
export interface Check {
  type: "check";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  name: string;
  token?: string | null;
  group?: string | null;
  /** In place of `token` or `group`. The first makes a group's roll. */
  tokens?: string[] | null;
  /** Dice rolled by hand. */
  faces?: number[];
  /** As the check's schema in `list-systems` defines them. */
  params?: Record<string, any>;
  /** For the seats of those who pass, and no others. */
  whisper?: string | null;
}

/** A named check. */
export interface CheckEntry {
  summary: string;
  /** JSON Schema. */
  params: Record<string, any>;
  /** It is for waking up. A sleeper passes no other. @default false */
  wakes?: boolean;
  /** Offer it first. If none says so, the first is the usual one. @default false */
  usual?: boolean;
}

/** GM only: how a `check` went, or what a hider rolled to move. */
export interface CheckMade {
  type: "check-made";
  line?: Line | null;
  name: string;
  rolls: CheckRoll[];
  /** It is a hider's roll for a move, which the history does not keep. */
  sneaking?: boolean | null;
}

/** One roll of a named check. */
export interface CheckResult {
  /** Absent for a roll made by the group as a whole. */
  token?: string | null;
  /** Such as `d20`; empty if nothing is rolled. */
  dice: string;
  faces: number[];
  target: number | null;
  modifiers: Modifier[];
  total?: number | null;
  /** Null if there is no target to meet. */
  success: boolean | null;
  outcome: string;
  summary: string;
}

/** One roll of a check. */
export interface CheckRoll {
  /** Absent for a roll made by the group as a whole. */
  token?: string | null;
  /** For a Sneak, whose outcome differs by observer, its total. */
  outcome: string;
  summary: string;
}

/** A named check. */
export interface Checked {
  results: CheckResult[];
  /** Those who succeeded. In a roll for the whole group, all who are conscious. */
  passed?: string[];
  /** Those of them whose seats got the `whisper`. */
  whispered?: string[];
}

/** Let the rules decide again. It takes back a `reveal` too, and the Hide that the reveal spent. */
export interface ClearOverride {
  type: "clear-override";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject: string;
}

/** GM only: the server could not go on with a running clock, or with a long `advance`. */
export interface ClockFailed {
  type: "clock-failed";
  line?: Line | null;
  reason: string;
}

/** The first token stands still, and the others walk into a close file behind it. All halt together. */
export interface CloseUp {
  type: "close-up";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** In order. The first leads. */
  tokens: string[];
}

/** How closing up went. */
export interface ClosedUp {
  /** Some stopped short of their places. */
  halted: boolean;
  /** Those with no way to the leader. They stay where they are. */
  shut_out: string[];
}

/** Who is surprised. A player gets its own tokens, without the reason. */
export interface CombatStarted {
  type: "combat-started";
  line?: Line | null;
  creatures: Surprise[];
}

/** A command on this scene, without `id` and `scene`. An id may be `{observer}`, `{subject}` or `{group}`. */
export type CommandAction =
  | NestedPut
  | NestedRemove
  | NestedSetScene
  | NestedSetDoor
  | NestedMove
  | NestedTransfer
  | NestedHide
  | NestedUnhide
  | NestedSearch
  | NestedAttack
  | NestedNoise
  | NestedPointOut
  | NestedAttempt
  | NestedReveal
  | NestedConceal
  | NestedClearOverride
  | NestedForget
  | NestedQueueRolls
  | NestedAllowRolls
  | NestedStartCombat
  | NestedNextRound
  | NestedEndCombat
  | NestedNewOuting
  | NestedPeek
  | NestedCheck
  | NestedGenerate
  | NestedMarch
  | NestedCloseUp
  | NestedSneak
  | NestedGiveSneak
  | NestedTakeCover
  | NestedCreateDiversion
  | NestedAdvance
  | NestedApplyEffect
  | NestedEndEffect
  | NestedSetDuration
  | NestedSetAlert
  | NestedCallIn
  | NestedDecide
  | NestedSendWhisper
  | NestedTakeStairs
  | NestedCutWall
  | NestedMendWall
  | NestedDuplicate
  | NestedAddCreature
  | NestedAddParty
  | NestedReplaceFigures
  | NestedSetSituation;

/** Cap a level by the GM's word, until `reveal` or `clear-override`. It never raises one. */
export interface Conceal {
  type: "conceal";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject: string;
  /** @default "aware" */
  level?: "unaware" | "aware" | "located";
}

/** A token took cover. Sent to the GM and to its own seats. */
export interface CoverTaken {
  type: "cover-taken";
  line?: Line | null;
  token: string;
  cover: "half" | "three-quarters";
}

/** Draw watchers' eyes elsewhere, and hide from those who are fooled. */
export interface CreateDiversion {
  type: "create-diversion";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** A roll made at the table. */
  total?: number | null;
}

/** Add a scene. */
export interface CreateScene {
  type: "create-scene";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  document: Document;
}

/** Make a key for a person or a program. */
export interface CreateSeat {
  type: "create-seat";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** Unique. Other commands name the seat by it. */
  name: string;
  role: "gm" | "player" | "watcher";
  scene?: string | null;
  /** The tokens that it holds in `scene`. */
  tokens?: string[];
  /** The heroes that it holds, wherever they stand. */
  characters?: string[];
  /** A watcher that sees everything. @default false */
  all?: boolean;
  /** A watcher that holds every hero, those who join later too. @default false */
  party?: boolean;
}

/** A creature that `add-creature` can place. */
export interface CreatureEntry {
  name: string;
  /** `campaign`, or a part of the bestiary such as `srd-5.1`. */
  source: string;
  /** The same, for people. */
  source_title: string;
  /** @default false */
  hero?: boolean;
  /** Its passive score and senses, in words. */
  summary: string;
  /** What was guessed, and traits that are the GM's to play. */
  notes?: string[];
  figures: Figures;
}

/** A token began a Hide. Sent to the GM and to its own seats. */
export interface CreatureHid {
  type: "creature-hid";
  line?: Line | null;
  token: string;
  total?: number | null;
  /** GM only: how the total came about. */
  summary?: string | null;
  /** It is the same Hide, in another scene or under kindred rules. */
  goes_on?: boolean | null;
  /** The roll was secret, so no seat is sent this. */
  secret?: boolean | null;
}

/** A group first located or saw a creature that is not hiding, with the party on one side. It comes again only after `forget`. A player gets it when its own tokens first do, whatever their allies have. */
export interface CreatureNoticed {
  type: "creature-noticed";
  line?: Line | null;
  observer: string;
  subject: string;
  level: "unaware" | "aware" | "located" | "seen";
  sense: string;
  at: Point;
  /** Only for those who see everything. */
  why?: Why | null;
}

/** Only for a player: its tokens first saw a creature that they had only located. */
export interface CreatureSeen {
  type: "creature-seen";
  line?: Line | null;
  observer: string;
  subject: string;
}

/** A token's Hide ended. Sent to the GM and to its own seats. */
export interface CreatureUnhid {
  type: "creature-unhid";
  line?: Line | null;
  token: string;
}

/** A sleeper woke. Sent to the GM and to its own seats. */
export interface CreatureWoke {
  type: "creature-woke";
  line?: Line | null;
  token: string;
  cause: "noise" | "attack";
  /** Only for those who see everything. */
  why?: Why | null;
}

/** What a search found. */
export interface Creatures {
  creatures: CreatureEntry[];
  /** To show with the bestiary's entries. */
  credit: string;
}

/** A trigger's named event. For those who see everything, unless the trigger makes it public. */
export interface Custom {
  type: "custom";
  line?: Line | null;
  name: string;
  data?: Record<string, any>;
  /** GM only: players get it too. @default false */
  public?: boolean;
}

/** Send subscribers a `custom` event. */
export interface CustomAction {
  type: "custom";
  name: string;
  /** Placeholders in its text become ids. */
  data?: Record<string, any>;
  /** Players get it too. Its `data` can then hold no placeholder. @default false */
  public?: boolean;
}

/** What `cut-wall` did for a door or a window, so that it can be mended or done again. */
export interface Cut {
  a: Point;
  b: Point;
  /** @default [3, 3] */
  depth?: Point;
  /** What stood there. */
  taken?: PlainWall[];
  /** Those of `taken` that stand while a secret door is shut. */
  leaves?: string[];
  /** The walls that were added to seal its sides. */
  jambs?: string[];
}

/** A merge patch of a `Cut`: maps merge, lists replace, null clears. */
export interface CutPatch {
  a?: Point | null;
  b?: Point | null;
  depth?: Point | null;
  /** What stood there. */
  taken?: PlainWall[] | null;
  /** Those of `taken` that stand while a secret door is shut. */
  leaves?: string[] | null;
  /** The walls that were added to seal its sides. */
  jambs?: string[] | null;
}

/** Add or move a door or a window, and cut away the walls that it lies along. One that moves leaves wall behind. */
export interface CutWall {
  type: "cut-wall";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** The door or window, as in `put`. */
  wall: Record<string, any>;
  /** How far to cut on its left and its right. By default, 3 ft. */
  depth?: Point | null;
}

/** Settle a find that is held for the GM's approval. */
export interface Decide {
  type: "decide";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  observer: string;
  subject: string;
  /** Apply the find; only make the observer aware; or let that Hide or object stand against it. */
  verdict: "reveal" | "hint" | "deny";
}

/** Take a character off the roster. Its tokens stay, as ordinary ones, with their seats. */
export interface DeleteCharacter {
  type: "delete-character";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  character: string;
}

/** Delete a scene and the game played on it, for good. */
export interface DeleteScene {
  type: "delete-scene";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** Revoke a seat, and close its connections. */
export interface DeleteSeat {
  type: "delete-seat";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  name: string;
}

/** GM only: a find by one of the party waits for `decide`. No seat need hold the observer. */
export interface DetectionHeld {
  type: "detection-held";
  line?: Line | null;
  observer: string;
  subject: string;
  level: "unaware" | "aware" | "located" | "seen";
  at: Point;
  why: Why;
}

/** A token tried a diversion. Sent to the GM and to its own seats. */
export interface DiversionCreated {
  type: "diversion-created";
  line?: Line | null;
  token: string;
  total?: number | null;
  /** GM only: those who saw it, and no longer do. */
  fooled?: string[] | null;
}

/** A whole scene, as it is created, imported and exported. */
export interface Document {
  id: string;
  name?: string | null;
  /** What players get as its `name`, if that would tell them too much. */
  label?: string | null;
  /** @default "perception-dc" */
  ruleset?: string;
  /** As the rule system defines them. */
  options?: Record<string, any>;
  /** Options set aside, by rule system. */
  other_systems?: Record<string, Record<string, any>>;
  width: number;
  height: number;
  grid?: Grid;
  /** @default "bright" */
  ambient?: "bright" | "dim" | "dark";
  /** Bright ambient light is the sun's. @default false */
  daylight?: boolean;
  image?: Art | null;
  /** The finds of players' tokens and their groups wait for the GM to `decide`. @default false */
  approval?: boolean;
  /** Players' commands are refused. @default false */
  paused?: boolean;
  /** Players do not have it, and nothing is found for good, fired or posted. @default false */
  preparing?: boolean;
  /** It is played by `set-situation`, and the server sets its size and places. @default false */
  mapless?: boolean;
  /** The scene's clock, in seconds. @default 0 */
  time?: number;
  /** The server advances the clock in real time. An export leaves it out. @default false */
  running?: boolean;
  walls?: Wall[];
  lights?: Light[];
  zones?: Zone[];
  tokens?: Token[];
  objects?: SceneObject[];
  triggers?: Trigger[];
  /** Leave it out of an export to start the scene afresh. */
  game?: SavedPlay | null;
  /** In base64, by asset: the pictures that its tokens and triggers name. The server stores them. */
  pictures?: Record<string, string>;
  /** In an export: what tells each seat that holds a token from others of its name. No key. */
  seats?: Record<string, string>;
  /** In an export: what recognises the files that the scene came from. Leave it as it is. */
  source?: Record<string, any> | null;
}

/** Sets a wall's `door`. */
export interface DoorChanged {
  type: "door-changed";
  wall: string;
  state: "closed" | "open" | "locked";
}

/** Copy things on the map, under numbered names. A copy has no seats, and is no hero of the roster. */
export interface Duplicate {
  type: "duplicate";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  ids: string[];
  /** How far the copies are from the originals. @default [5, 0] */
  by?: Point;
}

/** The copies. */
export interface Duplicated {
  /** In the order of the originals. */
  ids: string[];
}

/** What a guard does by itself while time passes. */
export interface Duty {
  /** Walked in a circle. With none, it stays put. */
  route?: Point[];
  /** Seconds spent at each point of `route`. */
  waits?: number[];
  /** The groups that it guards against. By default, the party. */
  foes?: string[];
}

/** A merge patch of a `Duty`: maps merge, lists replace, null clears. */
export interface DutyPatch {
  /** Walked in a circle. With none, it stays put. */
  route?: Point[] | null;
  /** Seconds spent at each point of `route`. */
  waits?: number[] | null;
  /** The groups that it guards against. By default, the party. */
  foes?: string[] | null;
}

/** Sent to the GM, and to the seats of the token that it is on, or of those that it closes in around. */
export interface EffectBegan {
  type: "effect-began";
  line?: Line | null;
  /** GM only: its id. */
  effect?: string | null;
  /** Absent for a plain duration. */
  name?: string | null;
  title: string;
  /** The token that it is on. */
  token?: string | null;
  /** It is an ordinary light. @default false */
  light?: boolean;
  /** The held tokens that notice that they are in it. A player gets its own. */
  around?: string[];
  /** GM only: what it is to them. Their seats get this as the `title`. */
  seems?: string | null;
}

/** Sent to the GM, and to the seats of the token that it was on. */
export interface EffectEnded {
  type: "effect-ended";
  line?: Line | null;
  /** GM only: its id. */
  effect?: string | null;
  /** Absent for a plain duration. */
  name?: string | null;
  title: string;
  /** The token that it is on. */
  token?: string | null;
  /** It is an ordinary light. @default false */
  light?: boolean;
}

/** What `apply-effect` can start. */
export interface EffectEntry {
  name: string;
  title: string;
  /** Absent if the clock does not end it. */
  seconds?: number | null;
  /** One for a spot, given a token, lands where that stands. */
  on: ("token" | "spot")[];
  /** An ordinary light, which players may kindle and douse. */
  light: boolean;
}

/** Stop counting rounds. */
export interface EndCombat {
  type: "end-combat";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** End an effect now. A player may douse its own tokens' ordinary lights. */
export interface EndEffect {
  type: "end-effect";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Its `id` in the snapshot's `effects`. GM only. */
  effect?: string | null;
  /** In place of `effect`: put out whatever light this token carries. */
  token?: string | null;
}

/** History, newest first. */
export interface Entries {
  entries: Entry[];
}

/** One line of history. */
export interface Entry {
  number: number;
  /** Unix seconds. */
  time: number;
  event: SceneEvent;
}

/** What a guard is about. */
export interface Errand {
  doing: "posted" | "patrolling" | "waiting" | "going" | "looking" | "returning" | "standing" | "stuck";
  /** The corners still ahead of it, and then its goal. */
  way?: Point[];
  /** The time at which its wait ends. */
  until?: number | null;
  /** What put it on its alert. */
  why?: string | null;
}

/** Why an observer has a subject at the level that it does. */
export interface Explain {
  type: "explain";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  observer: string;
  subject: string;
}

/** Why a level is what it is. */
export interface Explanation {
  level: "unaware" | "aware" | "located" | "seen";
  /** The level in the rule system's own words. */
  word: string;
  summary: string;
  facts: Record<string, any>;
  /** The chance that a passive roll still to come finds it. */
  odds?: number | null;
  /** The chance that a search from here finds it. */
  search_odds?: number | null;
}

/** The scene as a document. */
export interface ExportScene {
  type: "export-scene";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Give just the scene's settings and these lists, with no `game` and no picture's data. */
  lists?: ("walls" | "lights" | "zones" | "tokens" | "objects" | "triggers")[] | null;
}

/** A scene document. */
export interface Exported {
  document: Document;
}

/** One thing that bears on an attack. Two that cancel are both given. */
export interface Factor {
  kind: "advantage" | "disadvantage" | "off-guard" | "cover" | "flat-check";
  /** What cover adds to AC, or the flat check's DC. */
  value?: number | null;
  /** It names nobody. */
  why: string;
}

/** One bad field, for a form to mark. */
export interface FieldFault {
  /** Such as `tokens['mira'].stats.per`. For fields that do not agree, what holds them. */
  path: string;
  /** For people, to follow the field's title. */
  reason: string;
}

/** The fields of a token that go with the creature. Stat blocks, the bestiary and the roster all give these. */
export interface Figures {
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  image?: string | null;
  /** @default 5.0 */
  size?: number;
  height?: number | null;
  /** Feet in a round of six seconds. @default 30 */
  speed?: number;
  /** @default {"hearing": 30.0, "darkvision": 0.0, "blindsight": 0.0, "truesight": 0.0, "tremorsense": 0.0, "devils_sight": 0.0, "see_invisible": 0.0, "low_light": 0.0, "greater_darkvision": 0.0, "scent": 0.0, "special": []} */
  senses?: Senses;
  /** Those that it has by nature, such as a grimlock's `blinded`. */
  conditions?: string[];
  /** What it sheds by nature. */
  light?: Glow | null;
  /** As the rule system defines them. */
  stats?: Record<string, any>;
  /** Its stats for other rule systems. */
  other_systems?: Record<string, Record<string, any>>;
}

/** One success in a search. */
export interface Find {
  observer: string;
  subject: string;
  total?: number | null;
}

/** Search the roster and the bestiary by name, best match first. */
export interface FindCreatures {
  type: "find-creatures";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** Any part of a name. Empty lists from the start. @default "" */
  text?: string;
  /** The rules to give figures for. By default, the campaign's. */
  ruleset?: string | null;
  /** @default 20 */
  limit?: number;
}

/** GM only: the word on a held find. */
export interface FindDecided {
  type: "find-decided";
  line?: Line | null;
  observer: string;
  subject: string;
  verdict: "reveal" | "hint" | "deny";
}

/** Get `campaign-changed` frames for as long as this connection lasts. */
export interface FollowCampaign {
  type: "follow-campaign";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
}

/** Drop what is only remembered: one subject, or every creature. What is perceived now stays. */
export interface Forget {
  type: "forget";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject?: string | null;
  /** Drop every seat's explored ground instead. @default false */
  ground?: boolean;
}

/** What tokens do, by a roll or a button. Hiding brings a token that is `hidden` in Foundry into play. */
export interface FoundryAct {
  type: "foundry-act";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  /** `ambush` hides with `force`. */
  act: "hide" | "ambush" | "sneak" | "unhide" | "search" | "attack";
  tokens: string[];
  /** Foundry's roll. Ignored where the rule system has no totals. */
  total?: number | null;
  /** The d20 within that roll. */
  natural?: number | null;
  /** The Stealth roll was for pf2e's Avoid Notice. @default false */
  avoid_notice?: boolean;
  /** For `sneak`, as in `give-sneak`. @default "next" */
  move?: "next" | "last" | "again";
  /** The roller was not shown the roll, so a Hide is `secret`. @default false */
  blind?: boolean;
  /** Of an attack, if it named one. */
  target?: string | null;
  /** @default false */
  ranged?: boolean;
  hit?: boolean | null;
  /** Repeated from the same spot, it gets the same roll. @default false */
  by_player?: boolean;
  /** It is refused with `paused` while the tokens' player would be. @default false */
  heeds_pause?: boolean;
}

/** How an act went. */
export interface FoundryActed {
  /** For `hide` and `ambush`, by token. */
  hides: Record<string, Hid>;
  /** For `search`: what it turned up. */
  found: string[];
  /** For `sneak`, by token, under rules that roll for each move. */
  sneaks?: Record<string, SneakGiven>;
}

/** What would bear on an attack. It changes nothing. */
export interface FoundryAim {
  type: "foundry-aim";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  token: string;
  targets: string[];
  /** @default false */
  ranged?: boolean;
  /** The answer holds only what the attacker has perceived. @default false */
  by_player?: boolean;
}

/** What bears on an attack. */
export interface FoundryAimed {
  /** By target. There are none if either token is out of play. */
  factors: Record<string, Factor[]>;
}

/** Plain text, for whoever pressed the button. */
export interface FoundryAnswer {
  text: string;
  why?: string[];
}

/** A creature that Foundry has no token for. */
export interface FoundryArrival {
  /** The name to look for among actors. */
  actor: string;
  /** The token's fields. `_id` is its id here, which the module reports it by. */
  document: Record<string, any>;
}

/** An update to one of Foundry's documents. */
export interface FoundryChange {
  collection: "tokens" | "walls" | "lights";
  id: string;
  fields?: Record<string, any>;
  /** Where a token is to move. */
  waypoint?: Record<string, any> | null;
  /** It is near, with no wall between. Otherwise it jumps. @default false */
  walks?: boolean;
}

/** Compare the scenes' clocks with the world's. Whichever is behind has time to make up, once any combat is over. */
export interface FoundryClock {
  type: "foundry-clock";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  /** In seconds. Without it, the clocks go their own ways. */
  world_time?: number | null;
}

/** The time that each clock has to make up, in seconds. */
export interface FoundryClocked {
  /** To add to the world's time. After an undo it is negative. */
  world: number;
  /** For `advance`, by scene. */
  behind: Record<string, number>;
}

/** A button that needs no roll from Foundry, answered in words. */
export interface FoundryDeed {
  type: "foundry-deed";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  deed: "peek" | "listen" | "noise" | "odds";
  /** One, but for `odds` or a noise at a spot. */
  tokens: string[];
  /** In pixels: where to peek, to make a noise or to go. */
  spot?: Point | null;
  /** The spot's, in version 14. */
  level?: string | null;
  /** Of a noise. @default "sound" */
  kind?: "sound" | "whisper" | "speech";
  /** Of a noise. @default 60 */
  range?: number;
  /** The answer holds only what the token knows. @default false */
  by_player?: boolean;
}

/** Where a move would have halted. */
export interface FoundryHalt {
  scene: string;
  token: string;
  /** The token's `x` and `y` there. */
  corner: Point;
  /** Traps that it sprang farther on. */
  sprung: string[];
}

/** Make sure that there is a scene for each level of a Foundry scene. New ones are empty until `foundry-sync`. */
export interface FoundryOpen {
  type: "foundry-open";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  /** The world's game system, which picks a new scene's rule system. */
  system?: string | null;
  /** dnd5e's rules version. @default "modern" */
  edition?: "legacy" | "modern";
  /** Its tokens. A scene that was mirrored with no `world` is taken only if its party has one. */
  tokens?: string[] | null;
}

/** The scenes that mirror a Foundry scene. */
export interface FoundryOpened {
  /** One for each level. */
  scenes: string[];
  /** At least one is new. */
  created: boolean;
}

/** What Foundry must change to show the game as it is here. The sync that reports such a change changes nothing. */
export interface FoundryShow {
  type: "foundry-show";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  /** Tokens that are moving, and must wait. */
  busy?: string[];
}

/** What Foundry does not yet show. */
export interface FoundryShown {
  changes: FoundryChange[];
  arrivals: FoundryArrival[];
  /** The documents of new lights, each with its `_id`. */
  lights: Record<string, any>[];
  /** The names of creatures that get no token, such as heroes. */
  unshown: string[];
}

/** Where a move is to end instead. */
export interface FoundryStop {
  /** How many waypoints it passes first, not counting its origin. */
  passed: number;
  /** The token's `x` and `y`, if it stops short of the next waypoint. */
  corner?: Point | null;
  /** With `known-trap`, one bars its next step. With `paused`, it has not set off. */
  cause: "halt" | "known-trap" | "paused";
}

/** Bring scenes up to these documents. A field changes only if Foundry has changed it, so the game goes on. */
export interface FoundrySync {
  type: "foundry-sync";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  /** These are all of its documents, so any others have been deleted. @default false */
  whole?: boolean;
  /** The sender carries out `foundry-show`. Without it, places and doors are always as Foundry has them. @default false */
  shows?: boolean;
  walls?: Record<string, any>[];
  lights?: Record<string, any>[];
  regions?: Record<string, any>[];
  templates?: Record<string, any>[];
  tiles?: Record<string, any>[];
  tokens?: FoundryToken[];
  /** Foundry's ids. */
  deleted?: string[];
}

/** What the GM may want to know after a change. */
export interface FoundrySynced {
  halts: FoundryHalt[];
  /** Staged tokens that the party has come near. */
  near: string[];
  /** With `whole`: what had no equivalent. */
  account: string[];
  /** Documents that could not be read, and were left as they were. */
  problems: string[];
}

/** A token, with what only a running Foundry knows of it. */
export interface FoundryToken {
  /** The token document. */
  document: Record<string, any>;
  /** Its actor, with prepared scores, and `assigned` if it is a player's own. */
  actor?: Record<string, any>;
  statuses?: string[];
  /** A player owns it. Only a character, or an `assigned` actor, joins the party. @default false */
  party?: boolean;
  /** If it has just moved: its origin, then on. */
  path?: FoundryWaypoint[];
}

/** Walk a token that is about to move in Foundry, and halt at a find or a trap. The sync does not judge it again. */
export interface FoundryWalk {
  type: "foundry-walk";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The scene document, with its `_id` and `levels` but without its other lists. Add `world`, a text that no other world has, so that worlds which share the `_id` get a scene each. */
  frame: Record<string, any>;
  token: string;
  /** Its origin, then on. */
  path: FoundryWaypoint[];
  /** More of the move follows. @default false */
  onward?: boolean;
  /** If a trap that it knows of bars its first step, it takes that step. @default false */
  press_on?: boolean;
  /** It stays where it is while its player would be paused. @default false */
  by_player?: boolean;
}

/** How far a token got. */
export interface FoundryWalked {
  /** Absent if it goes all the way. */
  stop?: FoundryStop | null;
  /** Staged tokens that it has come near, if it is of the party. */
  near?: string[];
}

/** A token's top left corner in pixels, and its size in cells. */
export interface FoundryWaypoint {
  x: number;
  y: number;
  /** @default 1 */
  width?: number;
  /** @default 1 */
  height?: number;
  /** It got here without crossing the ground between. @default false */
  teleport?: boolean;
}

/** Anything that the server sends. */
export type Frame =
  | Result
  | Update
  | SceneOpened
  | SceneClosed
  | Outline
  | CampaignChanged
  | Pulse;

/** Roll up a character's perception by the rule system's method. */
export interface Generate {
  type: "generate";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** A token whose stats take the result. */
  token?: string | null;
  /** As the schema in `list-systems` defines them. The token's stats fill any gaps. */
  params?: Record<string, any>;
  /** Dice rolled by hand. */
  faces?: number[];
}

/** A rolled-up character. */
export interface Generated {
  stats: Record<string, any>;
  summary: string;
  sheet: CharacterSheet;
  /** What was rolled, in order, such as `3d6`. */
  dice?: string[];
}

/** The campaign's name, rules and roster. */
export interface GetCampaign {
  type: "get-campaign";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
}

/** Use a Sneak that was rolled at the table, where the rules roll one for each move. It starts a Hide if need be. */
export interface GiveSneak {
  type: "give-sneak";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** Without any bonus for cover. */
  total: number;
  /** The d20 within `total`, for rules in which a 1 or a 20 matters. GM only. */
  natural?: number | null;
  /** `last` replaces the server's latest roll, and `again` the table's. With no such roll, it is `next`. @default "next" */
  move?: "next" | "last" | "again";
}

/** What a source sheds. Both radii run from the source, or from the edge of whoever carries it. */
export interface Glow {
  /** @default 0 */
  bright?: number;
  /** @default 0 */
  dim?: number;
  /** @default true */
  on?: boolean;
  /** The full width of a cone. @default 360 */
  angle?: number;
  /** A cone's axis. A carried one follows its bearer by default. */
  facing?: number | null;
  /** Sheds magical darkness, out to the larger radius. @default false */
  darkness?: boolean;
  /** Darkness overrides lights of no higher priority. @default 0 */
  priority?: number;
  /** @default false */
  daylight?: boolean;
  /** @default false */
  flicker?: boolean;
  /** @default false */
  through_walls?: boolean;
  color?: string | null;
}

/** A merge patch of a `Glow`: maps merge, lists replace, null clears. */
export interface GlowPatch {
  bright?: number | null;
  dim?: number | null;
  on?: boolean | null;
  /** The full width of a cone. */
  angle?: number | null;
  /** A cone's axis. A carried one follows its bearer by default. */
  facing?: number | null;
  /** Sheds magical darkness, out to the larger radius. */
  darkness?: boolean | null;
  /** Darkness overrides lights of no higher priority. */
  priority?: number | null;
  daylight?: boolean | null;
  flicker?: boolean | null;
  through_walls?: boolean | null;
  color?: string | null;
}

/** The grid that clients draw and snap to. Perception ignores it. */
export interface Grid {
  /** @default "square" */
  type?: "square" | "hex-rows" | "hex-columns" | "none";
  /** A cell, side to side. @default 5 */
  size?: number;
  /** Where the grid's own origin lies. @default [0, 0] */
  offset?: Point;
}

/** A merge patch of a `Grid`: maps merge, lists replace, null clears. */
export interface GridPatch {
  type?: "square" | "hex-rows" | "hex-columns" | "none" | null;
  /** A cell, side to side. */
  size?: number | null;
  /** Where the grid's own origin lies. */
  offset?: Point | null;
}

/** GM only: staged tokens came into play. */
export interface GroupCalledIn {
  type: "group-called-in";
  line?: Line | null;
  tokens: string[];
}

/** GM only: a guard has no way to the next point of its round, or back to its post. */
export interface GuardStuck {
  type: "guard-stuck";
  line?: Line | null;
  token: string;
  to: Point;
}

/** Stop the move in progress at the end of this step. */
export interface HaltAction {
  type: "halt";
}

/** How a noise reached one creature. */
export interface Hearer {
  token: string;
  /** From the noise, round each corner, to the creature. */
  way: Point[];
  summary: string;
}

/** A token that a seat holds. */
export interface HeldCreature {
  scene: string;
  token: string;
  name: string;
}

/** A find that waits for the GM to `decide`. */
export interface HeldFind {
  observer: string;
  subject: string;
  summary: string;
}

/** Always the first command. */
export interface Hello {
  type: "hello";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  key: string;
  /** Ask for `pulse` frames, as a browser must: it cannot see pings. @default false */
  pulse?: boolean;
}

/** One of the party. One that is staged has only its score. */
export interface HeroAnswer {
  token: string;
  /** The first figure of its `sheet`. */
  score: SheetLine;
  /** What it has of the situation's subject. */
  notices?: Explanation | null;
  /** What that has of it, if it is a creature. */
  noticed?: Explanation | null;
}

/** How a Hide went. */
export interface Hid {
  /** Null where only observers roll, or the roll is secret. */
  total: number | null;
  /** False if the check failed outright. */
  hidden: boolean;
  summary?: string | null;
}

/** An observer found a hiding creature. Once per Hide and observer. */
export interface HiddenCreatureDetected {
  type: "hidden-creature-detected";
  line?: Line | null;
  observer: string;
  subject: string;
  level: "unaware" | "aware" | "located" | "seen";
  sense: string;
  cause: "passive" | "search" | "plain-view" | "attack" | "noise" | "reveal";
  /** Where the subject was. A player gets it from `located` up. */
  at?: Point | null;
  observer_at: Point;
  /** The first for the observer's group; for a player, among its own tokens. */
  first: boolean;
  /** What this seat may call the subject. */
  label?: string | null;
  /** GM only: the `label` that a player who sees it gets. */
  public_label?: string | null;
  /** @default false */
  critical?: boolean;
  warning_rounds?: number | null;
  clarity?: string | null;
  /** Only for those who see everything. */
  why?: Why | null;
}

/** An observer found a trap, a clue or a secret door, for its whole group. */
export interface HiddenObjectDetected {
  type: "hidden-object-detected";
  line?: Line | null;
  observer: string;
  subject: string;
  level: "unaware" | "aware" | "located" | "seen";
  sense: string;
  cause: "passive" | "search" | "plain-view" | "attack" | "noise" | "reveal";
  /** Where the subject was. A player gets it from `located` up. */
  at?: Point | null;
  observer_at: Point;
  /** The first for the observer's group; for a player, among its own tokens. */
  first: boolean;
  /** What this seat may call the subject. */
  label?: string | null;
  /** GM only: the `label` that a player who sees it gets. */
  public_label?: string | null;
  /** @default false */
  critical?: boolean;
  warning_rounds?: number | null;
  clarity?: string | null;
  /** Only for those who see everything. */
  why?: Why | null;
}

/** Start a new Hide, or hide an object. */
export interface Hide {
  type: "hide";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** A roll made at the table. */
  total?: number | null;
  /** The d20 within `total`, for rules in which a 1 or a 20 matters. GM only. */
  natural?: number | null;
  /** Hide even in plain view, gaining three-quarters cover. GM only. @default false */
  force?: boolean;
  ability?: string | null;
  skill?: string | null;
  /** An object or secret door whose `concealment` the total becomes. GM only. */
  object?: string | null;
  /** Its seats are not told how it went: one that fails lasts, though it fools nobody. GM only. @default false */
  secret?: boolean;
}

/** GM only: a Hide check that was too low to hide at all. */
export interface HideFailed {
  type: "hide-failed";
  line?: Line | null;
  token: string;
  total?: number | null;
  summary: string;
}

/** Where a creature could hide from a group, square by square. */
export interface HidingMap {
  type: "hiding-map";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** A group, or the id of a token that has none. */
  group: string;
  /** The top left corner of the first square. */
  origin: Point;
  columns: number;
  rows: number;
  /** A square's side. @default 5 */
  size?: number;
}

/** Row by row from the top left. */
export interface HidingSquares {
  /** What the numbers are. */
  kind: "total" | "odds";
  /** The least Hide total that goes unnoticed, or the percent chance to; `safe` and `exposed` are certain. */
  squares: (number | "safe" | "exposed")[];
  /** Indexes of the squares that are `exposed` only as creatures outside the group would have `hide` refused. */
  seen_by_others?: number[];
  /** Indexes of the `exposed` squares where one of the group senses it through walls or rock. */
  felt?: number[];
}

/** Who noticed whom, when and why, newest first. */
export interface History {
  type: "history";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Only entries in which it has a part. */
  creature?: string | null;
  /** Only these events. */
  types?: string[] | null;
  /** Only entries numbered below this. */
  before?: number | null;
  /** @default 100 */
  limit?: number;
}

/** Import the uploaded file: a map, a pack of scenes, a plain picture, a character or an actor. */
export interface ImportFile {
  type: "import-file";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  filename: string;
  /** For scenes that name none. By default, the rules in use. */
  ruleset?: string | null;
  /** For a plain picture: the feet that it spans. By default, as its name says. */
  width?: number | null;
  /** For a Universal VTT map: what its portals that are not marked closed are. By default, as at its last import, or else open doors if Arkenforge made it, or else windows. */
  open_portals?: "windows" | "doors" | null;
  /** For a scene that it creates. An id that would spell the file's name spells this instead. */
  label?: string | null;
  /** `auto` updates a scene that came from plainly the same file, and otherwise adds one. `ask` leaves a doubt `undecided` instead. `beside` always adds, `update` keeps the game, and `replace` creates the scene anew. @default "auto" */
  mode?: "auto" | "ask" | "beside" | "update" | "replace";
  /** The scene to `update` or `replace`. By default, the one with the file's id. */
  scene?: string | null;
  /** Take just the scene with this `id`, as `placed` gives it. */
  only?: string | null;
  /** Refuse a file that is not one creature, so that nothing is imported. @default false */
  creature?: boolean;
  /** A scene that it adds or replaces starts out `preparing`, unless it is a saved game. @default false */
  preparing?: boolean;
  /** A scene's first picture goes to players where `explored`, unless it comes in a saved game. @default false */
  share_art?: boolean;
}

/** What a file brought. */
export interface Imported {
  scenes: string[];
  /** For an actor or a character: fields to `put` on a token. */
  token?: Record<string, any> | null;
  /** The rule system that the creature was written for, to offer as the campaign's. Null if that is unknown. */
  written_for?: string | null;
  /** What came in, and what had no equivalent. */
  account: string[];
  placed?: Placed[];
}

/** A token as a seat knows it. Outside a player's own group, `id` is a handle and only the public face is given. */
export interface KnownToken {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[];
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  /** For an `aware` creature, where it was last perceived, if ever. */
  at?: Point | null;
  /** @default 5.0 */
  size?: number;
  /** @default 0 */
  elevation?: number;
  /** Its eyes above its feet; 1.2 times its size by default. */
  height?: number | null;
  facing?: number | null;
  /** Members always see each other. Without one, it is its own group. */
  group?: string | null;
  image?: string | null;
  /** @default {"hearing": 30.0, "darkvision": 0.0, "blindsight": 0.0, "truesight": 0.0, "tremorsense": 0.0, "devils_sight": 0.0, "see_invisible": 0.0, "low_light": 0.0, "greater_darkvision": 0.0, "scent": 0.0, "special": []} */
  senses?: Senses;
  conditions?: string[];
  light?: Glow | null;
  /** Lasts until it next moves. */
  cover?: "half" | "three-quarters" | null;
  /** Set by the command `peek`. Lasts until it next moves or attacks. */
  peek?: Peeking | null;
  /** Its Hide: a total, or true to roll one. */
  hide?: number | boolean | null;
  /** Not in play: it exists only for the GM. @default false */
  staged?: boolean;
  /** Makes no passive contests, and is never the observer in an event. @default false */
  bystander?: boolean;
  /** Feet in a round of six seconds. @default 30 */
  speed?: number;
  /** Its place when its group marches. */
  order?: number | null;
  /** Makes it a guard. */
  duty?: Duty | null;
  /** A guard's. @default "calm" */
  alert?: "calm" | "suspicious" | "alarmed";
  /** As the scene's rule system defines them. */
  stats?: Record<string, any>;
  /** Stats set aside, by rule system. */
  other_systems?: Record<string, Record<string, any>>;
  /** Those of its `conditions`, and `light`, that are part of its figures. */
  innate?: string[];
  /** The hero on the campaign's roster that it is. */
  character?: string | null;
  /** The seat's best level. Absent in the GM's view. */
  level?: "unaware" | "aware" | "located" | "seen" | null;
  /** The visibility column reached, under `per-netbook`. */
  clarity?: string | null;
  /** This seat holds it. @default false */
  mine?: boolean;
  /** The seats that hold it. GM only. */
  seats?: string[];
}

/** The far end of some stairs. */
export interface Landing {
  scene: string;
  stairs: string;
}

/** A merge patch of a `Landing`: maps merge, lists replace, null clears. */
export interface LandingPatch {
  scene?: string | null;
  stairs?: string | null;
}

/** Levels above `unaware`, by observer and subject. */
export interface LevelTable {
  levels: Record<string, Record<string, "unaware" | "aware" | "located" | "seen">>;
}

/** Who perceives whom, for any tokens. */
export interface Levels {
  type: "levels";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  observers: string[];
  /** Everything by default. */
  subjects?: string[] | null;
}

/** A fixed source of light or darkness. */
export interface Light {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[];
  /** @default 0 */
  bright?: number;
  /** @default 0 */
  dim?: number;
  /** @default true */
  on?: boolean;
  /** The full width of a cone. @default 360 */
  angle?: number;
  /** A cone's axis. A carried one follows its bearer by default. */
  facing?: number | null;
  /** Sheds magical darkness, out to the larger radius. @default false */
  darkness?: boolean;
  /** Darkness overrides lights of no higher priority. @default 0 */
  priority?: number;
  /** @default false */
  daylight?: boolean;
  /** @default false */
  flicker?: boolean;
  /** @default false */
  through_walls?: boolean;
  color?: string | null;
  name?: string | null;
  at: Point;
  /** @default 0 */
  elevation?: number;
}

/** Where one source's light or darkness falls. */
export interface LightOutline {
  /** A light, or the token that carries it. */
  id: string;
  /** Closed rings, filled by the even-odd rule. */
  bright?: Point[][];
  /** Closed rings, filled by the even-odd rule. */
  dim?: Point[][];
  /** Closed rings, filled by the even-odd rule. */
  darkness?: Point[][];
}

/** A merge patch of a `Light`: maps merge, lists replace, null clears. */
export interface LightPatch {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[] | null;
  bright?: number | null;
  dim?: number | null;
  on?: boolean | null;
  /** The full width of a cone. */
  angle?: number | null;
  /** A cone's axis. A carried one follows its bearer by default. */
  facing?: number | null;
  /** Sheds magical darkness, out to the larger radius. */
  darkness?: boolean | null;
  /** Darkness overrides lights of no higher priority. */
  priority?: number | null;
  daylight?: boolean | null;
  flicker?: boolean | null;
  through_walls?: boolean | null;
  color?: string | null;
  name?: string | null;
  at?: Point | null;
  elevation?: number | null;
}

/** A sentence of one update. The first event that it tells of holds its words, and the rest only its number. */
export interface Line {
  number: number;
  /** Plain text, which may hold anything that a user typed. */
  text?: string | null;
  /** Reasons, for those who see everything. */
  why?: string[];
}

/** The scenes that the seat may know. */
export interface ListScenes {
  type: "list-scenes";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
}

/** Every seat, and what it holds. */
export interface ListSeats {
  type: "list-seats";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
}

/** The rule systems, with the JSON Schemas of their stats, options and checks. */
export interface ListSystems {
  type: "list-systems";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
}

/** How one searcher fared at a closed door, behind which there was something to hear. */
export interface Listened {
  observer: string;
  wall: string;
  heard: boolean;
  summary: string;
}

/** Newest first. */
export interface Log {
  lines: LogLine[];
}

/** For a player: undo, redo, `clear-override` or a reset has changed what it knows, and perhaps its `log`. */
export interface LogChanged {
  type: "log-changed";
}

/** A sentence, in the words that it had at the time. */
export interface LogLine {
  scene: string;
  /** It rises within one reader's log of one scene, and is never used again. */
  number: number;
  /** The `number` of the first line that came with it. */
  update: number;
  /** Unix seconds. */
  time: number;
  /** Plain text, which may hold anything that a user typed. */
  text: string;
  why?: string[];
  /** The first 12 events that it tells of, without their reasons. */
  events: Record<string, any>[];
}

/** Walk tokens in file, each in the footsteps of the one ahead. The GM's march takes time, outside combat. */
export interface March {
  type: "march";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** In order. The first leads. */
  tokens: string[];
  /** Waypoints after the start. */
  path: Point[];
  /** All stop when one finds something, and at traps. @default true */
  halt?: boolean;
  /** Take the shortest way round walls from each waypoint to the next. @default false */
  route?: boolean;
}

/** Where a march ended. */
export interface Marched {
  /** It stopped short of the last waypoint. */
  halted: boolean;
  /** Where each is. */
  at: Record<string, Point>;
  /** With `halt` false: where the leader would have stopped. */
  would_halt?: Point | null;
  /** The waypoints that the leader walked, after the start. */
  path?: Point[];
}

/** Make a door or a window wall again. */
export interface MendWall {
  type: "mend-wall";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  wall: string;
}

/** Why one searcher did not find one hidden thing. */
export interface Miss {
  observer: string;
  subject: string;
  /** The total that was used against it. */
  total?: number | null;
  summary: string;
}

/** One term of a sum. */
export interface Modifier {
  name: string;
  value: number;
}

/** Walk a token along a path, judging perception at every step. */
export interface Move {
  type: "move";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** Waypoints after the start. */
  path: Point[];
  /** Stop on finding something, and at traps. @default true */
  halt?: boolean;
  /** Skip to the last waypoint. GM only. @default false */
  teleport?: boolean;
  /** Take the shortest way round walls from each waypoint to the next. @default false */
  route?: boolean;
}

/** Where a move ended. */
export interface Moved {
  at: Point;
  /** It stopped short of the last waypoint. */
  halted: boolean;
  /** With `halt` false: where it would have stopped. */
  would_halt?: Point | null;
  /** The waypoints walked, after the start. */
  path?: Point[];
}

/** Place creatures from the campaign's roster or the bestiary, on `at` and the squares around it. */
export interface NestedAddCreature {
  type: "add-creature";
  /** In any letter case. The campaign's own come before the bestiary's. */
  name: string;
  source?: string | null;
  at: Point;
  /** @default 1 */
  count?: number;
  /** By default `party` for a hero, and `foes` for any other. */
  group?: string | null;
  /** What players who see one are told. */
  label?: string | null;
  /** Each starts hidden: with this total, or if true a roll. */
  hide?: number | boolean | null;
  /** @default false */
  staged?: boolean;
  /** @default false */
  bystander?: boolean;
}

/** Bring in the campaign's heroes, each with its players. Those who are here already stay as they are. */
export interface NestedAddParty {
  type: "add-party";
  /** Without it, each goes back to where it stood when it was called away. */
  at?: Point | null;
  /** By default, all but `resting`. */
  characters?: string[] | null;
}

/** Let time pass. It halts after a second in which something happens to the party, or a guard becomes alarmed. */
export interface NestedAdvance {
  type: "advance";
  seconds: number;
}

/** Let players roll `hide`, `search` and `attempt` anew, where they would keep an earlier roll. */
export interface NestedAllowRolls {
  type: "allow-rolls";
  /** Everyone by default. */
  tokens?: string[] | null;
}

/** Start one of the rule system's `effects`. A player may give its own tokens ordinary lights. */
export interface NestedApplyEffect {
  type: "apply-effect";
  name: string;
  token?: string | null;
  /** GM only. */
  at?: Point | null;
  /** In place of `at`: where this object or secret door is. GM only. */
  object?: string | null;
  /** In place of its usual duration. GM only. */
  seconds?: number | null;
}

/** Attack a creature or a guessed spot. It gives the attacker away. */
export interface NestedAttack {
  type: "attack";
  token: string;
  target?: string | null;
  at?: Point | null;
  /** @default false */
  ranged?: boolean;
  /** Whether it hit, for traits that care. GM only. */
  hit?: boolean | null;
}

/** Try an act unnoticed, such as picking a pocket. Only the GM learns who noticed. */
export interface NestedAttempt {
  type: "attempt";
  token: string;
  /** What it is, in words. */
  act?: string | null;
  total?: number | null;
  ability?: string | null;
  skill?: string | null;
}

/** Several changes as one: one update, one commit, one undo. */
export interface NestedBatch {
  type: "batch";
  /** Each without `id` and `scene`. */
  commands: Change[];
  /** Faces rolled by hand, by token. Each uses its own for its next rolls in these commands. */
  dice?: Record<string, number[]>;
}

/** Bring a group's staged tokens into play. Given a place, they come as guards, and go to look at it. */
export interface NestedCallIn {
  type: "call-in";
  /** Where suspicious guards go to look. */
  at?: Point | null;
  /** In place of `at`: where this token or object is now. */
  toward?: string | null;
  group: string;
}

/** Make one of the rule system's named checks. A system that names none has `perception`, which takes a `dc`. */
export interface NestedCheck {
  type: "check";
  name: string;
  token?: string | null;
  group?: string | null;
  /** In place of `token` or `group`. The first makes a group's roll. */
  tokens?: string[] | null;
  /** Dice rolled by hand. */
  faces?: number[];
  /** As the check's schema in `list-systems` defines them. */
  params?: Record<string, any>;
  /** For the seats of those who pass, and no others. */
  whisper?: string | null;
}

/** Let the rules decide again. It takes back a `reveal` too, and the Hide that the reveal spent. */
export interface NestedClearOverride {
  type: "clear-override";
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject: string;
}

/** The first token stands still, and the others walk into a close file behind it. All halt together. */
export interface NestedCloseUp {
  type: "close-up";
  /** In order. The first leads. */
  tokens: string[];
}

/** Cap a level by the GM's word, until `reveal` or `clear-override`. It never raises one. */
export interface NestedConceal {
  type: "conceal";
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject: string;
  /** @default "aware" */
  level?: "unaware" | "aware" | "located";
}

/** Draw watchers' eyes elsewhere, and hide from those who are fooled. */
export interface NestedCreateDiversion {
  type: "create-diversion";
  token: string;
  /** A roll made at the table. */
  total?: number | null;
}

/** Add or move a door or a window, and cut away the walls that it lies along. One that moves leaves wall behind. */
export interface NestedCutWall {
  type: "cut-wall";
  /** The door or window, as in `put`. */
  wall: Record<string, any>;
  /** How far to cut on its left and its right. By default, 3 ft. */
  depth?: Point | null;
}

/** Settle a find that is held for the GM's approval. */
export interface NestedDecide {
  type: "decide";
  observer: string;
  subject: string;
  /** Apply the find; only make the observer aware; or let that Hide or object stand against it. */
  verdict: "reveal" | "hint" | "deny";
}

/** Copy things on the map, under numbered names. A copy has no seats, and is no hero of the roster. */
export interface NestedDuplicate {
  type: "duplicate";
  ids: string[];
  /** How far the copies are from the originals. @default [5, 0] */
  by?: Point;
}

/** Stop counting rounds. */
export interface NestedEndCombat {
  type: "end-combat";
}

/** End an effect now. A player may douse its own tokens' ordinary lights. */
export interface NestedEndEffect {
  type: "end-effect";
  /** Its `id` in the snapshot's `effects`. GM only. */
  effect?: string | null;
  /** In place of `effect`: put out whatever light this token carries. */
  token?: string | null;
}

/** Drop what is only remembered: one subject, or every creature. What is perceived now stays. */
export interface NestedForget {
  type: "forget";
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject?: string | null;
  /** Drop every seat's explored ground instead. @default false */
  ground?: boolean;
}

/** Roll up a character's perception by the rule system's method. */
export interface NestedGenerate {
  type: "generate";
  /** A token whose stats take the result. */
  token?: string | null;
  /** As the schema in `list-systems` defines them. The token's stats fill any gaps. */
  params?: Record<string, any>;
  /** Dice rolled by hand. */
  faces?: number[];
}

/** Use a Sneak that was rolled at the table, where the rules roll one for each move. It starts a Hide if need be. */
export interface NestedGiveSneak {
  type: "give-sneak";
  token: string;
  /** Without any bonus for cover. */
  total: number;
  /** The d20 within `total`, for rules in which a 1 or a 20 matters. GM only. */
  natural?: number | null;
  /** `last` replaces the server's latest roll, and `again` the table's. With no such roll, it is `next`. @default "next" */
  move?: "next" | "last" | "again";
}

/** Start a new Hide, or hide an object. */
export interface NestedHide {
  type: "hide";
  token: string;
  /** A roll made at the table. */
  total?: number | null;
  /** The d20 within `total`, for rules in which a 1 or a 20 matters. GM only. */
  natural?: number | null;
  /** Hide even in plain view, gaining three-quarters cover. GM only. @default false */
  force?: boolean;
  ability?: string | null;
  skill?: string | null;
  /** An object or secret door whose `concealment` the total becomes. GM only. */
  object?: string | null;
  /** Its seats are not told how it went: one that fails lasts, though it fools nobody. GM only. @default false */
  secret?: boolean;
}

/** Walk tokens in file, each in the footsteps of the one ahead. The GM's march takes time, outside combat. */
export interface NestedMarch {
  type: "march";
  /** In order. The first leads. */
  tokens: string[];
  /** Waypoints after the start. */
  path: Point[];
  /** All stop when one finds something, and at traps. @default true */
  halt?: boolean;
  /** Take the shortest way round walls from each waypoint to the next. @default false */
  route?: boolean;
}

/** Make a door or a window wall again. */
export interface NestedMendWall {
  type: "mend-wall";
  wall: string;
}

/** Walk a token along a path, judging perception at every step. */
export interface NestedMove {
  type: "move";
  token: string;
  /** Waypoints after the start. */
  path: Point[];
  /** Stop on finding something, and at traps. @default true */
  halt?: boolean;
  /** Skip to the last waypoint. GM only. @default false */
  teleport?: boolean;
  /** Take the shortest way round walls from each waypoint to the next. @default false */
  route?: boolean;
}

/** Begin a new outing, on which a creature that is `tailing` is tested again. */
export interface NestedNewOuting {
  type: "new-outing";
}

/** Begin a new round, which allows new rolls. Six seconds pass. */
export interface NestedNextRound {
  type: "next-round";
}

/** A sound, made by a token or at a spot. Those who hear it become aware. */
export interface NestedNoise {
  type: "noise";
  token?: string | null;
  /** GM only. */
  at?: Point | null;
  /** How far it carries. @default 60 */
  range?: number;
  /** Decibels at 20 ft, for `per-netbook`. */
  loudness?: number | null;
  /** @default "sound" */
  kind?: "sound" | "whisper" | "speech" | "spell";
  /** What hearers are told. */
  text?: string | null;
}

/** Lean round a corner, or look through a keyhole. With neither `at` nor `wall`, stop. */
export interface NestedPeek {
  type: "peek";
  token: string;
  /** A spot within 5 ft that the token could step to. */
  at?: Point | null;
  /** A closed door within reach. */
  wall?: string | null;
}

/** Show allies who see the token where a creature is. They have it located until it moves. */
export interface NestedPointOut {
  type: "point-out";
  token: string;
  subject: string;
}

/** Add or change things by `id`, as JSON Merge Patch does: maps merge, lists replace, null clears. */
export interface NestedPut {
  type: "put";
  walls?: WallPatch[] | null;
  lights?: LightPatch[] | null;
  zones?: ZonePatch[] | null;
  tokens?: TokenPatch[] | null;
  objects?: SceneObjectPatch[] | null;
  triggers?: TriggerPatch[] | null;
}

/** Dice rolled by hand, used up before the server rolls its own. */
export interface NestedQueueRolls {
  type: "queue-rolls";
  faces: number[];
  /** Discard those already queued. @default false */
  replace?: boolean;
}

/** Delete things. */
export interface NestedRemove {
  type: "remove";
  ids: string[];
}

/** Give creatures another's size, senses, stats and innate conditions. Stats for unrelated rules stay. */
export interface NestedReplaceFigures {
  type: "replace-figures";
  tokens: string[];
  /** As an import gives them. Name, label and picture are ignored. */
  figures?: Figures | null;
  /** In place of `figures`: a creature as in `add-creature`. */
  name?: string | null;
  source?: string | null;
}

/** Raise a level by the GM's word, until the subject next moves. An object stays found. */
export interface NestedReveal {
  type: "reveal";
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject: string;
  /** @default "seen" */
  level?: "aware" | "located" | "seen";
  /** Keep it up until `clear-override`, even through walls. @default false */
  lasting?: boolean;
}

/** Look and listen for hidden things. */
export interface NestedSearch {
  type: "search";
  token: string;
  /** A roll made at the table. */
  total?: number | null;
  /** The d20 within `total`, for rules in which a 1 or a 20 matters. GM only. */
  natural?: number | null;
  /** Measure ranges from this spot, which a player must have within 30 ft. */
  at?: Point | null;
  /** The token's whole group searches; for a player, those that it holds. @default false */
  group?: boolean;
  /** It is told of as listening. The rules are the same. @default false */
  listening?: boolean;
}

/** Tell the seats of some tokens a text. */
export interface NestedSendWhisper {
  type: "whisper";
  tokens: string[];
  text: string;
}

/** Calm guards, alarm them, or send them to look at a place. */
export interface NestedSetAlert {
  type: "set-alert";
  /** Where suspicious guards go to look. */
  at?: Point | null;
  /** In place of `at`: where this token or object is now. */
  toward?: string | null;
  alert: "calm" | "suspicious" | "alarmed";
  tokens?: string[] | null;
  /** Its guards. With neither this nor `tokens`: every guard. */
  group?: string | null;
}

/** Open, close or lock a door. A player needs a token within reach, and cannot lock or unlock. */
export interface NestedSetDoor {
  type: "set-door";
  wall: string;
  state: "closed" | "open" | "locked";
}

/** Have a light, a zone, a token's light or one of its conditions end by the clock. */
export interface NestedSetDuration {
  type: "set-duration";
  /** A light, a zone or a token. */
  thing: string;
  /** The token's. Without it, the light that the token carries. */
  condition?: string | null;
  /** From now. Without it, the thing lasts for good. */
  seconds?: number | null;
}

/** Change the scene itself, merging as `put` does. A new `ruleset` takes over stats and Hides where it can. */
export interface NestedSetScene {
  type: "set-scene";
  name?: string | null;
  label?: string | null;
  ambient?: "bright" | "dim" | "dark" | null;
  daylight?: boolean | null;
  ruleset?: string | null;
  options?: Record<string, any> | null;
  width?: number | null;
  height?: number | null;
  grid?: GridPatch | null;
  image?: ArtPatch | null;
  /** The server advances the clock in real time. */
  running?: boolean | null;
  approval?: boolean | null;
  paused?: boolean | null;
  preparing?: boolean | null;
}

/** In a `mapless` scene, say what is near the party, or change a word of that. Rolls that the rules keep stand. */
export interface NestedSetSituation {
  type: "set-situation";
  /** Starts afresh: the last thing is forgotten, and every word but `light` takes its default. */
  what?: "creature" | "trap" | "clue" | "secret-door" | "nothing" | null;
  /** With `what` as `creature`: one as in `add-creature`. By default, a plain one. */
  name?: string | null;
  source?: string | null;
  /** A creature is, by default. */
  hiding?: boolean | null;
  /** Its Hide, or what finding it must beat. By default, a roll. */
  total?: number | null;
  /** In feet from every hero. `near`, the default, is 15, and `far` is 60. */
  distance?: number | "near" | "far" | null;
  /** The scene's `ambient`. Carried lights add to it. */
  light?: "bright" | "dim" | "dark" | null;
  /** A creature's. None by default. With `what`, `if-needed` is three-quarters if it needs that to hide. */
  cover?: "none" | "half" | "three-quarters" | "if-needed" | null;
  /** The party stands at a closed door, and it is on the far side. */
  door?: boolean | null;
  /** A creature takes a step, now and at each change. */
  moving?: boolean | null;
  /** A creature makes one that carries this far, now and at each change. */
  noise?: number | null;
  /** That noise's, as in `noise`. */
  loudness?: number | null;
}

/** Start a Hide for each of some tokens. One that cannot hide does not stop the others. */
export interface NestedSneak {
  type: "sneak";
  /** In order. The first leads. */
  tokens: string[];
  /** Rolls made at the table, by token. The server rolls for the rest. */
  totals?: Record<string, number>;
}

/** Begin round 1, and report who is surprised, from what each had noticed before the first attack. */
export interface NestedStartCombat {
  type: "start-combat";
  /** By default, all but bystanders. The party takes in foes nearby. */
  tokens?: string[] | null;
}

/** Make more of the cover at hand, until the token moves or attacks. */
export interface NestedTakeCover {
  type: "take-cover";
  token: string;
}

/** Send tokens to the far end of some stairs. A player's must each be within 10 ft of them. */
export interface NestedTakeStairs {
  type: "take-stairs";
  tokens: string[];
  stairs: string;
}

/** Send tokens to another scene, onto `at` and the squares around it. Their seats follow. */
export interface NestedTransfer {
  type: "transfer";
  tokens: string[];
  to: string;
  at: Point;
  /** Go even if a token's stats mean nothing under that scene's rules. @default false */
  without_stats?: boolean;
}

/** Stop hiding. */
export interface NestedUnhide {
  type: "unhide";
  token: string;
}

/** Begin a new outing, on which a creature that is `tailing` is tested again. */
export interface NewOuting {
  type: "new-outing";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** What a file's scene is like as it comes in, for a client that offers to finish it. */
export interface NewScene {
  name: string;
  label?: string | null;
  /** Its size and contents, in a sentence. */
  summary: string;
  ruleset: string;
  width: number;
  height: number;
  /** The file lights all of it. */
  bright: boolean;
  has_art: boolean;
  /** Its secret doors that have no `concealment`. */
  doors_without_dc: string[];
  /** Its id, which players get, spells the file's name. */
  named_after_file: boolean;
}

/** Begin a new round, which allows new rolls. Six seconds pass. */
export interface NextRound {
  type: "next-round";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** A sound, made by a token or at a spot. Those who hear it become aware. */
export interface Noise {
  type: "noise";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token?: string | null;
  /** GM only. */
  at?: Point | null;
  /** How far it carries. @default 60 */
  range?: number;
  /** Decibels at 20 ft, for `per-netbook`. */
  loudness?: number | null;
  /** @default "sound" */
  kind?: "sound" | "whisper" | "speech" | "spell";
  /** What hearers are told. */
  text?: string | null;
}

/** One observer's part in an attempt. */
export interface Noticed {
  observer: string;
  summary: string;
}

/** How likely it is that tokens which march this way go unnoticed, and what they may find. */
export interface Odds {
  type: "odds";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** In order. The first leads. */
  tokens: string[];
  /** Waypoints after the start. */
  path: Point[];
  /** As in `march`. @default false */
  route?: boolean;
  /** They `sneak` first, with new rolls. @default false */
  hide?: boolean;
  /** No time passes, as in a `move`, so guards stay where they are. @default false */
  instant?: boolean;
}

/** What to draw. It is state, not history: it has no `seq`, and comes on subscribing and whenever it changes. */
export interface Outline {
  type: "outline";
  scene: string;
  /** For a seat with tokens: all the ground that they see. */
  visible?: Point[][] | null;
  /** The part of `visible` that they see clearly. */
  clear?: Point[][] | null;
  /** All the ground that the seat has seen. It replaces what was held. */
  explored?: Point[][] | null;
  /** Ground to add to what is held. It is filled by itself. */
  newly_explored?: Point[][] | null;
  /** The doors seen before that the snapshot lacks. It replaces what was held. */
  doors?: RememberedDoor[] | null;
  /** For those who see everything: the sources that changed. */
  lights?: LightOutline[];
  /** Sources that no longer shine. */
  gone?: string[];
  /** `lights` lists every source; drop any others. @default false */
  whole?: boolean;
}

/** A lasting `reveal` or a `conceal`. */
export interface Override {
  observer: string;
  subject: string;
  kind: "reveal" | "conceal";
  level: "unaware" | "aware" | "located" | "seen";
}

/** Only for the seat that gave the command: how its search or its failed Hide went. */
export interface OwnRoll {
  type: "own-roll";
  line?: Line | null;
  token: string;
  /** What the token did, in words. */
  text: string;
}

/** GM only: several tokens walked in file. */
export interface PartyMarched {
  type: "party-marched";
  line?: Line | null;
  /** The leader. */
  token: string;
  followers: string[];
  feet: number;
  halted: boolean;
}

/** Lean round a corner, or look through a keyhole. With neither `at` nor `wall`, stop. */
export interface Peek {
  type: "peek";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** A spot within 5 ft that the token could step to. */
  at?: Point | null;
  /** A closed door within reach. */
  wall?: string | null;
}

/** Where a token's eyes are, while they are not at its centre. */
export interface Peeking {
  at: Point;
  /** The door through whose keyhole it looks. */
  wall?: string | null;
  /** The axis of a keyhole's cone. */
  facing?: number | null;
}

/** A merge patch of a `Peeking`: maps merge, lists replace, null clears. */
export interface PeekingPatch {
  at?: Point | null;
  /** The door through whose keyhole it looks. */
  wall?: string | null;
  /** The axis of a keyhole's cone. */
  facing?: number | null;
}

/** GM only: a critical failure. The GM may whisper a false lead. */
export interface PerceptionMisread {
  type: "perception-misread";
  line?: Line | null;
  observer: string;
  subject: string;
  /** @default "" */
  summary?: string;
}

/** A stored picture. `GET /art/ASSET` with `Authorization: Bearer KEY` gives it to a seat that may see it. */
export interface Picture {
  asset: string;
  width: number;
  height: number;
  /** How many it spans, if its `filename` says so and that fits it. */
  squares?: number | null;
}

/** What became of one of a file's scenes. */
export interface Placed {
  /** Its id in the file. */
  id: string;
  /** The scene that it is now or, if `undecided`, the one that it resembles. */
  scene: string;
  outcome: "added" | "updated" | "unchanged" | "replaced" | "undecided";
  /** If `undecided`: the doubt, in words. */
  question?: string | null;
  /** If `undecided`: the modes to offer. Send the file again with one. */
  choices?: ("auto" | "ask" | "beside" | "update" | "replace")[];
  /** If it was `added` or `replaced`, and is not an export. */
  new?: NewScene | null;
  /** How those not marked closed were read, if it has any. */
  open_portals?: "windows" | "doors" | null;
}

/** A wall that is no door. */
export interface PlainWall {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[];
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  a: Point;
  b: Point;
  /** @default "blocks" */
  sight?: "blocks" | "limited" | "open" | "proximity" | "distance";
  /** @default "blocks" */
  light?: "blocks" | "limited" | "open" | "proximity" | "distance";
  /** @default "blocks" */
  sound?: "blocks" | "limited" | "open" | "proximity" | "distance";
  /** @default "blocks" */
  move?: "blocks" | "limited" | "open";
  threshold?: Thresholds | null;
  /** Blocks only sources on this hand, walking from `a` to `b`. */
  one_way?: "left" | "right" | null;
  /** Rays pass under this height. */
  bottom?: number | null;
  /** Rays pass over this height. */
  top?: number | null;
  /** The wall that it was part of, before `cut-wall`. */
  cut_from?: string | null;
}

/** GM only: play started, paused or resumed, or the scene went back to being prepared. */
export interface PlayChanged {
  type: "play-changed";
  line?: Line | null;
  change: "started" | "paused" | "resumed" | "preparing" | "reset";
}

/** Show allies who see the token where a creature is. They have it located until it moves. */
export interface PointOut {
  type: "point-out";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  subject: string;
}

/** An observer learned that something is about, from a noise, a light's glow, an ally's find or the GM's word. */
export interface PresenceSensed {
  type: "presence-sensed";
  line?: Line | null;
  observer: string;
  /** Absent if no creature made it, and for a player's glow or hint. */
  subject?: string | null;
  cause: "noise" | "glow" | "ally" | "reveal" | "hint";
  text?: string | null;
  /** Where a glow is, or where a noise's last leg came from. */
  direction?: "east" | "south-east" | "south" | "south-west" | "west" | "north-west" | "north" | "north-east" | null;
  /** Whether a noise came from within 30 ft. */
  near?: boolean | null;
  /** GM only: where the noise, the glow or the ally was. */
  at?: Point | null;
  /** Only for those who see everything. */
  why?: Why | null;
  /** GM only: the observer's player already has this glow, from another bearer. @default false */
  repeats?: boolean;
}

/** What a command would do. */
export interface Preview {
  result: Record<string, any>;
  /** Detections and other happenings, as the GM would get them. */
  events: SceneEvent[];
  /** For held tokens, hiders, and the tokens that the command changes. */
  shifts: Shift[];
  /** In the order in which a `batch` would use each token's `dice`. */
  rolls?: RollDue[];
}

/** Why a command was refused. */
export interface Problem {
  code: "invalid" | "unauthorized" | "forbidden" | "not-found" | "conflict" | "needs-confirming" | "blocked" | "cannot-hide" | "paused" | "expired" | "too-large" | "rate-limited" | "unavailable" | "internal";
  message: string;
  /** The same for people, with no ids or field names. Absent if `message` will do. */
  words?: string | null;
  /** The fields that were wrong, where the refusal is about any. */
  faults?: FieldFault[];
}

/** A sign of life, if `hello` asked for it or other servers can stand in. If two fail to come, connect again. */
export interface Pulse {
  type: "pulse";
  /** The longest wait for the next. */
  seconds: number;
}

/** Add or change things by `id`, as JSON Merge Patch does: maps merge, lists replace, null clears. */
export interface Put {
  type: "put";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  walls?: WallPatch[] | null;
  lights?: LightPatch[] | null;
  zones?: ZonePatch[] | null;
  tokens?: TokenPatch[] | null;
  objects?: SceneObjectPatch[] | null;
  triggers?: TriggerPatch[] | null;
}

/** Add a character to the roster, or change one. A hero changes in every scene where it stands. */
export interface PutCharacter {
  type: "put-character";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The one to change. Without it, a new one is made. */
  character?: string | null;
  /** A hero is one creature, which players can hold. Any other is copied as it is placed. */
  hero?: boolean | null;
  /** A hero that `add-party` leaves out. */
  resting?: boolean | null;
  /** `Figures`, merged as `put` does. A new character needs a `name`. */
  figures?: Record<string, any> | null;
  /** What `figures.stats` are for; the campaign's by default. */
  ruleset?: string | null;
  /** `figures` replace the old as in `replace-figures`, rather than merge. @default false */
  replace?: boolean;
  /** Replaces the seats that hold a hero. */
  seats?: string[] | null;
  scene?: string | null;
  /** In place of `figures`: a token in `scene`. It becomes the hero, seats and all, or is copied. */
  token?: string | null;
}

/** A QR code. */
export interface Qr {
  /** `1` for a dark module and `0` for a light one, without the margin. */
  rows: string[];
}

/** A QR code for an invitation link. */
export interface QrCode {
  type: "qr-code";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  text: string;
}

/** Dice rolled by hand, used up before the server rolls its own. */
export interface QueueRolls {
  type: "queue-rolls";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  faces: number[];
  /** Discard those already queued. @default false */
  replace?: boolean;
}

/** The sentences that this seat was told, or would have been had it been connected. Undo takes them back. */
export interface ReadLog {
  type: "log";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** Needed by those who see everything. Without it, a player gets those of its latest scenes. */
  scene?: string | null;
  /** For those who see everything: only what concerns the party. @default false */
  party?: boolean;
  /** With `scene`: only lower numbers. */
  before?: number | null;
  /** @default 50 */
  limit?: number;
}

/** Read a fifth-edition or Pathfinder 2e stat block, or the JSON of a character or an actor, into token fields. */
export interface ReadStatBlock {
  type: "read-stat-block";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** A stat block may have 40,000 characters of these. */
  text: string;
  /** The system that its `stats` must suit. */
  ruleset?: string | null;
}

/** Put back what `undo` took. */
export interface Redo {
  type: "redo";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** A door that is out of view, as the seat last saw it. */
export interface RememberedDoor {
  /** The handle that it has while in view. */
  id: string;
  a: Point;
  b: Point;
  door: "open" | "closed";
}

/** Delete things. */
export interface Remove {
  type: "remove";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  ids: string[];
}

/** Give creatures another's size, senses, stats and innate conditions. Stats for unrelated rules stay. */
export interface ReplaceFigures {
  type: "replace-figures";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  tokens: string[];
  /** As an import gives them. Name, label and picture are ignored. */
  figures?: Figures | null;
  /** In place of `figures`: a creature as in `add-creature`. */
  name?: string | null;
  source?: string | null;
}

/** Put the scene back as it was when its preparation ended, and prepare it again. */
export interface ResetScene {
  type: "reset-scene";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** The answer to one command, sent after the updates that it caused. */
export interface Result {
  type: "result";
  id?: number | string | null;
  ok: boolean;
  data?: Record<string, any> | null;
  error?: Problem | null;
}

/** What players would be told of an update, for a GM's program that passes news on. */
export interface Retell {
  type: "retell";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** As the GM got them. */
  events: SceneEvent[];
  /** The tokens that each holds. */
  players: string[][];
}

/** What each player would get. */
export interface Retold {
  /** For each of `players`, in order. */
  events: SceneEvent[][];
}

/** Raise a level by the GM's word, until the subject next moves. An object stays found. */
export interface Reveal {
  type: "reveal";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  observer?: string | null;
  /** Its members, now and later. With neither this nor `observer`: everyone. */
  group?: string | null;
  subject: string;
  /** @default "seen" */
  level?: "aware" | "located" | "seen";
  /** Keep it up until `clear-override`, even through walls. @default false */
  lasting?: boolean;
}

/** What a `reveal` has given some observers, and `clear-override` would take back. */
export interface Revealed {
  subject: string;
  observers: string[];
  /** The least that they have until it moves. Absent for an object, and if only its Hide is still spent. */
  level?: "unaware" | "aware" | "located" | "seen" | null;
}

/** What was undone or redone. */
export interface Reverted {
  command: string;
}

/** One step of the leader's. */
export interface Risk {
  /** Where it ends. The first is the start. */
  at: Point;
  /** The chance that they are first noticed here. */
  risk: number;
  /** Who may notice them here. */
  observers?: string[];
}

/** Dice that one creature would roll. */
export interface RollDue {
  token: string;
  /** Such as `d100` or `2d20`. */
  dice: string;
  /** For people, such as `to wake`. */
  purpose: string;
}

/** As `generate`, for a creature in no scene. It changes nothing: `put-character` can store the stats. */
export interface RollUp {
  type: "roll-up";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** By default, the campaign's. */
  ruleset?: string | null;
  /** Those that it has so far. */
  stats?: Record<string, any>;
  /** As the schema in `list-systems` defines them. `stats` fill any gaps. */
  params?: Record<string, any>;
  /** Dice rolled by hand. */
  faces?: number[];
}

/** The way that `move` with `route` would take. */
export interface Route {
  type: "route";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  to: Point;
  /** Waypoints to pass first. */
  via?: Point[];
  /** As if every door that is not secret were open. GM only. @default false */
  through_doors?: boolean;
}

/** A way round walls. */
export interface Routed {
  /** Waypoints after the start. */
  path: Point[];
  length: number;
}

/** An effect that has not ended. */
export interface RunningEffect {
  id: string;
  /** One of the `effects` in `list-systems`. Absent for a plain duration. */
  name?: string | null;
  title: string;
  /** The token that it is on, or the light or zone that it is. */
  thing: string;
  condition?: string | null;
  /** The time at which it does. Absent if only its rule or the GM ends it. */
  ends?: number | null;
}

/** The game played on an exported scene: who knows and holds what, its dice, history and fired triggers. */
export interface SavedPlay {
  format: number;
  /** Not for other programs to read or write. */
  tables: Record<string, [any, any][]>;
  levels: Record<string, any>;
}

/** Replaces everything in the snapshot but its lists and `awareness`. */
export interface SceneChanged {
  type: "scene-changed";
  status: Status;
}

/** A followed scene was deleted, or the seat no longer has a token there. */
export interface SceneClosed {
  type: "scene-closed";
  scene: string;
}

/** The new scene. */
export interface SceneCreated {
  scene: string;
  /** For an export: who holds its tokens here. */
  account?: string[];
}

/** What deleting a scene has broken. */
export interface SceneDeleted {
  /** A sentence for each scene whose stairs led there. */
  warnings?: string[];
}

/** A scene in a list. */
export interface SceneEntry {
  id: string;
  name?: string | null;
  /** For those who see everything: the scenes to which its stairs and triggers lead. */
  leads_to?: string[];
  /** For those who see everything: players do not have it yet. @default false */
  preparing?: boolean;
  /** For those who see everything: a seat holds a token in play there. @default false */
  played?: boolean;
  /** For those who see everything. @default false */
  approval?: boolean;
  /** For those who see everything. @default false */
  mapless?: boolean;
  /** For those who see everything: the heroes that `add-party` can put back where they stood. */
  called_away?: string[];
}

/** Anything in an update's `events`. */
export type SceneEvent =
  | SceneChanged
  | StatusChanged
  | ThingsChanged
  | ThingsRemoved
  | TokenMoved
  | DoorChanged
  | AwarenessChanged
  | AwarenessListed
  | LogChanged
  | CreatureHid
  | CreatureUnhid
  | HideFailed
  | OwnRoll
  | SearchMade
  | PartyMarched
  | TokensLeft
  | StairsBarred
  | TrapSprung
  | AttackMade
  | AttemptMade
  | ActivityChanged
  | CoverTaken
  | DiversionCreated
  | CheckMade
  | CombatStarted
  | HiddenCreatureDetected
  | HiddenObjectDetected
  | DetectionHeld
  | FindDecided
  | CreatureNoticed
  | CreatureSeen
  | PresenceSensed
  | CreatureWoke
  | PerceptionMisread
  | TailingProgressed
  | SecretCheckMade
  | Whisper
  | PlayChanged
  | TriggerFired
  | TriggerFailed
  | Custom
  | Undone
  | AlertChanged
  | GuardStuck
  | GroupCalledIn
  | TimePassed
  | ClockFailed
  | EffectBegan
  | EffectEnded;

/** A trap, a clue, or one end of some stairs. Stairs with no `concealment` are plain to anyone who sees them. */
export interface SceneObject {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[];
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  /** @default "clue" */
  kind?: "trap" | "clue" | "stairs";
  at: Point;
  /** @default 0 */
  elevation?: number;
  /** What finding it must beat, where the system uses a number. */
  concealment?: number | null;
  /** A trap springs when a path passes within this radius. @default 2.5 */
  trigger?: number;
  /** @default true */
  armed?: boolean;
  /** Groups that know of it, and pass a trap safely. */
  known_to?: string[];
  /** So does every creature that is neither of the party nor a hero. @default false */
  known_to_locals?: boolean;
  /** For stairs. GM only. */
  leads_to?: Landing | null;
}

/** A merge patch of a `SceneObject`: maps merge, lists replace, null clears. */
export interface SceneObjectPatch {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[] | null;
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  kind?: "trap" | "clue" | "stairs" | null;
  at?: Point | null;
  elevation?: number | null;
  /** What finding it must beat, where the system uses a number. */
  concealment?: number | null;
  /** A trap springs when a path passes within this radius. */
  trigger?: number | null;
  armed?: boolean | null;
  /** Groups that know of it, and pass a trap safely. */
  known_to?: string[] | null;
  /** So does every creature that is neither of the party nor a hero. */
  known_to_locals?: boolean | null;
  /** For stairs. GM only. */
  leads_to?: LandingPatch | null;
}

/** A followed scene starts afresh: it is new to the seat, or what the seat may know of it has changed. */
export interface SceneOpened {
  type: "scene-opened";
  scene: string;
  epoch: string;
  seq: number;
  snapshot: Snapshot;
}

/** The scenes that a seat may know. */
export interface Scenes {
  scenes: SceneEntry[];
}

/** Look and listen for hidden things. */
export interface Search {
  type: "search";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
  /** A roll made at the table. */
  total?: number | null;
  /** The d20 within `total`, for rules in which a 1 or a 20 matters. GM only. */
  natural?: number | null;
  /** Measure ranges from this spot, which a player must have within 30 ft. */
  at?: Point | null;
  /** The token's whole group searches; for a player, those that it holds. @default false */
  group?: boolean;
  /** It is told of as listening. The rules are the same. @default false */
  listening?: boolean;
}

/** GM only: a search, whatever came of it. */
export interface SearchMade {
  type: "search-made";
  line?: Line | null;
  token: string;
  /** The spot that it was aimed at. */
  at?: Point | null;
  /** The total used, or the plain roll if hidden things met different ones. */
  total?: number | null;
  found: string[];
  /** Each within range. If none is, the nearest that the searcher could sense. */
  missed: Miss[];
  listened?: Listened[];
  /** It made a find that waits for the GM. @default false */
  held?: boolean;
  listening?: boolean | null;
}

/** How a search went. */
export interface Searched {
  /** The named token's roll, unless it is secret. The GM gets it as it was used. */
  total: number | null;
  /** Highest roll first. */
  found: Find[];
  /** GM only: why each hidden thing in range was not found. */
  missed?: Miss[];
}

/** A seat in a list. */
export interface SeatEntry {
  name: string;
  role: "gm" | "player" | "watcher";
  all: boolean;
  /** @default false */
  party?: boolean;
  /** By scene. */
  tokens: Record<string, string[]>;
  characters?: string[];
  /** Those of `tokens` that are not heroes, with their names. */
  creatures?: HeldCreature[];
  connections: number;
}

/** A key, shown this once. */
export interface SeatKey {
  key?: string | null;
}

/** Every seat. */
export interface Seats {
  seats: SeatEntry[];
}

/** GM only: the rules rolled for an observer against something hidden, as for the Search activity. */
export interface SecretCheckMade {
  type: "secret-check-made";
  line?: Line | null;
  observer: string;
  subject: string;
  /** @default "" */
  summary?: string;
  total: number;
}

/** Tell the seats of some tokens a text. */
export interface SendWhisper {
  type: "whisper";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  tokens: string[];
  text: string;
}

/** Ranges, from the creature's edge. Ordinary sight needs no entry. */
export interface Senses {
  /** @default 30 */
  hearing?: number;
  /** @default 0 */
  darkvision?: number;
  /** @default 0 */
  blindsight?: number;
  /** @default 0 */
  truesight?: number;
  /** @default 0 */
  tremorsense?: number;
  /** @default 0 */
  devils_sight?: number;
  /** @default 0 */
  see_invisible?: number;
  /** @default 0 */
  low_light?: number;
  /** @default 0 */
  greater_darkvision?: number;
  /** @default 0 */
  scent?: number;
  special?: SpecialSense[];
}

/** A merge patch of a `Senses`: maps merge, lists replace, null clears. */
export interface SensesPatch {
  hearing?: number | null;
  darkvision?: number | null;
  blindsight?: number | null;
  truesight?: number | null;
  tremorsense?: number | null;
  devils_sight?: number | null;
  see_invisible?: number | null;
  low_light?: number | null;
  greater_darkvision?: number | null;
  scent?: number | null;
  special?: SpecialSense[] | null;
}

/** How the server can be reached, and how its webhooks are doing. */
export interface ServerInfo {
  type: "server-info";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
}

/** Calm guards, alarm them, or send them to look at a place. */
export interface SetAlert {
  type: "set-alert";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Where suspicious guards go to look. */
  at?: Point | null;
  /** In place of `at`: where this token or object is now. */
  toward?: string | null;
  alert: "calm" | "suspicious" | "alarmed";
  tokens?: string[] | null;
  /** Its guards. With neither this nor `tokens`: every guard. */
  group?: string | null;
}

/** Name the campaign, or choose the rules that new and imported scenes follow. Null clears either. */
export interface SetCampaign {
  type: "set-campaign";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  name?: string | null;
  ruleset?: string | null;
}

/** Open, close or lock a door. A player needs a token within reach, and cannot lock or unlock. */
export interface SetDoor {
  type: "set-door";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  wall: string;
  state: "closed" | "open" | "locked";
}

/** Have a light, a zone, a token's light or one of its conditions end by the clock. */
export interface SetDuration {
  type: "set-duration";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** A light, a zone or a token. */
  thing: string;
  /** The token's. Without it, the light that the token carries. */
  condition?: string | null;
  /** From now. Without it, the thing lasts for good. */
  seconds?: number | null;
}

/** Change the scene itself, merging as `put` does. A new `ruleset` takes over stats and Hides where it can. */
export interface SetScene {
  type: "set-scene";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  name?: string | null;
  label?: string | null;
  ambient?: "bright" | "dim" | "dark" | null;
  daylight?: boolean | null;
  ruleset?: string | null;
  options?: Record<string, any> | null;
  width?: number | null;
  height?: number | null;
  grid?: GridPatch | null;
  image?: ArtPatch | null;
  /** The server advances the clock in real time. */
  running?: boolean | null;
  approval?: boolean | null;
  paused?: boolean | null;
  preparing?: boolean | null;
}

/** Change a seat. It takes effect on open connections at once. */
export interface SetSeat {
  type: "set-seat";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  name: string;
  role?: "gm" | "player" | "watcher" | null;
  scene?: string | null;
  /** Replaces the tokens that it holds in `scene`. */
  tokens?: string[] | null;
  /** Replaces the heroes that it holds. It has the say over `tokens`. */
  characters?: string[] | null;
  all?: boolean | null;
  party?: boolean | null;
  /** Replace its key. @default false */
  new_key?: boolean;
}

/** In a `mapless` scene, say what is near the party, or change a word of that. Rolls that the rules keep stand. */
export interface SetSituation {
  type: "set-situation";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Starts afresh: the last thing is forgotten, and every word but `light` takes its default. */
  what?: "creature" | "trap" | "clue" | "secret-door" | "nothing" | null;
  /** With `what` as `creature`: one as in `add-creature`. By default, a plain one. */
  name?: string | null;
  source?: string | null;
  /** A creature is, by default. */
  hiding?: boolean | null;
  /** Its Hide, or what finding it must beat. By default, a roll. */
  total?: number | null;
  /** In feet from every hero. `near`, the default, is 15, and `far` is 60. */
  distance?: number | "near" | "far" | null;
  /** The scene's `ambient`. Carried lights add to it. */
  light?: "bright" | "dim" | "dark" | null;
  /** A creature's. None by default. With `what`, `if-needed` is three-quarters if it needs that to hide. */
  cover?: "none" | "half" | "three-quarters" | "if-needed" | null;
  /** The party stands at a closed door, and it is on the far side. */
  door?: boolean | null;
  /** A creature takes a step, now and at each change. */
  moving?: boolean | null;
  /** A creature makes one that carries this far, now and at each change. */
  noise?: number | null;
  /** That noise's, as in `noise`. */
  loudness?: number | null;
}

/** Open or close a way in, until the server stops. Only for the server's own GM, and not for another GM's seat. */
export interface Share {
  type: "share";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** The local network, or a Cloudflare quick tunnel. `server-info` follows its progress. */
  way: "network" | "tunnel";
  on: boolean;
  /** For `network`: one of the `addresses`. By default, the first. */
  address?: string | null;
}

/** The ways in that `share` opens and closes. */
export interface Sharing {
  network: WayIn;
  tunnel: WayIn;
  /** The server's addresses on local networks, the likeliest first. */
  addresses: string[];
  /** The `url` in the settings. */
  hosted_at?: string | null;
  /** The server's, for advice on installing. */
  system: "windows" | "macos" | "linux";
}

/** Everything that the rule system derives from a token's stats. */
export interface Sheet {
  type: "sheet";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
}

/** One derived figure. */
export interface SheetLine {
  name: string;
  value: number | string;
}

/** A level that would change. */
export interface Shift {
  observer: string;
  subject: string;
  level: "unaware" | "aware" | "located" | "seen";
  was: "unaware" | "aware" | "located" | "seen";
}

/** What the party is faced with. Its light is the scene's `ambient`. */
export interface Situation {
  /** The token, object or secret door. */
  subject: string;
  what: "creature" | "trap" | "clue" | "secret-door";
  /** From each hero's edge. @default 15 */
  distance?: number;
  /** If it was given by a word. */
  named_distance?: "near" | "far" | null;
  /** @default "none" */
  cover?: "none" | "half" | "three-quarters";
  /** @default false */
  door?: boolean;
  /** @default false */
  moving?: boolean;
  /** How far it carries; 0 for none. @default 0 */
  noise?: number;
  loudness?: number | null;
}

/** The whole view. Lists are sorted by id. A player's `walls` are the doors that it sees or has found. */
export interface Snapshot {
  id: string;
  name?: string | null;
  /** What players get as its `name`, if that would tell them too much. */
  label?: string | null;
  /** @default "perception-dc" */
  ruleset?: string;
  /** As the rule system defines them. */
  options?: Record<string, any>;
  /** Options set aside, by rule system. */
  other_systems?: Record<string, Record<string, any>>;
  width: number;
  height: number;
  grid?: Grid;
  /** @default "bright" */
  ambient?: "bright" | "dim" | "dark";
  /** Bright ambient light is the sun's. @default false */
  daylight?: boolean;
  image?: Art | null;
  /** The finds of players' tokens and their groups wait for the GM to `decide`. @default false */
  approval?: boolean;
  /** Players' commands are refused. @default false */
  paused?: boolean;
  /** Players do not have it, and nothing is found for good, fired or posted. @default false */
  preparing?: boolean;
  /** It is played by `set-situation`, and the server sets its size and places. @default false */
  mapless?: boolean;
  /** 0 outside combat. @default 0 */
  round?: number;
  /** @default 0 */
  outing?: number;
  /** How often it has been reset. When this changes, drop what you keep of the play. @default 0 */
  resets?: number;
  /** For a player. When this changes, drop the tiles of art that you hold. @default 0 */
  art_edition?: number;
  /** Faces waiting to be used. */
  queued?: number[];
  /** For each token that one now covers. */
  overrides?: Override[];
  standing_overrides?: StandingOverride[];
  reveals?: Revealed[];
  /** For each trigger that has fired, the tokens that set it off. */
  fired?: Record<string, string[]>;
  /** The scene's clock, in seconds. @default 0 */
  time?: number;
  /** The server advances it in real time. @default false */
  running?: boolean;
  /** `reset-scene` has a moment to go back to. @default false */
  prepared?: boolean;
  /** What the GM calls each thing that has no name, or shares one: "Door 3", "Torch 2". */
  names?: Record<string, string>;
  held?: HeldFind[];
  effects?: RunningEffect[];
  /** By guard, once it has had anything to do. */
  errands?: Record<string, Errand>;
  /** By token of the party, the 20 outside it that know the most of it, with their levels. No bystanders. */
  exposure?: Record<string, Record<string, "unaware" | "aware" | "located" | "seen">>;
  walls: Wall[];
  lights: Light[];
  zones: Zone[];
  tokens: KnownToken[];
  objects: SceneObject[];
  triggers: Trigger[];
  /** Levels above `unaware`, by observer and subject, outside the observer's group. A player gets those of its tokens; the GM gets those of all held tokens, and all on hiders, objects and secret doors. */
  awareness: Record<string, Record<string, "unaware" | "aware" | "located" | "seen">>;
}

/** Start a Hide for each of some tokens. One that cannot hide does not stop the others. */
export interface Sneak {
  type: "sneak";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** In order. The first leads. */
  tokens: string[];
  /** Rolls made at the table, by token. The server rolls for the rest. */
  totals?: Record<string, number>;
}

/** Which move a Sneak was taken for. */
export interface SneakGiven {
  move: "next" | "last";
}

/** How each Hide went. */
export interface Sneaked {
  hides: Record<string, Hid>;
}

/** Who heard a noise. */
export interface Sounded {
  /** GM only. */
  heard?: Hearer[] | null;
}

/** A sense that the rule system has no word for, such as lifesense. Walls stop it, but light and fog do not. */
export interface SpecialSense {
  name: string;
  range: number;
  /** It perceives creatures as sight does. Otherwise it only locates them. @default false */
  precise?: boolean;
}

/** The ids of the two ends. */
export interface StairsAdded {
  stairs: string;
  /** The end in the other scene. */
  landing: string;
}

/** A walk ended on stairs that could not be taken. Sent to the GM and to the walker's seats. */
export interface StairsBarred {
  type: "stairs-barred";
  line?: Line | null;
  token: string;
  /** GM only. */
  stairs?: string | null;
  /** GM only. */
  reason?: string | null;
}

/** Who went. */
export interface StairsTaken {
  /** GM only: the id that each has now. */
  tokens?: Record<string, string>;
}

/** The same for a group or for everyone. It also covers those who arrive later. */
export interface StandingOverride {
  /** Absent for everyone. */
  group?: string | null;
  subject: string;
  kind: "reveal" | "conceal";
  level: "unaware" | "aware" | "located" | "seen";
}

/** Begin round 1, and report who is surprised, from what each had noticed before the first attack. */
export interface StartCombat {
  type: "start-combat";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** By default, all but bystanders. The party takes in foes nearby. */
  tokens?: string[] | null;
}

/** The scene's header and the state of play. A player gets its name, size, grid, system, round, resets and shared art, and `paused` while it must wait. */
export interface Status {
  id: string;
  name?: string | null;
  /** What players get as its `name`, if that would tell them too much. */
  label?: string | null;
  /** @default "perception-dc" */
  ruleset?: string;
  /** As the rule system defines them. */
  options?: Record<string, any>;
  /** Options set aside, by rule system. */
  other_systems?: Record<string, Record<string, any>>;
  width: number;
  height: number;
  grid?: Grid;
  /** @default "bright" */
  ambient?: "bright" | "dim" | "dark";
  /** Bright ambient light is the sun's. @default false */
  daylight?: boolean;
  image?: Art | null;
  /** The finds of players' tokens and their groups wait for the GM to `decide`. @default false */
  approval?: boolean;
  /** Players' commands are refused. @default false */
  paused?: boolean;
  /** Players do not have it, and nothing is found for good, fired or posted. @default false */
  preparing?: boolean;
  /** It is played by `set-situation`, and the server sets its size and places. @default false */
  mapless?: boolean;
  /** 0 outside combat. @default 0 */
  round?: number;
  /** @default 0 */
  outing?: number;
  /** How often it has been reset. When this changes, drop what you keep of the play. @default 0 */
  resets?: number;
  /** For a player. When this changes, drop the tiles of art that you hold. @default 0 */
  art_edition?: number;
  /** Faces waiting to be used. */
  queued?: number[];
  /** For each token that one now covers. */
  overrides?: Override[];
  standing_overrides?: StandingOverride[];
  reveals?: Revealed[];
  /** For each trigger that has fired, the tokens that set it off. */
  fired?: Record<string, string[]>;
  /** The scene's clock, in seconds. @default 0 */
  time?: number;
  /** The server advances it in real time. @default false */
  running?: boolean;
  /** `reset-scene` has a moment to go back to. @default false */
  prepared?: boolean;
  /** What the GM calls each thing that has no name, or shares one: "Door 3", "Torch 2". */
  names?: Record<string, string>;
  held?: HeldFind[];
  effects?: RunningEffect[];
  /** By guard, once it has had anything to do. */
  errands?: Record<string, Errand>;
  /** By token of the party, the 20 outside it that know the most of it, with their levels. No bystanders. */
  exposure?: Record<string, Record<string, "unaware" | "aware" | "located" | "seen">>;
}

/** GM only: replaces those fields of the snapshot that change often, such as `time`. Null deletes one. */
export interface StatusChanged {
  type: "status-changed";
  fields: Record<string, any>;
}

/** Keep the uploaded picture, for a token's or a scene's `image`. */
export interface StorePicture {
  type: "store-picture";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  /** To learn the scale that a map's name gives. */
  filename?: string | null;
}

/** Follow a scene, or every scene that the seat may know. Subscribing again replaces the subscription. */
export interface Subscribe {
  type: "subscribe";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene?: string | null;
  /** Event types to send; all by default. */
  only?: string[] | null;
  /** Also send `outline` frames. @default false */
  outlines?: boolean;
  epoch?: string | null;
  /** Resume after this `seq` of `epoch`. */
  after?: number | null;
}

/** Where the stream stands. With no `scene` it is empty, and a `scene-opened` frame comes first for each one. */
export interface Subscribed {
  epoch?: string | null;
  seq?: number | null;
  /** Absent on resuming; the missed updates came before this result. */
  snapshot?: Snapshot | null;
}

/** How combat finds one creature. */
export interface Surprise {
  token: string;
  surprised: boolean;
  summary: string;
}

/** Who is surprised. */
export interface Surprised {
  creatures: Surprise[];
}

/** A rule system. `stats`, `options` and `generate` are JSON Schemas. */
export interface SystemEntry {
  name: string;
  title: string;
  stats: Record<string, any>;
  options: Record<string, any>;
  generate: Record<string, any>;
  checks: Record<string, CheckEntry>;
  /** Its own words for the levels. */
  words: Record<string, string>;
  /** Those that matter under it. */
  conditions: string[];
  /** JSON Schemas of what it adds to each list's things, and to `senses`. */
  fields: Record<string, Record<string, any>>;
  /** Whether a Hide has a total. */
  totals: boolean;
  /** Whether it has a way to roll up a character. @default false */
  generates?: boolean;
  /** Whether a group perceives, searches and makes checks as one. @default false */
  counts_heads?: boolean;
  effects: EffectEntry[];
  /** The commands that it refuses, and the events that never happen under it. */
  lacks?: string[];
}

/** Every rule system. */
export interface Systems {
  systems: SystemEntry[];
}

/** GM only: a step in noticing a tail. */
export interface TailingProgressed {
  type: "tailing-progressed";
  line?: Line | null;
  observer: string;
  subject: string;
  /** @default "" */
  summary?: string;
  step: number;
  passed: boolean;
}

/** Make more of the cover at hand, until the token moves or attacks. */
export interface TakeCover {
  type: "take-cover";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
}

/** Send tokens to the far end of some stairs. A player's must each be within 10 ft of them. */
export interface TakeStairs {
  type: "take-stairs";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  tokens: string[];
  stairs: string;
}

/** Adds things, or replaces them whole. */
export interface ThingsChanged {
  type: "things-changed";
  walls?: Wall[];
  lights?: Light[];
  zones?: Zone[];
  tokens?: KnownToken[];
  objects?: SceneObject[];
  triggers?: Trigger[];
}

/** Drops things from the snapshot's lists. */
export interface ThingsRemoved {
  type: "things-removed";
  ids: string[];
}

/** How near a `proximity` wall, or how far from a `distance` wall, a source must be to pass it. */
export interface Thresholds {
  /** @default 0 */
  sight?: number;
  /** @default 0 */
  light?: number;
  /** @default 0 */
  sound?: number;
}

/** A merge patch of a `Thresholds`: maps merge, lists replace, null clears. */
export interface ThresholdsPatch {
  sight?: number | null;
  light?: number | null;
  sound?: number | null;
}

/** GM only: an `advance` has ended. A running clock tells of it only when it halts. */
export interface TimePassed {
  type: "time-passed";
  line?: Line | null;
  time: number;
  seconds: number;
  halted: boolean;
}

/** A creature. */
export interface Token {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[];
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  /** Its centre. */
  at: Point;
  /** @default 5.0 */
  size?: number;
  /** @default 0 */
  elevation?: number;
  /** Its eyes above its feet; 1.2 times its size by default. */
  height?: number | null;
  facing?: number | null;
  /** Members always see each other. Without one, it is its own group. */
  group?: string | null;
  image?: string | null;
  /** @default {"hearing": 30.0, "darkvision": 0.0, "blindsight": 0.0, "truesight": 0.0, "tremorsense": 0.0, "devils_sight": 0.0, "see_invisible": 0.0, "low_light": 0.0, "greater_darkvision": 0.0, "scent": 0.0, "special": []} */
  senses?: Senses;
  conditions?: string[];
  light?: Glow | null;
  /** Lasts until it next moves. */
  cover?: "half" | "three-quarters" | null;
  /** Set by the command `peek`. Lasts until it next moves or attacks. */
  peek?: Peeking | null;
  /** Its Hide: a total, or true to roll one. */
  hide?: number | boolean | null;
  /** Not in play: it exists only for the GM. @default false */
  staged?: boolean;
  /** Makes no passive contests, and is never the observer in an event. @default false */
  bystander?: boolean;
  /** Feet in a round of six seconds. @default 30 */
  speed?: number;
  /** Its place when its group marches. */
  order?: number | null;
  /** Makes it a guard. */
  duty?: Duty | null;
  /** A guard's. @default "calm" */
  alert?: "calm" | "suspicious" | "alarmed";
  /** As the scene's rule system defines them. */
  stats?: Record<string, any>;
  /** Stats set aside, by rule system. */
  other_systems?: Record<string, Record<string, any>>;
  /** Those of its `conditions`, and `light`, that are part of its figures. */
  innate?: string[];
  /** The hero on the campaign's roster that it is. */
  character?: string | null;
}

/** What a stat block says. */
export interface TokenFields {
  /** Fields to `put` on a token. A player character's `group` is `party`. */
  token: Record<string, any>;
  /** The rule system that the creature was written for, to offer as the campaign's. Null if that is unknown. */
  written_for?: string | null;
  account: string[];
}

/** Sets a token's `at`. */
export interface TokenMoved {
  type: "token-moved";
  token: string;
  at: Point;
}

/** A merge patch of a `Token`: maps merge, lists replace, null clears. */
export interface TokenPatch {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[] | null;
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  /** Its centre. */
  at?: Point | null;
  size?: number | null;
  elevation?: number | null;
  /** Its eyes above its feet; 1.2 times its size by default. */
  height?: number | null;
  facing?: number | null;
  /** Members always see each other. Without one, it is its own group. */
  group?: string | null;
  image?: string | null;
  senses?: SensesPatch | null;
  conditions?: string[] | null;
  light?: GlowPatch | null;
  /** Lasts until it next moves. */
  cover?: "half" | "three-quarters" | null;
  /** Set by the command `peek`. Lasts until it next moves or attacks. */
  peek?: PeekingPatch | null;
  /** Its Hide: a total, or true to roll one. */
  hide?: number | boolean | null;
  /** Not in play: it exists only for the GM. */
  staged?: boolean | null;
  /** Makes no passive contests, and is never the observer in an event. */
  bystander?: boolean | null;
  /** Feet in a round of six seconds. */
  speed?: number | null;
  /** Its place when its group marches. */
  order?: number | null;
  /** Makes it a guard. */
  duty?: DutyPatch | null;
  /** A guard's. */
  alert?: "calm" | "suspicious" | "alarmed" | null;
  /** As the scene's rule system defines them. */
  stats?: Record<string, any> | null;
  /** Stats set aside, by rule system. */
  other_systems?: Record<string, Record<string, any>> | null;
  /** Those of its `conditions`, and `light`, that are part of its figures. */
  innate?: string[] | null;
  /** The hero on the campaign's roster that it is. */
  character?: string | null;
}

/** GM only: tokens were sent to another scene. */
export interface TokensLeft {
  type: "tokens-left";
  line?: Line | null;
  /** What the GM called each. */
  names: string[];
  to: string;
  to_name: string;
  /** The stairs that they took, if any. */
  stairs?: string | null;
}

/** Send tokens to another scene, onto `at` and the squares around it. Their seats follow. */
export interface Transfer {
  type: "transfer";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  tokens: string[];
  to: string;
  at: Point;
  /** Go even if a token's stats mean nothing under that scene's rules. @default false */
  without_stats?: boolean;
}

/** Who went. */
export interface Transferred {
  /** The id that each has now. One that was taken there gains a number. */
  tokens: Record<string, string>;
}

/** A trap went off. Sent to the GM and to those who saw or felt it. */
export interface TrapSprung {
  type: "trap-sprung";
  line?: Line | null;
  object: string;
  /** Who sprang it, if the seat perceived them. */
  token?: string | null;
  at: Point;
  /** GM only: who saw or felt it, and whether each saw who sprang it. */
  witnesses?: Record<string, boolean>;
}

/** Known only to the GM. Its actions run inside the command that set it off. */
export interface Trigger {
  id: string;
  name?: string | null;
  /** The trap or zone that it is named after, and deleted with. */
  part_of?: string | null;
  /** @default true */
  enabled?: boolean;
  /** @default "once-per-token" */
  fires?: "once-per-token" | "once" | "always";
  when: When;
  do: (WhisperAction | HaltAction | CustomAction | WebhookAction | CommandAction)[];
  /** In `put`: forget that it has fired. It is not kept. @default false */
  rearm?: boolean;
  /** What it names that is not in the scene. The server keeps this current, and refuses any other absentee. */
  missing?: string[];
}

/** GM only: a trigger could not act, or names something that is gone. */
export interface TriggerFailed {
  type: "trigger-failed";
  line?: Line | null;
  trigger: string;
  reason: string;
  /** The reason for people, where that differs. */
  explanation?: string | null;
}

/** GM only. */
export interface TriggerFired {
  type: "trigger-fired";
  line?: Line | null;
  trigger: string;
  token?: string | null;
  subject?: string | null;
  /** The tokens that it added or put into play, other than by `call-in`. */
  brought?: string[];
  /** The tokens that it put elsewhere in this scene. */
  moved?: string[];
}

/** A merge patch of a `Trigger`: maps merge, lists replace, null clears. */
export interface TriggerPatch {
  id: string;
  name?: string | null;
  /** The trap or zone that it is named after, and deleted with. */
  part_of?: string | null;
  enabled?: boolean | null;
  fires?: "once-per-token" | "once" | "always" | null;
  when?: WhenPatch | null;
  do?: (WhisperAction | HaltAction | CustomAction | WebhookAction | CommandAction)[] | null;
  /** In `put`: forget that it has fired. It is not kept. */
  rearm?: boolean | null;
  /** What it names that is not in the scene. The server keeps this current, and refuses any other absentee. */
  missing?: string[] | null;
}

/** Take back the scene's last change, whoever made it. */
export interface Undo {
  type: "undo";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** GM only: a command was taken back or put back. The same update corrects the snapshot. */
export interface Undone {
  type: "undone";
  line?: Line | null;
  /** Its type. */
  command: string;
  /** The same in words, such as `moving Mira`. */
  what?: string | null;
  /** @default false */
  redo?: boolean;
}

/** Stop hiding. */
export interface Unhide {
  type: "unhide";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  token: string;
}

/** Stop following a scene, or all of them. */
export interface Unsubscribe {
  type: "unsubscribe";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene?: string | null;
}

/** What one command changed, for one seat. */
export interface Update {
  type: "update";
  scene: string;
  seq: number;
  events: SceneEvent[];
}

/** Send the next piece of a file. A connection has one upload at a time; offset 0 starts a new one. */
export interface Upload {
  type: "upload";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  offset: number;
  /** Base64. */
  data: string;
}

/** The snapshot and outline that a seat holding these tokens would have. */
export interface ViewAs {
  type: "view-as";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  tokens: string[];
}

/** A view through other eyes. */
export interface Viewed {
  snapshot: Snapshot;
  outline: Outline;
}

/** A segment that restricts sight, light, sound or movement. It may be a door. */
export interface Wall {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[];
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  a: Point;
  b: Point;
  /** @default "blocks" */
  sight?: "blocks" | "limited" | "open" | "proximity" | "distance";
  /** @default "blocks" */
  light?: "blocks" | "limited" | "open" | "proximity" | "distance";
  /** @default "blocks" */
  sound?: "blocks" | "limited" | "open" | "proximity" | "distance";
  /** @default "blocks" */
  move?: "blocks" | "limited" | "open";
  threshold?: Thresholds | null;
  /** Blocks only sources on this hand, walking from `a` to `b`. */
  one_way?: "left" | "right" | null;
  /** Rays pass under this height. */
  bottom?: number | null;
  /** Rays pass over this height. */
  top?: number | null;
  /** The wall that it was part of, before `cut-wall`. */
  cut_from?: string | null;
  door?: "closed" | "open" | "locked" | null;
  /** A closed secret door is a plain wall until found. @default false */
  secret?: boolean;
  /** What finding a secret door must beat. */
  concealment?: number | null;
  /** Set by `cut-wall`. */
  cut?: Cut | null;
  /** The same secret door on a thick wall's other face. They open together. */
  twin?: string | null;
}

/** A door or a window was placed. */
export interface WallCut {
  /** False if it lies along no wall. */
  cut: boolean;
}

/** A merge patch of a `Wall`: maps merge, lists replace, null clears. */
export interface WallPatch {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[] | null;
  /** What the GM calls it. */
  name?: string | null;
  /** What a player who sees it is told. */
  label?: string | null;
  /** How near it can be found: 60 for a creature and 30 for others. */
  notice?: number | null;
  a?: Point | null;
  b?: Point | null;
  sight?: "blocks" | "limited" | "open" | "proximity" | "distance" | null;
  light?: "blocks" | "limited" | "open" | "proximity" | "distance" | null;
  sound?: "blocks" | "limited" | "open" | "proximity" | "distance" | null;
  move?: "blocks" | "limited" | "open" | null;
  threshold?: ThresholdsPatch | null;
  /** Blocks only sources on this hand, walking from `a` to `b`. */
  one_way?: "left" | "right" | null;
  /** Rays pass under this height. */
  bottom?: number | null;
  /** Rays pass over this height. */
  top?: number | null;
  /** The wall that it was part of, before `cut-wall`. */
  cut_from?: string | null;
  door?: "closed" | "open" | "locked" | null;
  /** A closed secret door is a plain wall until found. */
  secret?: boolean | null;
  /** What finding a secret door must beat. */
  concealment?: number | null;
  /** Set by `cut-wall`. */
  cut?: CutPatch | null;
  /** The same secret door on a thick wall's other face. They open together. */
  twin?: string | null;
}

/** How one way in is doing. */
export interface WayIn {
  /** `always` is opened by `--host`, and `barred` by the settings. `missing` lacks a network, or cloudflared. */
  state: "off" | "starting" | "on" | "reconnecting" | "failed" | "always" | "barred" | "missing";
  url?: string | null;
  /** What is wrong, in words. */
  problem?: string | null;
  /** cloudflared's own last complaint. */
  detail?: string | null;
}

/** Post to a target that the server's host has named. */
export interface WebhookAction {
  type: "webhook";
  to: string;
  /** With placeholders, as in a whisper. By default, what happened. */
  text?: string | null;
}

/** How one target is doing. */
export interface WebhookStatus {
  name: string;
  pending: number;
  /** By its latest answer since the server started. `busy` has asked for a short wait. */
  state: "untried" | "working" | "busy" | "failing" | "gone";
  /** It is `failing` or `gone`. */
  failing: boolean;
  error?: string | null;
}

/** Who the key belongs to. */
export interface Welcome {
  scenes: SceneEntry[];
  role: "gm" | "player" | "watcher";
  seat: string;
  /** The campaign's own GM, whose `seat` is `gm`. Another seat may have that name. @default false */
  owner?: boolean;
  /** It sees everything. */
  all: boolean;
  /** It is a watcher that holds every hero. @default false */
  party?: boolean;
  /** The campaign's name. */
  campaign?: string | null;
  /** Tells the campaign from the server's others, for what a device keeps of each. The first has none. */
  tag?: string | null;
}

/** Who would notice whom, and where, if a command were given. */
export interface WhatIf {
  type: "what-if";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
  /** Without `id` and `scene`. */
  command: Change;
}

/** What sets a trigger off. Each field that is given narrows it, but for `hiding_too`. */
export interface When {
  event: "entered-zone" | "left-zone" | "came-within" | "first-sight" | "door-changed" | "light-changed" | "token-moved" | "awareness-changed" | "creature-hid" | "creature-unhid" | "hide-failed" | "search-made" | "party-marched" | "tokens-left" | "stairs-barred" | "trap-sprung" | "attack-made" | "attempt-made" | "activity-changed" | "cover-taken" | "diversion-created" | "combat-started" | "hidden-creature-detected" | "hidden-object-detected" | "detection-held" | "find-decided" | "creature-noticed" | "presence-sensed" | "creature-woke" | "perception-misread" | "tailing-progressed" | "secret-check-made" | "whisper" | "play-changed" | "trigger-fired" | "trigger-failed" | "custom" | "alert-changed" | "guard-stuck" | "group-called-in" | "time-passed" | "effect-began" | "effect-ended" | "things-changed" | "things-removed" | "scene-changed";
  /** The zone entered or left. For other events, where the token concerned is. */
  zone?: string | null;
  /** For `came-within`: from the mover's edge to the subject's centre. */
  distance?: number | null;
  /** On the token concerned, now. */
  light?: "bright" | "dim" | "dark" | null;
  /** For `door-changed`. */
  state?: "closed" | "open" | "locked" | null;
  /** For `alert-changed`: what the guard has become. */
  alert?: "calm" | "suspicious" | "alarmed" | null;
  /** For `find-decided`. */
  verdict?: "reveal" | "hint" | "deny" | null;
  /** The name of the `custom` event, or of the effect that began or ended. */
  name?: string | null;
  /** For `creature-noticed`: also if the creature is hiding. */
  hiding_too?: boolean | null;
  /** The token concerned: the mover or the observer. */
  observer?: string | null;
  /** What it found, neared or acted on. */
  subject?: string | null;
  /** The group of the token concerned. */
  group?: string | null;
  /** The subject is a creature of this group. */
  subject_group?: string | null;
  /** A tag of the token concerned or of the subject. */
  tag?: string | null;
  /** Exactly what the token concerned has of the subject. */
  level?: "unaware" | "aware" | "located" | "seen" | null;
  /** Only if it would passively notice a clue of this concealment. */
  difficulty?: number | null;
}

/** A merge patch of a `When`: maps merge, lists replace, null clears. */
export interface WhenPatch {
  event?: "entered-zone" | "left-zone" | "came-within" | "first-sight" | "door-changed" | "light-changed" | "token-moved" | "awareness-changed" | "creature-hid" | "creature-unhid" | "hide-failed" | "search-made" | "party-marched" | "tokens-left" | "stairs-barred" | "trap-sprung" | "attack-made" | "attempt-made" | "activity-changed" | "cover-taken" | "diversion-created" | "combat-started" | "hidden-creature-detected" | "hidden-object-detected" | "detection-held" | "find-decided" | "creature-noticed" | "presence-sensed" | "creature-woke" | "perception-misread" | "tailing-progressed" | "secret-check-made" | "whisper" | "play-changed" | "trigger-fired" | "trigger-failed" | "custom" | "alert-changed" | "guard-stuck" | "group-called-in" | "time-passed" | "effect-began" | "effect-ended" | "things-changed" | "things-removed" | "scene-changed" | null;
  /** The zone entered or left. For other events, where the token concerned is. */
  zone?: string | null;
  /** For `came-within`: from the mover's edge to the subject's centre. */
  distance?: number | null;
  /** On the token concerned, now. */
  light?: "bright" | "dim" | "dark" | null;
  /** For `door-changed`. */
  state?: "closed" | "open" | "locked" | null;
  /** For `alert-changed`: what the guard has become. */
  alert?: "calm" | "suspicious" | "alarmed" | null;
  /** For `find-decided`. */
  verdict?: "reveal" | "hint" | "deny" | null;
  /** The name of the `custom` event, or of the effect that began or ended. */
  name?: string | null;
  /** For `creature-noticed`: also if the creature is hiding. */
  hiding_too?: boolean | null;
  /** The token concerned: the mover or the observer. */
  observer?: string | null;
  /** What it found, neared or acted on. */
  subject?: string | null;
  /** The group of the token concerned. */
  group?: string | null;
  /** The subject is a creature of this group. */
  subject_group?: string | null;
  /** A tag of the token concerned or of the subject. */
  tag?: string | null;
  /** Exactly what the token concerned has of the subject. */
  level?: "unaware" | "aware" | "located" | "seen" | null;
  /** Only if it would passively notice a clue of this concealment. */
  difficulty?: number | null;
}

/** Text from the GM or a trigger, for this seat. */
export interface Whisper {
  type: "whisper";
  line?: Line | null;
  text: string;
  /** The token that it is addressed to; absent if it is for the GM. */
  token?: string | null;
  /** GM only: the tokens whose seats get it. */
  readers?: string[];
  /** GM only: those of `readers` for which no seat gets it. */
  unplayed?: string[];
}

/** Tell players, or the GM. `{observer}` and `{subject}` in the text become what each reader knows them as. */
export interface WhisperAction {
  type: "whisper";
  text: string;
  /** The seats of the token concerned, of its group, of the subject or of every token, or the GM alone. @default "token" */
  to?: "token" | "group" | "subject" | "everyone" | "gm";
  /** In place of `to`: the seats of these tokens. */
  tokens?: string[] | null;
}

/** In a `mapless` scene: the situation, each hero's score, who notices whom, and why. */
export interface WhoNotices {
  type: "who-notices";
  /** Echoed in the result. */
  id?: number | string | null;
  /** Unique. Sent again, it gets its first result and does nothing. */
  request?: string | null;
  /** Milliseconds after this connection's `hello`. A change that comes later is refused as `expired`. */
  deadline?: number | null;
  scene: string;
}

/** The reason for a detection. */
export interface Why {
  summary: string;
}

/** An area that obscures, covers, silences or has its own light, or that only triggers care about. */
export interface Zone {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[];
  name?: string | null;
  polygon: Point[];
  holes?: Point[][];
  obscures?: "light" | "heavy" | null;
  /** Given to a creature whose centre is inside. */
  cover?: "half" | "three-quarters" | null;
  /** @default false */
  silence?: boolean;
  /** Replaces the scene's. Where zones overlap, the brightest wins. */
  ambient?: "bright" | "dim" | "dark" | null;
}

/** A merge patch of a `Zone`: maps merge, lists replace, null clears. */
export interface ZonePatch {
  id: string;
  /** The GM's own words, for triggers and house rules. */
  tags?: string[] | null;
  name?: string | null;
  polygon?: Point[] | null;
  holes?: Point[][] | null;
  obscures?: "light" | "heavy" | null;
  /** Given to a creature whose centre is inside. */
  cover?: "half" | "three-quarters" | null;
  silence?: boolean | null;
  /** Replaces the scene's. Where zones overlap, the brightest wins. */
  ambient?: "bright" | "dim" | "dark" | null;
}

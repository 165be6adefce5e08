/** Events as plain sentences. companion/wording.py says the same in Python. */

/** @import { HiddenCreatureDetected, HiddenObjectDetected, SceneEvent, Snapshot } from "./protocol.js" */

/** @typedef {HiddenCreatureDetected | HiddenObjectDetected} Detection */
/**
 * @typedef {object} Line
 * @property {SceneEvent["type"]} type
 * @property {string} text Plain text, which may hold anything that a user typed. Never treat it as markup.
 * @property {string[]} why Reasons, for those who see everything.
 * @property {SceneEvent[]} events The events that it tells of.
 */

/** By sense: what one observer does, what several do, and what is done to the subject. */
const VERBS = new Map([
  ["hearing", ["hears", "hear", "heard"]],
  ["tremorsense", ["feels", "feel", "felt"]],
  ["scent", ["smells", "smell", "smelled"]],
  ["blindsight", ["senses", "sense", "sensed"]],
]);
const SPOTS = ["spots", "spot", "spotted"];
const CAUSES = new Map([
  ["search", " while searching"],
  ["plain-view", " in plain view"],
  ["attack", " attacking"],
]);
const MODES = { advantage: " with advantage", disadvantage: " with disadvantage", normal: "" };

/**
 * One update's happenings. Detections of one subject make one line; events that only keep a snapshot make none.
 * @param {readonly SceneEvent[]} events
 * @param {Snapshot} snapshot The seat's snapshot after the update, which supplies the names.
 * @returns {Line[]}
 */
export function describe(events, snapshot) {
  /** @type {Map<unknown, SceneEvent[]>} */
  const groups = new Map();
  for (const event of events) {
    const key = mergeKey(event) ?? event;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(event);
  }
  return [...groups.values()].flatMap((group) => {
    const first = /** @type {SceneEvent} */ (group[0]);
    const told = tell(first, group, snapshot);
    return told ? [{ type: first.type, text: told[0], why: told.slice(1), events: group }] : [];
  });
}

/**
 * What this seat calls a token, an object, a door or a trigger, in mid-sentence.
 * @param {Snapshot} snapshot
 * @param {string | null | undefined} id
 * @param {string | null} [label] What an event called it.
 */
export function nameOf(snapshot, id, label) {
  const token = snapshot.tokens.find((thing) => thing.id === id);
  const object = snapshot.objects.find((thing) => thing.id === id);
  const wall = token || object ? undefined : snapshot.walls.find((thing) => thing.id === id);
  const thing = token ?? object ?? wall;
  let fallback = "something";
  if (token && (!token.level || token.mine || token.group)) fallback = token.id;
  else if (object) fallback = `a ${object.kind ?? "clue"}`;
  else if (wall) fallback = wall.secret ? "a secret door" : "a door";
  const name = thing?.name || label || thing?.label || fallback;
  return name === "Creature"
    ? "a creature"
    : name.replace(/^(A|An|The|Some\w*)\b(?= |$)/, (word) => word.toLowerCase());
}

/** @param {SceneEvent} event */
function mergeKey(event) {
  if (isDetection(event)) return `found ${event.subject}`;
  return event.type === "presence-sensed" ? JSON.stringify([event.subject, event.cause, event.text]) : undefined;
}

/** @param {SceneEvent} event @returns {event is Detection} */
export function isDetection(event) {
  return event.type === "hidden-creature-detected" || event.type === "hidden-object-detected";
}

/** @typedef {(id: string | null | undefined, label?: string | null) => string} Namer */

/**
 * @param {SceneEvent} event
 * @param {SceneEvent[]} group It, and those merged with it.
 * @param {Snapshot} snapshot
 * @returns {[string, ...string[]] | undefined} The sentence, then its reasons.
 */
function tell(event, group, snapshot) {
  /** @type {Namer} */
  const name = (id, label) => nameOf(snapshot, id, label);
  /** @param {string} id */
  const triggerName = (id) => snapshot.triggers.find((trigger) => trigger.id === id)?.name || id;
  /** @param {string | null | undefined} id */
  const Name = (id) => capital(name(id));
  switch (event.type) {
    case "hidden-creature-detected":
    case "hidden-object-detected":
      return tellFind(event, group.filter(isDetection), name);
    case "presence-sensed": {
      const ids = [...new Set(group.map((each) => /** @type {typeof event} */ (each).observer))];
      const who = capital(listed(ids.map((id) => name(id))));
      if (event.cause === "ally") return [`${who} ${ids.length > 1 ? "are" : "is"} alerted to ${name(event.subject)}.`];
      const heard = `${who} ${ids.length > 1 ? "hear" : "hears"} ${name(event.subject)}`;
      return [event.text ? `${heard}: ${event.text}` : `${heard}.`];
    }
    case "creature-hid":
      return [`${Name(event.token)} hides${event.total == null ? "" : ` (${event.total})`}.`];
    case "creature-unhid":
      return [`${Name(event.token)} stops hiding.`];
    case "trap-sprung":
      return [`${Name(event.token)} springs ${name(event.object)}.`];
    case "attack-made":
      return [
        `${Name(event.token)} attacks ${event.target ? name(event.target) : "an empty spot"}${MODES[event.mode]}.`,
      ];
    case "attempt-made": {
      const who = listed(event.noticed.map(({ observer }) => name(observer)));
      return [
        `${Name(event.token)} makes an attempt${event.act ? ` (${event.act})` : ""}, ${who ? `noticed by ${who}` : "unnoticed"}.`,
        ...event.noticed.map(({ observer, summary }) => `${Name(observer)}: ${summary}`),
      ];
    }
    case "perception-misread":
      return [`${Name(event.observer)} misreads the signs of ${name(event.subject)}.`, event.summary];
    case "tailing-progressed":
      return [
        `${Name(event.observer)} ${event.passed ? "grows suspicious of" : "overlooks"} ${name(event.subject)}, who is following.`,
        event.summary,
      ];
    case "combat-started": {
      const surprised = event.creatures.filter((each) => each.surprised).map(({ token }) => name(token));
      const who = surprised.length
        ? ` ${capital(listed(surprised))} ${surprised.length > 1 ? "are" : "is"} surprised.`
        : "";
      const reasons = event.creatures.filter((each) => each.summary);
      return [`Combat starts.${who}`, ...reasons.map(({ token, summary }) => `${Name(token)}: ${summary}`)];
    }
    case "whisper":
      return [event.token ? `To ${name(event.token)}: ${event.text}` : event.text];
    case "trigger-fired":
      return [`Trigger "${triggerName(event.trigger)}" fires${event.token ? ` for ${name(event.token)}` : ""}.`];
    case "trigger-failed":
      return [`Trigger "${triggerName(event.trigger)}" failed: ${event.reason}`];
    case "custom":
      return [`Event "${event.name}".`];
    case "undone":
      return [`${event.redo ? "Redone" : "Undone"}: ${event.command}.`];
    default:
      return undefined;
  }
}

/** @param {Detection} first @param {Detection[]} finds @param {Namer} name @returns {[string, ...string[]]} */
function tellFind(first, finds, name) {
  /** @type {Map<string[], Set<string>>} */
  const bySense = new Map();
  for (const { sense, observer } of finds) {
    const verbs = VERBS.get(sense) ?? SPOTS;
    bySense.set(verbs, (bySense.get(verbs) ?? new Set()).add(observer));
  }
  const subject = name(first.subject, finds.findLast((find) => find.label)?.label);
  const cause = (finds.every((find) => find.cause === first.cause) && CAUSES.get(first.cause)) || "";
  const clauses = [...bySense].map(([[one, many, done], ids], index) => {
    const who = listed([...ids].map((id) => name(id)));
    return index ? `also ${done} by ${who}` : `${capital(who)} ${ids.size > 1 ? many : one} ${subject}${cause}`;
  });
  const reasons = finds.flatMap(({ observer, why }) => (why ? [`${capital(name(observer))}: ${why.summary}`] : []));
  return [`${clauses.join(", ")}.`, ...reasons];
}

/** @param {string[]} names */
function listed(names) {
  return names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names.join("");
}

/** @param {string} text */
function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

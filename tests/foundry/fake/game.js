/** Foundry's client: it joins the world, loads the module by its manifest, and fires the documented hooks. */

import { collection, documentOf, foundry, Token } from "./documents.js";
import { COLLECTIONS, perform } from "./utils.js";

const MODULE = "../modules/vtt-companion/";
const userId = new URLSearchParams(location.search).get("user");
const channel = new BroadcastChannel("foundry");
const [tickets, hooks, listeners, settings] = [new Map(), new Map(), new Map(), new Map()];
const part = (id) => document.getElementById(id);
let world;

function post(message) {
  const ticket = crypto.randomUUID();
  channel.postMessage({ ...message, userId, ticket });
  return new Promise((resolve) => tickets.set(ticket, resolve));
}

channel.onmessage = ({ data }) => {
  if (data.kind === "done") {
    if (tickets.has(data.ticket)) world ??= data.world;
    tickets.get(data.ticket)?.();
  } else if (!globalThis.game) return;
  else if (data.kind === "modified") modified(data);
  else if (data.kind === "connected") {
    game.users.get(data.userId)._source.active = data.active;
    Hooks.callAll("userConnected", game.users.get(data.userId), data.active);
  } else if (data.kind === "emitted" && (data.recipients?.includes(userId) ?? data.userId !== userId)) {
    listeners.get(data.event)?.(data.message, data.userId);
  }
};

async function modified(operation) {
  const { action, name, parent: path, data, movement } = operation;
  let parent = null;
  for (let at = 0; at < path.length; at += 2) parent = (parent ?? game)[COLLECTIONS[path[at]]].get(path[at + 1]);
  const documents = perform(world, operation).map((source) => documentOf(name, source, parent));
  for (const [index, changed] of documents.entries()) {
    const diff = action === "update" ? [{ ...data[index], _stats: { modifiedTime: Date.now() } }] : [];
    if (name === "Token" && "hidden" in data[index]) changed.object?.renderFlags.set({ refreshVisibility: true });
    Hooks.callAll(action + name, changed, ...diff, {}, operation.userId);
    if (name === "ChatMessage") renderMessage(changed);
  }
  await null;
  if (movement) Hooks.callAll("moveToken", documents[0], movement, {}, game.users.get(operation.userId));
}

function renderMessage(message) {
  if (!message.visible) return;
  const html = Object.assign(document.createElement("li"), { id: message.id });
  html.innerHTML = `<div class="message-content">${message.content ?? ""}</div>`;
  html.dataset.for = message.whisper?.includes(userId) ? "me" : "others";
  Hooks.callAll("renderChatMessageHTML", message, html, {});
  if (part(message.id)) part(message.id).replaceWith(html);
  else part("chat").append(html);
}

const Hooks = {
  on: (name, hook) => hooks.set(name, [...(hooks.get(name) ?? []), hook]),
  once: (name, hook) => Hooks.on(name, hook),
  callAll(name, ...values) {
    for (const hook of hooks.get(name) ?? []) hook(...values);
  },
};

const fake = {
  warnings: [],
  target: undefined,
  settings,
  async settle(online) {
    await post({ kind: "ping" });
    const { api } = game.modules.get("vtt-companion");
    if (online && api.client) {
      await api.settled();
      // Any result comes after the updates that others have caused.
      await api.client.send("list-scenes").catch(() => {});
      await api.settled();
    }
    await post({ kind: "ping" });
  },
  modify: (action, name, parent, data, movement) =>
    post({ kind: "modify", action, name, parent: parent ?? [], data, movement }),
  view(id) {
    canvas.scene = game.scenes.get(id);
    Hooks.callAll("canvasReady", canvas);
  },
  openHud(id) {
    Hooks.callAll("renderTokenHUD", { document: canvas.scene.tokens.get(id) }, part("hud"));
  },
  /** An empty number field is saved as null. */
  openSheet(name, id) {
    const subject = canvas.scene[COLLECTIONS[name]].get(id);
    part("sheet").innerHTML = '<footer class="form-footer"><button>Save</button></footer>';
    Hooks.callAll(`render${name}Config`, { document: subject }, part("sheet"));
    part("sheet").onsubmit = (event) => {
      event.preventDefault();
      const stored = ({ type, value }) => (type !== "number" ? value : value === "" ? null : Number(value));
      const fields = [...event.target.elements].filter((field) => field.name);
      subject.update(Object.fromEntries(fields.map((field) => [field.name, stored(field)])));
    };
  },
};

await post({ kind: "join" });
const manifest = await (await fetch(`${MODULE}module.json`)).json();
const top = (name) => collection(name, () => world[COLLECTIONS[name]]);
const stored = (scope, key) => `${userId}/${scope}.${key}`;
Object.assign(globalThis, { fake, foundry, Hooks });
globalThis.CONST = { WALL_DOOR_TYPES: { NONE: 0, DOOR: 1, SECRET: 2 } };
globalThis.CONFIG = {
  Token: {
    objectClass: Token,
    movement: { actions: { walk: {}, blink: { teleport: true }, displace: { teleport: true } } },
  },
};
globalThis.ui = { notifications: { warn: (text) => fake.warnings.push(text) } };
globalThis.ChatMessage = { implementation: { create: (data) => fake.modify("create", "ChatMessage", [], [data]) } };
globalThis.canvas = { scene: null, tokens: { controlled: [], hud: { close: () => part("hud").replaceChildren() } } };
globalThis.game = {
  system: { id: world.system },
  modules: new Map([[manifest.id, {}]]),
  actors: top("Actor"),
  messages: top("ChatMessage"),
  combats: top("Combat"),
  scenes: Object.defineProperty(top("Scene"), "active", { get: () => game.scenes.find(({ active }) => active) }),
  users: Object.defineProperty(top("User"), "activeGM", {
    get: () => game.users.find((user) => user.active && user.isGM) ?? null,
  }),
  user: top("User").get(userId),
  socket: {
    on: (event, listener) => listeners.set(event, listener),
    emit(event, message, { recipients } = {}) {
      if (manifest.socket && event === `module.${manifest.id}`) post({ kind: "emit", event, message, recipients });
    },
  },
  settings: {
    register: (scope, key, options) => settings.set(`${scope}.${key}`, options),
    get(scope, key) {
      const name = `${scope}.${key}`;
      return world.settings[name] ?? localStorage.getItem(stored(scope, key)) ?? settings.get(name).default;
    },
    set(scope, key, value) {
      const setting = settings.get(`${scope}.${key}`);
      if (setting.scope === "client") localStorage.setItem(stored(scope, key), value);
      else post({ kind: "emit", event: "setting", message: value });
      setting.onChange?.(value);
    },
  },
};

for (const href of manifest.styles) {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: MODULE + href }));
}
for (const script of manifest.esmodules) await import(MODULE + script);
Hooks.callAll("init");
Hooks.callAll("setup");
Hooks.callAll("renderPlayers", {}, part("players"));
const controls = { tokens: { name: "tokens", tools: {} } };
Hooks.callAll("getSceneControlButtons", controls);
for (const { title, visible, onChange } of Object.values(controls.tokens.tools)) {
  const button = Object.assign(document.createElement("button"), { textContent: title, onclick: onChange });
  if (visible) part("controls").append(button);
}
fake.view(game.scenes.active.id);
for (const token of canvas.scene.tokens) token.object;
Hooks.callAll("ready");
parent.host.joined();

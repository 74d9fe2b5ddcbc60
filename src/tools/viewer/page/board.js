// The blackboard at the moment that is shown, and in a live game the form that sets a key.

/** @import { KeyData } from "./data.js" */
/** @import { Content } from "./dom.js" */
/** @import { Write } from "./ticks.js" */
import { breakpointButton } from "./breakpoints.js";
import { button, byId, html, patch, showSection } from "./dom.js";
import { shortKey } from "./format.js";
import { emptyNote, nodeLink, tickLink } from "./links.js";
import { icon } from "./signs.js";
import { isFollowing, shownTick, state } from "./state.js";

/** How a trace spells a key that has been cleared. */
const UNSET = "<unset>";
/** While a game plays, a write stays marked for this many seconds of its time. */
const FRESH_SECONDS = 0.9;

/** @type {(key: string) => [Write | undefined, Write | undefined]} */
function shownWrites(key) {
  const tick = shownTick();
  // A write that is known only from a later blackboard has a step beyond any event's.
  return tick ? state.recording.writesAt(key, tick, state.step ?? Number.MAX_SAFE_INTEGER - 1) : [undefined, undefined];
}

/** @param {string} key */
export function shownValue(key) {
  const value = shownWrites(key)[0]?.value ?? UNSET;
  return value === UNSET ? null : value;
}

/** @param {Write | undefined} write */
function isFresh(write) {
  const tick = shownTick();
  if (!write?.tick || !tick || write.by === null) return false;
  return write.tick === tick || (isFollowing() && tick.seconds - write.tick.seconds < FRESH_SECONDS);
}

/** @type {(write: Write | undefined, before: Write | undefined) => Content[]} */
function authorship(write, before) {
  if (!write?.tick || write.by === null || !state.tree) return [];
  const author = write.by === "game" ? "the game" : nodeLink(state.tree.nodes[write.by]);
  const old = isFresh(write) && before && before.value !== write.value && `, was ${before.value}`;
  return ["by ", author, ", ", tickLink(write.tick), old];
}

/** @type {(key: KeyData, value: string) => HTMLElement} */
function keyEditor(key, value) {
  const choices = key.choices?.length ? key.choices : key.type === "bool" ? ["true", "false"] : [];
  const hasRange = [key.min, key.max].every((bound) => bound && Number.isFinite(Number(bound)));
  const step = /^(int|[iu]\d+|[iu]size)$/.test(key.type ?? "") ? 1 : (Number(key.max) - Number(key.min)) / 100;
  const facts = [key.type, key.default && `default ${key.default}`, key.min && `from ${key.min}`, key.max && `up to ${key.max}`];
  return html("form", { class: "editor", "data-key": "editor", "data-submit": "set" }, [
    html("input", { id: "key-value", name: "value", value, "aria-label": `Value of ${key.name}`, autocomplete: "off", spellcheck: "false" }),
    html("button", { class: "primary" }, ["Set"]),
    button("clear", key.name, {}, ["Clear"]),
    hasRange && html("input", { type: "range", min: key.min, max: key.max, step, value, "data-change": "setTo", "aria-label": key.name }),
    choices.length > 0 && html("div", { class: "choices" }, choices.map((choice) => button("setTo", choice, {}, [choice]))),
    html("small", {}, [[key.description, facts.filter(Boolean).join(", ")].filter(Boolean).join(" · ")]),
  ]);
}

/** @param {string} name */
const keyTools = (name) =>
  html("span", { class: "tools" }, [
    button("event", name, { class: "plain", "aria-label": `Send ${name} as an event`, title: "Send an event: write it again" }, [icon("event")]),
    breakpointButton({ on: "write", key: name }, { class: "break plain", "aria-label": `Break when ${name} is written`, title: "Break when it is written" }, []),
  ]);

/** @type {(key: KeyData, isSettable: boolean) => HTMLElement} */
function keyRow(key, isSettable) {
  const [write, before] = shownWrites(key.name);
  const text = shownValue(key.name);
  const value = { class: text === null ? "value unset" : "value", title: text };
  const isEditing = state.editing?.key === key.name;
  const editable = { ...value, "aria-expanded": String(isEditing), "aria-label": `Set ${key.name}, now ${text ?? "unset"}` };
  return html("li", { "data-key": `key ${key.name}`, class: isFresh(write) && "fresh" }, [
    html("code", { title: key.description ?? key.name }, [shortKey(key.name)]),
    isSettable ? button("edit", key.name, editable, [text ?? "unset"]) : html("span", value, [text ?? "unset"]),
    isSettable && keyTools(key.name),
    html("small", { class: "author" }, authorship(write, before)),
    isEditing && keyEditor(key, state.editing?.value ?? ""),
  ]);
}

export function drawBoard() {
  const { tree, recording, isLive } = state;
  if (!showSection("board", tree !== null && (isLive || shownTick() !== null)) || !tree) return;
  const known = new Set(tree.keys.map((key) => key.name));
  const others = [...recording.writes.keys()].filter((name) => !known.has(name));
  const rows = [...tree.keys.map((key) => keyRow(key, isLive)), ...others.map((name) => keyRow({ name }, false))];
  patch(byId("board-body"), [rows.length > 0 ? html("ul", {}, rows) : emptyNote(isLive ? "The tree has no keys." : "The trace holds no keys.")]);
}

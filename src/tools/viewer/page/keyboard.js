// The keys. `body.html` lists them for the user.

import { act } from "./actions.js";
import { pan } from "./camera.js";
import { byId, inputById } from "./dom.js";
import { childrenOf, toggleFold } from "./folds.js";
import { VIEWS } from "./looks.js";
import { moveEvents, moveTicks, pick, pickAlong, pickChild } from "./moves.js";
import { nextMatch } from "./search.js";
import { redraw, state } from "./state.js";
import { tableNodes } from "./table.js";

const PAN_STRIDE = 80;

/** @typedef {Record<string, (event: KeyboardEvent) => unknown>} Keys */

/** @param {number} at */
function showNthView(at) {
  const view = Object.keys(VIEWS).filter((id) => VIEWS[id].isAvailable())[at];
  if (view) act("view", view);
}

/** @param {number} direction Past the first or last sibling, it goes on among the parent's. */
function pickSibling(direction) {
  for (let node = state.picked; node?.parent; node = node.parent) {
    const siblings = childrenOf(node.parent);
    const next = siblings[siblings.indexOf(node) + direction];
    if (next) return pick(next);
  }
  pick(state.picked ?? state.tree?.root);
}

const pickParent = () => pick(state.picked?.parent ?? state.tree?.root);
const foldPicked = () => state.picked && toggleFold(state.picked);

/** @param {number} direction */
function focusAgent(direction) {
  const rows = [...byId("agents-list").querySelectorAll("button")];
  rows[rows.findIndex((row) => row === document.activeElement) + direction]?.focus();
}

/** @type {Keys} */
const KEYS_ANYWHERE = {
  ArrowLeft: ({ shiftKey }) => moveTicks(shiftKey ? -10 : -1),
  ArrowRight: ({ shiftKey }) => moveTicks(shiftKey ? 10 : 1),
  Home: () => moveTicks(-Infinity),
  End: () => (state.isLive ? act("follow") : moveTicks(Infinity)),
  "[": () => moveTicks(-1),
  "]": () => moveTicks(1),
  ",": () => moveEvents(-1),
  ".": () => moveEvents(1),
  n: () => act("jumpOn", "ran"),
  N: () => act("jumpBack", "ran"),
  g: () => inputById("tick-number").select(),
  "/": () => inputById("search").select(),
  f: () => act("fit"),
  "+": () => act("zoom", 1.25),
  "=": () => act("zoom", 1.25),
  "-": () => act("zoom", 0.8),
  p: () => act("pause"),
  s: () => act("step"),
  "?": () => act("help"),
  ...Object.fromEntries([0, 1, 2, 3].map((at) => [at + 1, () => showNthView(at)])),
};

/** @type {Record<string, Keys>} By the element that has the focus, or holds it. */
const KEYS_WITHIN = {
  map: {
    ArrowUp: ({ shiftKey }) => (shiftKey ? pan(0, PAN_STRIDE) : pickSibling(-1)),
    ArrowDown: ({ shiftKey }) => (shiftKey ? pan(0, -PAN_STRIDE) : pickSibling(1)),
    ArrowLeft: ({ shiftKey }) => (shiftKey ? pan(PAN_STRIDE, 0) : pickParent()),
    ArrowRight: ({ shiftKey }) => (shiftKey ? pan(-PAN_STRIDE, 0) : pickChild()),
    " ": foldPicked,
    Enter: foldPicked,
  },
  table: {
    ArrowUp: () => pickAlong(tableNodes(), -1),
    ArrowDown: () => pickAlong(tableNodes(), 1),
    ArrowLeft: pickParent,
    ArrowRight: pickChild,
    " ": foldPicked,
  },
  "agents-list": { ArrowUp: () => focusAgent(-1), ArrowDown: () => focusAgent(1) },
  search: {
    Enter({ shiftKey }) {
      const node = nextMatch(shiftKey ? -1 : 1);
      if (node) act("pick", node.index);
    },
  },
};

/** @param {Element} target Leaves a field, or else lets go of the event and then of the node. */
function escapeFrom(target) {
  if (target.id === "key-value") state.editing = null;
  if (target instanceof HTMLInputElement) byId("map").focus();
  else if (state.step !== null) state.step = null;
  else if (!document.querySelector(":popover-open")) state.picked = null;
  redraw();
}

export function startKeyboard() {
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    // AltGr comes as Ctrl with Alt, and some keyboards need it for brackets.
    if (!(target instanceof Element) || event.metaKey || event.ctrlKey !== event.altKey) return;
    if (key === "Escape") return escapeFrom(target);
    if (target instanceof HTMLButtonElement && (key === " " || key === "Enter")) return;
    const zone = Object.keys(KEYS_WITHIN).find((id) => byId(id).contains(target));
    const press = (zone && KEYS_WITHIN[zone][key]) || (!target.matches("input, select") && KEYS_ANYWHERE[key]);
    if (!press) return;
    event.preventDefault();
    press(event);
    redraw();
  });
}

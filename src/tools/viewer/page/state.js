// All that the page knows and shows. Whatever changes it calls `redraw`, and every panel then draws itself from it.

/** @import { Agents, DifferenceData, Status, UsageData } from "./data.js" */
/** @import { Tick } from "./ticks.js" */
/** @import { Tree, TreeNode } from "./tree.js" */
import { Recording } from "./ticks.js";

export const state = {
  isLive: false,
  /** @type {Tree | null} */
  tree: null,
  /** @type {UsageData | null} */
  usage: null,
  /** @type {DifferenceData | null} */
  difference: null,
  recording: new Recording(0),

  /** One of `VIEWS`: what the map's colours mean. */
  view: "usage",
  /** The tab below the map. */
  dock: "table",
  isDockTall: false,
  /** @type {TreeNode | null} */
  picked: null,
  /** Whether the map and the table have yet to bring the picked node into view. */
  isPickNew: false,
  /** @type {Set<TreeNode>} It is replaced and never changed, so that a drawing can tell whether it is stale. */
  folded: new Set(),
  /** @type {Tick | null} Null follows the latest. */
  tick: null,
  /** @type {number | null} The event that the tick has been stepped to. Null is the whole tick. */
  step: null,
  /** How many ticks the timeline spans at most. */
  span: Infinity,
  /** @type {{column: string, isAscending: boolean} | null} Null is the order of the tree. */
  sort: null,
  /** @type {Set<TreeNode>} What the search has found. */
  matches: new Set(),
  /** Whether Back should return to where the page was before this change. */
  isNewPlace: false,

  isConnected: false,
  gameTitle: "",
  /** @type {Status} */
  status: { picked: null, paused: false, hit: null, breakpoints: [], errors: null, mocks: null },
  /** @type {Agents | null} */
  agents: null,
  /** @type {{key: string, value: string} | null} The key whose editor is open, and the text that it opened with. */
  editing: null,
};

/** The size of the map on the screen. */
export const viewport = { width: 0, height: 0 };

export const shownTick = () => state.tick ?? state.recording.ticks.at(-1) ?? null;

/** Whether the page shows a game as it plays. */
export const isFollowing = () => state.isLive && !state.tick && !state.status.paused;

/** @param {TreeNode} node */
export function figuresOf(node) {
  const data = state.usage?.nodes[node.index];
  if (!data) return null;
  const [usage, error, held, time, ofParent, success, visits, halts, faults] = data;
  return { usage, error, held, time, ofParent, success, visits, halts, faults };
}

/** @param {TreeNode} node */
export const changeOf = (node) => state.difference?.changes[node.index] ?? null;

/** @type {(() => void)[]} Called in order, at most once a frame. */
export const painters = [];
let isFrameAsked = false;

export function redraw() {
  if (isFrameAsked) return;
  isFrameAsked = true;
  requestAnimationFrame(() => {
    isFrameAsked = false;
    for (const paint of painters) paint();
    state.isPickNew = false;
  });
}

/**
 * Keeps a result until one of the things that it was made from is replaced.
 * @template T
 * @param {() => unknown[]} inputs
 * @param {() => T} make
 * @returns {() => T}
 */
export function cached(inputs, make) {
  /** @type {{inputs: unknown[], result: T} | null} */
  let last = null;
  return () => {
    const now = inputs();
    if (!last || last.inputs.some((input, at) => input !== now[at])) last = { inputs: now, result: make() };
    return last.result;
  };
}

// Moves through the tree and through time.

/** @import { Tick } from "./ticks.js" */
/** @import { TreeNode } from "./tree.js" */
import { toast } from "./connection.js";
import { childrenOf, toggleFold, unfoldTo } from "./folds.js";
import { clamp } from "./format.js";
import { JUMPS } from "./inspector.js";
import { shownEvents } from "./marks.js";
import { shownTick, state } from "./state.js";

/** @param {TreeNode | null | undefined} node It is unfolded, and brought into view. */
export function pick(node) {
  if (!node) return;
  if (node.hasVanished) state.view = "difference";
  unfoldTo(node);
  Object.assign(state, { picked: node, isPickNew: true });
}

/** @type {(nodes: TreeNode[], distance: number) => void} */
export function pickAlong(nodes, distance) {
  const at = state.picked ? nodes.indexOf(state.picked) : -1;
  pick(nodes[at < 0 ? 0 : clamp(at + distance, 0, nodes.length - 1)]);
}

export function pickChild() {
  const { picked } = state;
  if (picked && state.folded.has(picked)) toggleFold(picked);
  else pick(picked ? childrenOf(picked)[0] : state.tree?.root);
}

/** @param {Tick | undefined} tick */
export function showTick(tick) {
  if (tick) Object.assign(state, { tick, step: null, view: "tick" });
}

/** @param {number} distance */
export function moveTicks(distance) {
  const [tick, { ticks }] = [shownTick(), state.recording];
  if (tick) showTick(ticks[clamp(state.recording.placeOf(tick) + distance, 0, ticks.length - 1)]);
}

/** @param {number} step */
export function showEvent(step) {
  const event = shownEvents()[step];
  Object.assign(state, { tick: shownTick(), step: event ? step : null, view: "tick" });
  pick(event && state.tree?.nodes[event.node]);
}

/** @param {number} direction The whole tick lies before its first event, and after its last. */
export function moveEvents(direction) {
  const whole = direction > 0 ? -1 : shownEvents().length;
  showEvent((state.step ?? whole) + direction);
}

/**
 * Goes to the nearest tick in which the picked node ran, failed or was halted.
 * @type {(what: string, direction: number) => void}
 */
export function jump(what, direction) {
  const [tick, node, { ticks }] = [shownTick(), state.picked, state.recording];
  if (!tick || !node) return;
  let at = state.recording.placeOf(tick) + direction;
  while (ticks[at] && !(ticks[at].mark(node.index) & JUMPS[what])) at += direction;
  if (ticks[at]) return showTick(ticks[at]);
  const deed = what === "halted" ? "was halted" : what;
  toast(`No ${direction > 0 ? "later" : "earlier"} tick is recorded in which ${node.cited} ${deed}.`, false);
}

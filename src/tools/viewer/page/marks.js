// What has happened to each node by the moment that the page shows.

/** @import { TreeNode } from "./tree.js" */
import { cached, isFollowing, redraw, shownTick, state } from "./state.js";
import { Mark, marksOf } from "./ticks.js";

/** How long a result stays in a live map after its tick. At 60 ticks a second, nobody would see it otherwise. */
const LINGER_MS = 900;
const RESULTS = ["idle", "success", "failure", "running", "skipped"];

export const shownEvents = cached(
  () => [shownTick()],
  () => shownTick()?.events() ?? [],
);

const steppedMarks = cached(
  () => [shownTick(), state.step],
  () => marksOf(shownEvents().slice(0, (state.step ?? 0) + 1)),
);

/** The nodes that have been entered but have not answered, at the event that has been stepped to. */
export const openNodes = cached(
  () => [shownTick(), state.step],
  () => new Set(state.step === null ? [] : state.tree?.nodes[shownEvents()[state.step]?.node]?.lineage),
);

/** @param {TreeNode} node */
export const markOf = (node) =>
  (state.step === null ? shownTick()?.mark(node.index) : steppedMarks().get(node.index)) ?? 0;

/** @type {ReturnType<typeof setTimeout> | null} */
let lingerTimer = null;

/** @param {TreeNode} node */
export function lingeringMark(node) {
  const { latestMarks, latestTimes } = state.recording;
  if (!latestMarks[node.index] || !isFollowing() || performance.now() - latestTimes[node.index] > LINGER_MS) return 0;
  // It must go even if no further tick comes.
  lingerTimer ??= setTimeout(() => {
    lingerTimer = null;
    redraw();
  }, LINGER_MS / 3);
  return latestMarks[node.index];
}

/**
 * A mark's words, which are also classes. A halt or a fault comes before the result.
 * @param {number} mark
 */
export function markWords(mark) {
  const words = [];
  if (mark & Mark.halted) words.push("halted");
  if (mark & Mark.fault) words.push("fault");
  if (mark & Mark.result) words.push(RESULTS[mark & Mark.result]);
  else if (mark & Mark.bypassed) words.push("skipped");
  return words;
}

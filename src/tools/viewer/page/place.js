// Keeps the page's place over Back and a reload. The address holds what is worth a link, and the history the rest.

import { camera } from "./camera.js";
import { foldsAtFirst, unfoldTo } from "./folds.js";
import { DOCKS } from "./header.js";
import { VIEWS } from "./looks.js";
import { shownEvents } from "./marks.js";
import { cached, state } from "./state.js";

/** Browsers refuse a page that rewrites its history much more often. */
const WRITE_EVERY_MS = 200;

/** @typedef {{toggled: string[], camera: typeof camera, isDockTall: boolean}} Arrangement */
/** @typedef {{fragment: string, arrangement: Arrangement}} Place */

/** The paths of the nodes that are not folded as they were at first. */
const toggledPaths = cached(
  () => [state.tree, state.folded],
  () => state.tree?.nodes.filter((node) => state.folded.has(node) !== foldsAtFirst().has(node)).map((node) => node.path) ?? [],
);

/** @returns {Place} */
export function currentPlace() {
  const { view, dock, picked, tick, step, sort, isDockTall } = state;
  const parts = new URLSearchParams({ view, dock });
  if (picked) parts.set("node", picked.path);
  if (tick) parts.set(tick.status ? "tick" : "after", String(tick.number));
  if (step !== null) parts.set("event", String(step + 1));
  if (sort) parts.set(sort.isAscending ? "least" : "most", sort.column);
  const fragment = `#${parts.toString().replaceAll("%2F", "/")}`;
  return { fragment, arrangement: { toggled: toggledPaths(), camera: { ...camera }, isDockTall } };
}

/** @param {string} fragment */
export function restoreTick(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const number = parts.get("tick") ?? parts.get("after");
  const isWanted = (/** @type {import("./ticks.js").Tick} */ tick) =>
    String(tick.number) === number && Boolean(tick.status) === parts.has("tick");
  state.tick = state.recording.ticks.find(isWanted) ?? null;
  const step = Number(parts.get("event")) - 1;
  state.step = state.tick && shownEvents()[step] ? step : null;
}

/** @param {{fragment: string, arrangement: Arrangement | null}} place Whatever no longer fits the tree is left out. */
export function restorePlace({ fragment, arrangement }) {
  const { tree } = state;
  if (!tree) return;
  const parts = new URLSearchParams(fragment.slice(1));
  /** @type {(choices: Record<string, {isAvailable: () => boolean}>, wishes: (string | null)[]) => string} */
  const firstOf = (choices, wishes) => wishes.find((id) => id && Object.hasOwn(choices, id) && choices[id].isAvailable()) ?? "";
  state.view = firstOf(VIEWS, [parts.get("view"), "difference", state.isLive ? "tick" : null, "usage"]);
  state.dock = firstOf(DOCKS, [parts.get("dock"), "changes", "timeline", "table"]);
  const [path, column] = [parts.get("node"), parts.get("least") ?? parts.get("most")];
  state.picked = path ? tree.nearest(path) : null;
  state.sort = column ? { column, isAscending: parts.has("least") } : null;
  const toggled = new Set(arrangement?.toggled);
  const isToggled = (/** @type {import("./tree.js").TreeNode} */ node) => toggled.size > 0 && toggled.has(node.path);
  state.folded = new Set(tree.nodes.filter((node) => node.children.length > 0 && foldsAtFirst().has(node) !== isToggled(node)));
  state.isDockTall = arrangement?.isDockTall ?? false;
  Object.assign(camera, arrangement?.camera);
  if (!arrangement && state.picked) unfoldTo(state.picked);
  state.isPickNew = !arrangement;
  restoreTick(fragment);
}

/** The place that the browser has for this page. */
export const storedPlace = () => ({ fragment: location.hash, arrangement: /** @type {Arrangement | null} */ (history.state) });

/** @type {Place | null} */
let unwritten = null;
let lastNoted = "";
let isWriteDue = true;

function writePlace() {
  if (unwritten) history.replaceState(unwritten.arrangement, "", unwritten.fragment);
  unwritten = null;
}

function writePlaceSoon() {
  if (!isWriteDue || !unwritten) return;
  writePlace();
  isWriteDue = false;
  setTimeout(() => {
    isWriteDue = true;
    writePlaceSoon();
  }, WRITE_EVERY_MS);
}

export function notePlace() {
  const { isNewPlace } = state;
  state.isNewPlace = false;
  const place = currentPlace();
  if (!state.tree || lastNoted === JSON.stringify(place)) return;
  lastNoted = JSON.stringify(place);
  if (isNewPlace) writePlace();
  if (isNewPlace && place.fragment !== location.hash) return history.pushState(place.arrangement, "", place.fragment);
  unwritten = place;
  writePlaceSoon();
}

export function goToStoredPlace() {
  unwritten = null;
  restorePlace(storedPlace());
}

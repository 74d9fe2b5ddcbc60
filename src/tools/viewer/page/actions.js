// What the page's controls do. An element names its action in `data-do`, `data-change` or `data-submit`.

import { shownValue } from "./board.js";
import { toggleBreakpoint } from "./breakpoints.js";
import { camera, zoomBy } from "./camera.js";
import { download, send } from "./connection.js";
import { byId, inputById } from "./dom.js";
import { foldsAtFirst, toggleFold } from "./folds.js";
import { clamp } from "./format.js";
import { setMock } from "./mocks.js";
import { jump, moveEvents, moveTicks, pick, showEvent, showTick } from "./moves.js";
import { redraw, state } from "./state.js";
import { shownSpan } from "./timeline.js";

const THEME_KEY = "tickwood theme";
const [LEAST_SPAN, MOST_LIVE_SPAN] = [10, 2400];
/** @type {Record<string, string>} */
const SAVED_ENDINGS = { profile: "profile.json", trace: "trace.json", report: "html" };

/** @param {string} index */
const nodeAt = (index) => state.tree?.nodes[Number(index)];

/** @param {string} column A second click turns the order round. */
function sortBy(column) {
  const isAscending = state.sort?.column === column && !state.sort.isAscending;
  state.sort = column === "node" ? null : { column, isAscending };
  byId("table").scrollTop = 0;
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  try {
    localStorage.setItem(THEME_KEY, root.dataset.theme);
  } catch {
    // A report in a sandboxed frame has no storage, and keeps the theme only while it is open.
  }
}

export function restoreTheme() {
  try {
    const theme = localStorage.getItem(THEME_KEY);
    if (theme) document.documentElement.dataset.theme = theme;
  } catch {
    // As in `switchTheme`.
  }
}

/** @param {string} key */
function editKey(key) {
  state.editing = state.editing?.key === key ? null : { key, value: shownValue(key) ?? "" };
  redraw();
  requestAnimationFrame(() => inputById("key-value")?.select());
}

/** @type {(key: string | undefined, value: string | null) => void} */
const setKey = (key, value) => void send({ do: "set", key, value });

/** @param {string} key An event needs a value, so a key that has none asks for one. */
function sendEvent(key) {
  const value = shownValue(key);
  if (value === null) editKey(key);
  else setKey(key, value);
}

/** @param {string} command */
function drive(command) {
  Object.assign(state, { tick: null, step: null });
  if (state.isLive) void send({ do: command });
}

/** @typedef {(argument: string, element: HTMLElement | SVGElement) => unknown} Action */

/** @type {Record<string, Action>} Back undoes these. */
const JOURNEYS = {
  pick: (index) => pick(nodeAt(index)),
  view: (view) => (state.view = view),
  tick: (number) => showTick(state.recording.nearest(Number(number))),
  jumpBack: (what) => jump(what, -1),
  jumpOn: (what) => jump(what, 1),
};

/** @type {Record<string, Action>} */
const ADJUSTMENTS = {
  dock: (dock) => Object.assign(state, { dock }),
  tallDock: () => (state.isDockTall = !state.isDockTall),
  fold(index) {
    const node = nodeAt(index);
    if (node) toggleFold(node);
  },
  unfoldAll() {
    state.folded = new Set();
    camera.isFitted = true;
  },
  foldAll() {
    if (!state.tree) return;
    // A large tree returns to its overview first.
    const overview = foldsAtFirst();
    const branches = state.tree.nodes.filter((node) => node.children.length > 0 && (node.parent?.children.length ?? 0) > 1);
    state.folded = overview.size > state.folded.size ? overview : new Set([...overview, ...branches]);
    camera.isFitted = true;
  },
  fit: () => (camera.isFitted = true),
  zoom: (factor) => zoomBy(Number(factor)),
  sort: sortBy,
  moveTicks: (distance) => moveTicks(Number(distance)),
  moveEvents: (direction) => moveEvents(Number(direction)),
  showEvent: (step) => showEvent(Number(step)),
  span: (factor) => (state.span = clamp(Math.round(shownSpan() * Number(factor)), LEAST_SPAN, state.isLive ? MOST_LIVE_SPAN : Infinity)),
  theme: switchTheme,
  help: () => byId("help").togglePopover(),

  follow: () => Object.assign(state, { tick: null, step: null }),
  agent: (agent) => send({ do: "pick", agent }),
  pause: () => drive(state.status.paused ? "resume" : "pause"),
  step: () => drive("step"),
  breakpoint: (json) => toggleBreakpoint(JSON.parse(json)),
  edit: editKey,
  event: sendEvent,
  set: (value) => setKey(state.editing?.key, value),
  setTo(value) {
    inputById("key-value").value = value;
    setKey(state.editing?.key, value);
  },
  clear: (key) => setKey(key, null),
  mock: (json) => setMock(.../** @type {[string, string]} */ (JSON.parse(json))),
  typeMock: (result, field) => setMock(field.dataset.leaf ?? "", result.trim()),
  resetUsage() {
    state.usage = null;
    void send({ do: "reset_usage" });
  },
  save(what) {
    byId("save-menu").hidePopover();
    void download(what, `${state.tree?.title ?? "tree"}.${SAVED_ENDINGS[what]}`);
  },
};

/** @type {(name: string, argument?: string | number, element?: HTMLElement | SVGElement) => void} */
export function act(name, argument = "", element = document.body) {
  state.isNewPlace ||= name in JOURNEYS;
  (JOURNEYS[name] ?? ADJUSTMENTS[name])(String(argument), element);
  redraw();
}

export function startActions() {
  /** @type {(event: Event, selector: string) => HTMLElement | null} */
  const within = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);
  document.addEventListener("click", (event) => {
    const element = within(event, "[data-do]");
    if (element) act(element.dataset.do ?? "", element.dataset.with, element);
  });
  document.addEventListener("dblclick", (event) => {
    const card = within(event, ".handle") ? null : within(event, ".face");
    if (card) act("fold", card.dataset.with);
  });
  document.addEventListener("change", (event) => {
    const field = within(event, "[data-change]");
    if (field instanceof HTMLInputElement) act(field.dataset.change ?? "", field.value, field);
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = within(event, "[data-submit]");
    if (form instanceof HTMLFormElement) act(form.dataset.submit ?? "", String(new FormData(form).get("value")));
  });
  document.addEventListener("input", redraw);
  // A section that was closed has not been drawn. This event does not bubble.
  document.addEventListener("toggle", redraw, true);
}

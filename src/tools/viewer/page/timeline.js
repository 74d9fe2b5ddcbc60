// The timeline: a lane for each branch, which shows when it ran.

/** @import { Tick } from "./ticks.js" */
/** @import { TreeNode } from "./tree.js" */
import { button, byId, html, inputById, patch, setText, showIf } from "./dom.js";
import { childrenOf, shownNodes } from "./folds.js";
import { clamp, duration } from "./format.js";
import { shownEvents } from "./marks.js";
import { RowWindow } from "./rows.js";
import { cached, redraw, shownTick, state } from "./state.js";
import { Mark } from "./ticks.js";

/** A live timeline starts with room for this many, so that its first ticks do not fill it. */
const FIRST_LIVE_TICKS = 60;

const laneWindow = new RowWindow(byId("lanes"), 18);
/** The place in the recording of the timeline's left end. */
let firstShown = 0;
let laneWidth = 0;

/** A lane's colours with their heights, in the order of drawing. Where ticks share a pixel, the rarest shows. */
const LANE_LAYERS = /** @type {const} */ ([["skipped", 0.17], ["failure", 0.17], ["success", 1], ["running", 1], ["halted", 1], ["fault", 1]]);
/** By a mark's result. */
const RESULT_LAYERS = [-1, 2, 1, 3, 0];

/** @param {number} mark */
function layerOf(mark) {
  if (mark & Mark.fault) return 5;
  return mark & Mark.halted ? 4 : RESULT_LAYERS[mark & Mark.result];
}

/** The children of the first node that has several, and any branch with a name. The picked node always has a lane. */
const laneNodes = cached(
  () => [shownNodes(), state.picked],
  () => {
    const fork = shownNodes().find((node) => childrenOf(node).length !== 1);
    const isNamedBranch = (/** @type {TreeNode} */ node) => node.children.length > 0 && (node.name || node.sign === "call");
    const lanes = shownNodes().filter((node) => node === state.picked || node.parent === fork || isNamedBranch(node));
    return (lanes.length > 0 ? lanes : shownNodes()).filter((node) => !node.hasVanished);
  },
);

/** How many ticks the timeline's width stands for. */
export const shownSpan = () => Math.min(state.span, Math.max(state.recording.ticks.length, state.isLive ? FIRST_LIVE_TICKS : 1));

/** @type {(canvas: HTMLCanvasElement, node: number, ticks: Tick[], colours: string[]) => void} */
function paintLane(canvas, node, ticks, colours) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { width, height } = canvas;
  const layers = ticks.map((tick) => layerOf(tick.mark(node)));
  const edge = (/** @type {number} */ at) => Math.round((at * width) / shownSpan());
  context.clearRect(0, 0, width, height);
  LANE_LAYERS.forEach(([, share], layer) => {
    context.fillStyle = colours[layer];
    context.globalAlpha = share === 1 ? 1 : 0.6;
    for (let start = layers.indexOf(layer), end = start; start >= 0; start = layers.indexOf(layer, end)) {
      for (end = start; layers[end] === layer; ) end++;
      const length = Math.max(edge(end) - edge(start), share === 1 ? 2 * devicePixelRatio : 1);
      context.fillRect(edge(start), (height * (1 - share)) / 2, length, height * share);
    }
  });
}

/** @param {TreeNode} node */
function lane(node) {
  const indent = node.lineage.filter((above) => above !== node && laneNodes().includes(above)).length;
  const size = { width: Math.round(laneWidth * devicePixelRatio), height: Math.round(10 * devicePixelRatio) };
  return html("div", { class: "lane", "data-key": node.index, "aria-current": node === state.picked }, [
    button("pick", node.index, { title: node.path, tabindex: -1, style: `--depth:${indent}` }, [node.label]),
    html("canvas", { ...size, "data-node": node.index }),
  ]);
}

/** @param {Tick[]} ticks */
function axisMarks(ticks) {
  const least = (shownSpan() * 70) / Math.max(laneWidth, 70);
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  const stride = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  return ticks.flatMap((tick, at) => {
    if (!tick.status || tick.number % stride !== 0) return [];
    return html("span", { style: `left:${(100 * (at + 0.5)) / shownSpan()}%` }, [String(tick.number)]);
  });
}

/** @param {Tick | null} tick */
function drawTransport(tick) {
  const number = inputById("tick-number");
  if (document.activeElement !== number) number.value = tick ? String(tick.number) : "";
  const moment = tick && (tick.status ? `at ${duration(tick.seconds)}` : "then halted by the game");
  setText(byId("tick-moment"), moment ?? "");
  setText(byId("events-place"), state.step === null ? "Whole tick" : `Event ${state.step + 1} of ${shownEvents().length}`);
  showIf(byId("follow"), state.isLive && state.tick !== null);
  showIf(byId("span"), state.dock === "timeline");
}

export function drawTimeline() {
  const [tick, all] = [shownTick(), state.recording.ticks];
  if (showIf(byId("transport"), tick !== null)) drawTransport(tick);
  if (!showIf(byId("timeline"), state.dock === "timeline")) return;
  const [at, span] = [tick ? state.recording.placeOf(tick) : 0, shownSpan()];
  if (at < firstShown || at >= firstShown + span) firstShown = at - Math.floor(span / 2);
  firstShown = clamp(state.tick ? firstShown : Infinity, 0, Math.max(0, all.length - span));
  const ticks = all.slice(firstShown, firstShown + span);
  const nodes = laneNodes();
  patch(byId("lanes"), laneWindow.rows(nodes.length, (row) => lane(nodes[row])));
  patch(byId("axis"), axisMarks(ticks));
  byId("cursor").style.cssText = `left:${(100 * (at - firstShown)) / span}%;width:${100 / span}%`;
  const axis = byId("axis");
  [axis.ariaValueMin, axis.ariaValueNow, axis.ariaValueMax] = [all[0], tick, all.at(-1)].map((one) => String(one?.number ?? 0));
  for (const canvas of byId("lanes").querySelectorAll("canvas")) paintLane(canvas, Number(canvas.dataset.node), ticks, laneColours());
  if (state.isPickNew && state.picked) laneWindow.reveal(nodes.indexOf(state.picked));
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const laneColours = cached(
  () => [prefersDark.matches, document.documentElement.dataset.theme],
  () => {
    // Only an element's own colour is resolved for the theme, and a variable is not.
    const probe = byId("timeline").appendChild(html("i"));
    const colours = LANE_LAYERS.map(([name]) => {
      probe.style.color = `var(--${name})`;
      return getComputedStyle(probe).color;
    });
    probe.remove();
    return colours;
  },
);

export function startTimeline() {
  const [timeline, axis] = [byId("timeline"), byId("axis")];
  new ResizeObserver(() => {
    laneWidth = axis.clientWidth;
    redraw();
  }).observe(axis);
  prefersDark.addEventListener("change", redraw);
  /** @param {PointerEvent} event */
  const scrub = (event) => {
    const { left, width } = axis.getBoundingClientRect();
    const at = firstShown + Math.floor(clamp((event.clientX - left) / width, 0, 0.9999) * shownSpan());
    const { ticks } = state.recording;
    Object.assign(state, { tick: ticks[at] ?? ticks.at(-1) ?? null, step: null, view: "tick" });
    redraw();
  };
  timeline.addEventListener("pointerdown", (event) => {
    if (!(event.target instanceof Element && event.target.closest("canvas, #axis"))) return;
    timeline.setPointerCapture(event.pointerId);
    state.isNewPlace = true;
    scrub(event);
  });
  timeline.addEventListener("pointermove", (event) => timeline.hasPointerCapture(event.pointerId) && scrub(event));
}

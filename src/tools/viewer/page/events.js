// What happened in the tick that is shown, in order.

/** @import { TickEvent } from "./ticks.js" */
/** @import { Tree } from "./tree.js" */
import { button, byId, html, patch, showSection } from "./dom.js";
import { shortKey } from "./format.js";
import { shownEvents } from "./marks.js";
import { RowWindow } from "./rows.js";
import { icon } from "./signs.js";
import { cached, shownTick, state } from "./state.js";
import { Code } from "./ticks.js";

const eventWindow = new RowWindow(byId("events-list"), 22);
/** By an event's code. */
const EVENT_SIGNS = ["success", "failure", "running", "skipped", "halted", "learned", "wrote", "skipped", "fault", "selector"];

/** @type {(tree: Tree, event: TickEvent, step: number) => HTMLElement} */
function eventRow(tree, { node, code, key, text }, step) {
  const words = code === Code.wrote ? `${shortKey(key)} = ${text}` : text || tree.phrases.happenings[code];
  const { label } = tree.nodes[node];
  const attributes = {
    class: step > (state.step ?? Infinity) ? "happening to-come" : "happening",
    title: `${label} ${words}`,
    "aria-current": step === state.step,
    tabindex: -1,
  };
  return button("showEvent", step, attributes, [icon(EVENT_SIGNS[code]), html("span", {}, [html("b", {}, [label]), ` ${words}`])]);
}

/** @param {string[]} write */
const gameWriteRow = ([key, value]) =>
  html("div", { class: "happening" }, [icon("wrote"), html("span", {}, [html("b", {}, ["the game"]), ` ${shortKey(key)} = ${value}`])]);

const revealStep = cached(
  () => [state.step],
  () => state.step !== null && eventWindow.reveal((shownTick()?.gameWrote.length ?? 0) + state.step),
);

export function drawEvents() {
  const [tree, tick] = [state.tree, shownTick()];
  if (!showSection("events", tick !== null) || !tree || !tick) return;
  const [events, writes] = [shownEvents(), tick.gameWrote];
  const row = (/** @type {number} */ at) =>
    at < writes.length ? gameWriteRow(writes[at]) : eventRow(tree, events[at - writes.length], at - writes.length);
  patch(byId("events-list"), eventWindow.rows(writes.length + events.length, row));
  revealStep();
}

// Breakpoints: the buttons that set them, and the list of them all.

/** @import { Breakpoint } from "./data.js" */
/** @import { Attributes, Content } from "./dom.js" */
import { send } from "./connection.js";
import { button, byId, html, patch, setText, showSection } from "./dom.js";
import { nodeLink } from "./links.js";
import { icon } from "./signs.js";
import { state } from "./state.js";

/** @type {Record<string, string>} */
export const NODE_BREAKS = { start: "starts", failure: "fails", halt: "is halted" };

/** @type {(a: Breakpoint, b: Breakpoint) => boolean} */
const isSameBreakpoint = (a, b) => a.on === b.on && (a.node ?? a.key ?? "") === (b.node ?? b.key ?? "");

/** @param {Breakpoint} breakpoint */
export function toggleBreakpoint(breakpoint) {
  const before = state.status.breakpoints;
  const others = before.filter((other) => !isSameBreakpoint(other, breakpoint));
  // A second click may come before the game's answer, and must build on this one.
  state.status.breakpoints = others.length < before.length ? others : [...others, breakpoint];
  void send({ do: "breakpoints", breakpoints: state.status.breakpoints });
}

/** @type {(breakpoint: Breakpoint, attributes: Attributes, contents: Content[]) => HTMLElement} */
export function breakpointButton(breakpoint, attributes, contents) {
  const isSet = state.status.breakpoints.some((other) => isSameBreakpoint(other, breakpoint));
  const all = { class: "break", "aria-pressed": String(isSet), ...attributes };
  return button("breakpoint", JSON.stringify(breakpoint), all, [html("i", { class: "dot" }), ...contents]);
}

/** @type {(breakpoint: Breakpoint) => Content[]} */
function breakpointWords({ on, node, key }) {
  if (!node) return [html("code", {}, [key]), " is written"];
  const found = state.tree?.find(node);
  const name = found ? nodeLink(found) : html("s", { title: "This tree has no such node" }, [node]);
  return [name, ` ${NODE_BREAKS[on]}`];
}

export function drawBreakpoints() {
  const { breakpoints } = state.status;
  setText(byId("breakpoints-count"), breakpoints.length ? String(breakpoints.length) : "");
  if (!showSection("breakpoints", state.isLive)) return;
  const rows = breakpoints.filter(({ on }) => on !== "fault").map((breakpoint) => {
    const remove = button("breakpoint", JSON.stringify(breakpoint), { class: "plain", "aria-label": "Remove" }, [icon("failure")]);
    return html("li", {}, [html("i", { class: "dot set" }), html("span", {}, breakpointWords(breakpoint)), remove]);
  });
  patch(byId("breakpoints-body"), [breakpointButton({ on: "fault" }, {}, ["On any fault"]), html("ul", {}, rows)]);
}

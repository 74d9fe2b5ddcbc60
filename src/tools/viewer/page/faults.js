// Faults with their messages: the latest of each node, from the ticks or else from the profile.

/** @import { Tick } from "./ticks.js" */
import { byId, html, patch, setText, showSection } from "./dom.js";
import { counted, withoutFolder } from "./format.js";
import { nodeLink, tickLink } from "./links.js";
import { icon } from "./signs.js";
import { figuresOf, state } from "./state.js";

export function drawFaults() {
  /** @type {Map<number, {text: string, tick: Tick | null}>} */
  const latest = new Map(state.usage?.faults.map(([node, message]) => [node, { text: `met a fault: ${message}`, tick: null }]));
  for (const fault of state.recording.faults) latest.set(fault.node, fault);
  setText(byId("faults-count"), String(latest.size));
  const { tree } = state;
  if (!showSection("faults", latest.size > 0) || !tree) return;
  const rows = [...latest].map(([index, { text, tick }]) => {
    const node = tree.nodes[index];
    const times = figuresOf(node)?.faults;
    const when = html("small", {}, [withoutFolder(node.place), times ? `, ${counted(times, "time")}` : "", tick && ", last on ", tick && tickLink(tick)]);
    return html("li", { "data-key": index }, [icon("fault"), html("span", {}, [nodeLink(node), ` ${text} `, when])]);
  });
  patch(byId("faults-body"), rows);
}

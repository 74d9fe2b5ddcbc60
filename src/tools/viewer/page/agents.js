// The list of agents. The game filters it, and sends only the part that is in view.

/** @import { AgentRow } from "./data.js" */
import { send } from "./connection.js";
import { button, byId, html, inputById, patch, setText, showIf } from "./dom.js";
import { grouped } from "./format.js";
import { emptyNote } from "./links.js";
import { RowWindow } from "./rows.js";
import { state } from "./state.js";

/** The part that is asked for moves in strides, so that a short scroll needs no new one. */
const AGENTS_STRIDE = 30;
const AGENTS_ASKED = 100;

const agentWindow = new RowWindow(byId("agents-list"), 44);
let lastAsked = "";

/** Makes the next drawing ask again, as a game that has just connected knows nothing of the filter. */
export function forgetAskedAgents() {
  lastAsked = "";
}

/** @param {number} firstInView */
function askForAgents(firstInView) {
  const from = Math.floor(firstInView / AGENTS_STRIDE) * AGENTS_STRIDE;
  const [filter, tree] = [inputById("agents-filter").value.trim(), inputById("agents-tree").value || null];
  const command = { do: "list", filter, tree, from, count: AGENTS_ASKED };
  if (!state.isConnected || lastAsked === JSON.stringify(command)) return;
  lastAsked = JSON.stringify(command);
  void send(command);
}

/** @param {AgentRow | undefined} agent One that has been scrolled to may not have arrived yet. */
function agentRow(agent) {
  if (!agent) return html("div", { class: "agent" });
  const attributes = { class: "agent", "data-key": `agent ${agent.id}`, "aria-current": agent.id === state.status.picked };
  // The end of the path says most.
  const doing = agent.doing.split("\n")[0].split(" > ").slice(-2).join(" › ");
  return button("agent", agent.id, { ...attributes, title: `${agent.name}\n${agent.doing}` }, [
    html("i", { class: `dot ${agent.status ?? ""}` }),
    html("b", {}, [agent.name]),
    html("small", { class: "tree" }, [agent.tree]),
    html("small", { class: "doing" }, [doing || (agent.status ?? "not ticked yet")]),
  ]);
}

export function drawAgents() {
  if (!showIf(byId("agents"), state.isLive) || !state.agents) return;
  const { total, matching, from, trees, rows } = state.agents;
  askForAgents(agentWindow.range(matching)[0]);
  setText(byId("agents-count"), matching === total ? grouped(total) : `${grouped(matching)} of ${grouped(total)}`);
  const options = trees.map(({ id, agents }) => html("option", { value: id, "data-key": id }, [`${id} (${grouped(agents)})`]));
  patch(byId("agents-tree"), [html("option", { value: "" }, ["All trees"]), ...options]);
  const none = matching === 0 && emptyNote(total === 0 ? "The game watches no agent yet." : "No agent matches.");
  patch(byId("agents-list"), [...agentWindow.rows(matching, (at) => agentRow(rows[at - from])), none]);
}

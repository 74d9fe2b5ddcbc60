// What frames the panels: the title, the tabs, the path to the picked node, and the state of the game.

import { button, byId, html, patch, setText, showIf } from "./dom.js";
import { counted } from "./format.js";
import { nodeLink } from "./links.js";
import { VIEWS } from "./looks.js";
import { icon } from "./signs.js";
import { cached, state } from "./state.js";

/** @type {Record<string, {title: string, isAvailable: () => boolean}>} */
export const DOCKS = {
  timeline: { title: "Timeline", isAvailable: VIEWS.tick.isAvailable },
  table: { title: "Table", isAvailable: () => true },
  changes: { title: "Changes", isAvailable: VIEWS.difference.isAvailable },
};

/** @type {(action: string, id: string, title: string, chosen: string) => HTMLElement} */
const tab = (action, id, title, chosen) => button(action, id, { "aria-pressed": String(id === chosen) }, [title]);

const drawPath = cached(
  () => [state.picked],
  () => {
    const path = byId("path");
    patch(path, state.picked?.lineage.flatMap((node) => [node.parent && icon("later"), nodeLink(node)]) ?? []);
    path.scrollLeft = path.scrollWidth;
  },
);

function drawGame() {
  const { paused, hit, errors } = state.status;
  const condition = state.isConnected ? (paused ? "Paused" : "Playing") : "Waiting for the game";
  patch(byId("condition"), [html("i", { class: `dot ${state.isConnected ? condition.toLowerCase() : ""}` }), condition]);
  patch(byId("pause"), paused ? [icon("running"), "Go on"] : [icon("pause"), "Pause"]);
  for (const control of byId("controls").querySelectorAll("button")) control.disabled = !state.isConnected;
  if (showIf(byId("hit"), paused && hit !== null)) setText(byId("hit"), `Paused on tick ${hit?.tick}: ${hit?.text.replaceAll("`", "")}`);
  if (showIf(byId("errors"), Boolean(errors))) setText(byId("errors-text"), errors ?? "");
  showIf(byId("reset-usage"), state.view !== "tick");
}

function subtitle() {
  if (!state.isLive) return counted(state.usage?.ticks ?? 0, "tick");
  return state.view === "tick" ? (state.status.picked ?? "") : `all agents, ${counted(state.usage?.ticks ?? 0, "tick")}`;
}

export function drawHeader() {
  setText(byId("title"), state.tree?.title ?? state.gameTitle);
  setText(byId("subtitle"), subtitle());
  const views = Object.entries(VIEWS).filter(([, view]) => view.isAvailable());
  patch(byId("views"), views.map(([id, view]) => tab("view", id, view.title(), state.view)));
  const docks = Object.entries(DOCKS).filter(([, dock]) => dock.isAvailable());
  patch(byId("docks"), docks.map(([id, dock]) => tab("dock", id, dock.title, state.dock)));
  byId("dock").classList.toggle("tall", state.isDockTall);
  drawPath();
  if (showIf(byId("controls"), state.isLive)) drawGame();
}

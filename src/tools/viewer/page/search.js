// Finds nodes by any part of their name, tag or attributes.

import { byId, inputById, setText } from "./dom.js";
import { nodesInOrder } from "./folds.js";
import { cached, state } from "./state.js";

const searchText = () => inputById("search").value.trim().toLowerCase();

const findMatches = cached(
  () => [state.tree, searchText(), state.view === "difference"],
  () => {
    const text = searchText();
    const nodes = text ? nodesInOrder(() => true) : [];
    return new Set(nodes.filter((node) => `${node.label} ${node.detail}`.toLowerCase().includes(text)));
  },
);

/** @param {number} direction 1 for the match after the picked node, and -1 for the one before. */
export function nextMatch(direction) {
  const matches = [...findMatches()];
  const at = state.picked ? matches.indexOf(state.picked) : -1;
  return at < 0 ? matches.at(Math.min(direction, 0)) : matches.at((at + direction) % matches.length);
}

export function drawSearch() {
  state.matches = findMatches();
  const at = state.picked && state.matches.has(state.picked) ? `${[...state.matches].indexOf(state.picked) + 1} of ` : "";
  setText(byId("search-count"), searchText() ? `${at}${state.matches.size || "none"}` : "");
}

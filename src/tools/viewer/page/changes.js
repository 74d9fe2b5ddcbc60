// The list of everything that differs from the baseline.

/** @import { Change } from "./data.js" */
/** @import { TreeNode } from "./tree.js" */
import { byId, html, patch, showIf } from "./dom.js";
import { nodeLink } from "./links.js";
import { cached, state } from "./state.js";

/** @type {(verdict: string) => (change: Change) => string | false | undefined} */
const wordsIf = (verdict) => (change) => change.verdict === verdict && change.words;

/** @type {[title: string, classes: string, words: (change: Change) => string | false | undefined][]} */
const CHANGE_GROUPS = [
  ["Edited", "steady", (change) => change.edit],
  ["Moved", "moved", wordsIf("moved")],
  ["New", "new", wordsIf("new")],
  ["Vanished", "vanished", wordsIf("vanished")],
  ["May be chance", "chance", wordsIf("chance")],
];

/** @param {Change} change */
const largestMove = (change) => Math.max(Math.abs(change.points), Math.abs(change.timePoints ?? 0));

/** @type {(nodes: TreeNode[], changes: Change[]) => HTMLElement[]} */
const changeGroups = (nodes, changes) =>
  CHANGE_GROUPS.flatMap(([title, classes, words]) => {
    const listed = nodes.filter((node) => words(changes[node.index]));
    const items = listed
      .toSorted((a, b) => largestMove(changes[b.index]) - largestMove(changes[a.index]))
      .map((node) => html("li", {}, [nodeLink(node), ` ${words(changes[node.index])} `, node.file && html("small", {}, [node.place])]));
    const chip = html("span", { class: `chip ${classes}` }, [`${title}: ${listed.length}`]);
    return listed.length > 0 ? html("section", {}, [html("h3", {}, [chip]), html("ul", {}, items)]) : [];
  });

const fillChanges = cached(
  () => [state.difference],
  () => {
    if (!state.difference || !state.tree) return;
    const { heading, advice, changes } = state.difference;
    const groups = changeGroups(state.tree.nodes, changes);
    patch(byId("changes"), [html("p", {}, [heading]), ...groups, advice && html("p", {}, [advice])]);
  },
);

export function drawChanges() {
  if (showIf(byId("changes"), state.dock === "changes")) fillChanges();
}

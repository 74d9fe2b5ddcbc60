// The table of figures. In the order of the tree it shares the map's folds; sorted, it ranks every node.

/** @import { Content } from "./dom.js" */
/** @import { TreeNode } from "./tree.js" */
import { button, byId, html, patch, showIf } from "./dom.js";
import { childrenOf, nodesInOrder, shownNodes } from "./folds.js";
import { grouped, percentage, signed, withoutFolder } from "./format.js";
import { markChips } from "./links.js";
import { markOf } from "./marks.js";
import { RowWindow } from "./rows.js";
import { icon } from "./signs.js";
import { cached, changeOf, figuresOf, state } from "./state.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {string} hint
 * @property {(node: TreeNode) => number | null | undefined} value What it sorts by.
 * @property {(value: number, node: TreeNode) => Content[]} show
 * @property {string} [view] The only view that has it.
 */

/** @param {number} share */
const asShare = (share) => [percentage(share)];
/** @param {number} count */
const asCount = (count) => [count ? grouped(count) : ""];
/** @type {(none: string) => Column["show"]} */
const asBar = (none) => (share) => [share ? html("span", { class: "bar", style: `--share:${share}%` }, asShare(share)) : none];
/** @param {number | null | undefined} points */
const sizeOf = (points) => (points === null || points === undefined ? null : Math.abs(points));

/** @type {Column["show"]} */
function asChange(_, node) {
  const change = changeOf(node);
  const verdict = change && change.verdict !== "steady" && html("span", { class: `chip ${change.verdict}` }, [change.verdict]);
  return [verdict, ` ${signed(change?.points)}`];
}

/** @type {Record<string, Column>} */
const COLUMNS = {
  tick: { title: "This tick", hint: "What happened to it in the tick that is shown", view: "tick", value: markOf, show: markChips },
  change: { title: "Change", hint: "Of its usage, in points", view: "difference", value: (node) => sizeOf(changeOf(node)?.points), show: asChange },
  usage: { title: "Usage", hint: "Share of ticks in which it was ticked", value: (node) => figuresOf(node)?.usage, show: asBar("unused") },
  before: { title: "Baseline", hint: "Its usage in the baseline", view: "difference", value: (node) => changeOf(node)?.before, show: asShare },
  time: { title: "Time", hint: "Share of game time for which it was running", value: (node) => figuresOf(node)?.time, show: asBar("") },
  timeChange: {
    title: "Change in time",
    hint: "Of its time share, in points",
    view: "difference",
    value: (node) => sizeOf(changeOf(node)?.timePoints),
    show: (_, node) => [signed(changeOf(node)?.timePoints)],
  },
  error: { title: "± points", hint: "Sampling error of its usage", value: (node) => figuresOf(node)?.error, show: (error) => [error.toFixed(1)] },
  held: { title: "Held", hint: "Share of ticks in which its condition held", value: (node) => figuresOf(node)?.held, show: asShare },
  ofParent: { title: "Of parent", hint: "Share of its parent's ticks", value: (node) => figuresOf(node)?.ofParent, show: asShare },
  success: { title: "Success", hint: "Share of its finished runs that succeeded", value: (node) => figuresOf(node)?.success, show: asShare },
  visits: { title: "Visits", hint: "How often it was ticked", value: (node) => figuresOf(node)?.visits, show: asCount },
  halts: { title: "Halts", hint: "How often it was halted", value: (node) => figuresOf(node)?.halts, show: asCount },
  faults: { title: "Faults", hint: "How many faults it met", value: (node) => figuresOf(node)?.faults, show: asCount },
};

const tableWindow = new RowWindow(byId("table"), 26, 28);
const shownColumns = () => Object.entries(COLUMNS).filter(([, { view }]) => !view || view === state.view);

export const tableNodes = cached(
  () => [shownNodes(), state.sort, state.usage, state.sort?.column === "tick" && state.tick],
  () => {
    const column = state.sort && Object.hasOwn(COLUMNS, state.sort.column) && COLUMNS[state.sort.column];
    if (!column) return shownNodes();
    const sign = state.sort?.isAscending ? 1 : -1;
    // Nodes that have no such figure come last either way.
    const rank = (/** @type {TreeNode} */ node) => sign * (column.value(node) ?? sign * Number.MAX_SAFE_INTEGER);
    return nodesInOrder(() => true).toSorted((a, b) => rank(a) - rank(b));
  },
);

/** @type {(id: string, title: string, hint: string) => HTMLElement} */
function heading(id, title, hint) {
  const order = state.sort?.column === id && (state.sort.isAscending ? "ascending" : "descending");
  return html("th", { class: `column-${id}`, "aria-sort": order }, [button("sort", id, { title: hint }, [title])]);
}

/** @param {TreeNode} node */
function nameCell(node) {
  const isOpen = !state.folded.has(node);
  const fold = { class: "fold", tabindex: -1, "aria-expanded": String(isOpen), "aria-label": "Fold" };
  const name = html("div", { style: `--depth:${state.sort ? 0 : node.depth}` }, [
    !state.sort && childrenOf(node).length > 0 ? button("fold", node.index, fold, [icon("later")]) : html("i", { class: "fold" }),
    icon(node.sign),
    html("span", {}, [html("b", {}, [node.label]), " ", html("small", {}, [node.detail])]),
  ]);
  return html("td", { class: "column-node", title: `${node.path}\n${node.detail}` }, [name]);
}

/** @param {TreeNode} node */
function tableRow(node) {
  const cells = shownColumns().map(([id, { value, show }]) => {
    const figure = value(node);
    return html("td", { class: `column-${id}` }, typeof figure === "number" ? show(figure, node) : []);
  });
  const attributes = {
    "data-key": node.index,
    "data-do": "pick",
    "data-with": node.index,
    "aria-selected": String(node === state.picked),
    class: node.hasVanished ? "gone" : state.matches.has(node) && "found",
  };
  return html("tr", attributes, [nameCell(node), ...cells, html("td", { class: "column-place", title: node.place }, [withoutFolder(node.place)])]);
}

export function drawTable() {
  if (!showIf(byId("table"), state.dock === "table")) return;
  const nodes = tableNodes();
  const headings = shownColumns().map(([id, { title, hint }]) => heading(id, title, hint));
  const place = html("th", { class: "column-place" }, ["Where"]);
  patch(byId("table-head"), [heading("node", "Node", "Back to the order of the tree"), ...headings, place]);
  patch(byId("table-body"), tableWindow.rows(nodes.length, (at) => tableRow(nodes[at]), "tr"));
  if (state.isPickNew && state.picked) tableWindow.reveal(nodes.indexOf(state.picked));
}

// The picked node: why it ran or did not, its figures, where to jump, its breakpoints and its XML.

/** @import { Content } from "./dom.js" */
/** @import { Tree, TreeNode } from "./tree.js" */
import { NODE_BREAKS, breakpointButton } from "./breakpoints.js";
import { button, byId, html, patch, showSection } from "./dom.js";
import { counted, duration, grouped, percentage, withoutFolder } from "./format.js";
import { emptyNote, markChips, nodeLink } from "./links.js";
import { markOf, markWords } from "./marks.js";
import { icon } from "./signs.js";
import { cached, changeOf, figuresOf, shownTick, state } from "./state.js";
import { Mark } from "./ticks.js";
import { explain } from "./why.js";
import { xmlOf } from "./xml.js";

const MOST_LISTED = 20;

/** @type {Record<string, number>} What the timeline can jump to, with the marks that show it. */
export const JUMPS = { ran: Mark.result, failed: Mark.failed, halted: Mark.halted };

/** @type {(tree: Tree, node: TreeNode) => Content} */
function whySentence(tree, node) {
  const tick = shownTick();
  if (!tick) return null;
  if (!tick.status) return html("p", { id: "why" }, [`The game halted the tree after tick ${tick.number}.`]);
  // Quotation marks and folders are not drawn, but a copy of the sentence has them as the command's does.
  const unseen = (/** @type {string} */ text) => html("span", { class: "unseen" }, [text]);
  const words = explain(tree, tick, node).flatMap((part) => {
    if (typeof part !== "string") return [unseen("`"), nodeLink(part), unseen("`")];
    const [, folder = "", place] = part.match(/^ \((.*[\\/])?(.*:\d+)\)$/) ?? [];
    return place ? html("small", {}, [" (", unseen(folder), `${place})`]) : part;
  });
  return html("p", { id: "why" }, words);
}

/** @param {TreeNode} node */
function figureList(node) {
  const figures = figuresOf(node);
  if (!figures) return null;
  const entries = [
    ["Usage", figures.visits ? percentage(figures.usage) : "unused"],
    ["Held", percentage(figures.held)],
    ["Time", percentage(figures.time || null)],
    ["Success", percentage(figures.success)],
    ["Halts", figures.halts ? grouped(figures.halts) : ""],
    ["Faults", figures.faults ? grouped(figures.faults) : ""],
  ];
  const items = entries.map(([name, text]) => text && html("div", {}, [html("dt", {}, [name]), html("dd", {}, [text])]));
  return html("dl", { class: "figures" }, items);
}

function jumpRow() {
  const pairs = Object.keys(JUMPS).map((what) =>
    html("span", { class: "pair" }, [
      button("jumpBack", what, { "aria-label": `Where it last ${what}`, title: `Where it last ${what}` }, [icon("earlier")]),
      what,
      button("jumpOn", what, { "aria-label": `Where it next ${what}`, title: `Where it next ${what}` }, [icon("later")]),
    ]),
  );
  return html("div", { class: "choices", "data-key": "jumps" }, [html("small", {}, ["Jump"]), ...pairs]);
}

/** @param {TreeNode} node */
function breakRow(node) {
  const buttons = Object.entries(NODE_BREAKS).map(([on, words]) => breakpointButton({ on, node: node.path }, {}, [words]));
  return html("div", { class: "choices", "data-key": "breaks" }, [html("small", {}, ["Break"]), ...buttons]);
}

/** @type {(tree: Tree, node: TreeNode) => Content[]} */
function aboutNode(tree, node) {
  const [tick, change] = [node.hasVanished ? null : shownTick(), state.view === "difference" ? changeOf(node) : null];
  const description = node.attributes.find(([name]) => name === "_description")?.[1];
  const differs = [change?.words && `It ${change.words}.`, change?.edit && `Edited: ${change.edit}.`].filter(Boolean);
  return [
    html("h2", {}, [icon(node.sign), html("span", { title: node.label }, [node.label]), ...markChips(tick?.mark(node.index) ?? 0)]),
    description && html("p", {}, [description]),
    tick && whySentence(tree, node),
    differs.length > 0 && html("p", { class: "differs" }, [differs.join(" ")]),
    figureList(node),
    tick && jumpRow(),
    state.isLive && breakRow(node),
  ];
}

/** @type {(title: string, nodes: TreeNode[]) => Content} */
function nodeList(title, nodes) {
  const links = nodes.slice(0, MOST_LISTED).flatMap((node, at) => [at > 0 && ", ", nodeLink(node)]);
  const more = nodes.length > MOST_LISTED && ` and ${grouped(nodes.length - MOST_LISTED)} more`;
  return nodes.length > 0 && html("p", {}, [html("small", {}, [`${title} `]), ...links, more]);
}

/** Where to look first: the tips of the running branches, or else the tops of the unused ones. */
function leads(/** @type {Tree} */ tree) {
  const isRunning = (/** @type {TreeNode} */ node) => markWords(markOf(node)).includes("running");
  const isUnused = (/** @type {TreeNode | null} */ node) => node !== null && figuresOf(node)?.visits === 0;
  if (state.view === "tick") return nodeList("Running", tree.nodes.filter((node) => isRunning(node) && !node.children.some(isRunning)));
  return nodeList("Unused", tree.nodes.filter((node) => isUnused(node) && !isUnused(node.parent)));
}

/** @param {Tree} tree */
function aboutTree(tree) {
  const { usage } = state;
  const unused = usage?.nodes.filter((_, node) => figuresOf(tree.nodes[node])?.visits === 0).length ?? 0;
  const facts = [counted(tree.size, "node"), ...(usage ? [`${grouped(unused)} unused in ${counted(usage.ticks, "tick")}`] : [])];
  if (usage?.seconds) facts.push(`${duration(usage.seconds)} of game time`);
  return [
    html("h2", {}, [html("span", {}, [tree.title])]),
    html("p", {}, [`${facts.join(", ")}.`]),
    leads(tree),
    emptyNote(shownTick() ? "Pick a node to see why it ran, or why it did not." : "Pick a node to see its figures and its XML."),
  ];
}

const fillXml = cached(
  () => [state.picked],
  () => state.picked && patch(byId("xml-body"), [xmlOf(state.picked)]),
);

export function drawInspector() {
  const { tree, picked } = state;
  if (tree) patch(byId("node"), picked ? aboutNode(tree, picked) : aboutTree(tree));
  patch(byId("xml-place"), [picked && withoutFolder(picked.place)]);
  if (showSection("xml", picked !== null)) fillXml();
}

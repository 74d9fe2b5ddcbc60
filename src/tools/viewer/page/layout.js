// Where each card goes. The tree grows to the right with one leaf a row, and a very long list wraps into columns.
// Where width is scarce, some nodes have their children indented below them instead.

/** @import { TreeNode } from "./tree.js" */
import { childrenOf, foldsAtFirst } from "./folds.js";
import { clip } from "./format.js";
import { cached, state, viewport } from "./state.js";

export const CARD_HEIGHT = 25;
export const LABEL_LEFT = 27;
const ROW = 30;
const LEVEL_GAP = 32;
const INDENT = 28;
/** Room for a card's figure or its results. */
const FIGURE_WIDTH = 50;
export const DETAIL_GAP = 6;
/** Room after a folded card for its count. */
const FOLDED_WIDTH = 36;
const MOST_IN_A_COLUMN = 28;
/** The width that a wrapped list aims for, in its heights. */
const WRAPPED_ASPECT = 2;
/** A parent stays this near its first child, so that both can be seen. */
const DEEPEST_PARENT = 12 * ROW;

/**
 * @typedef {object} Card
 * @property {TreeNode} node
 * @property {string} label
 * @property {string} detail
 * @property {number} x
 * @property {number} y Of its middle.
 * @property {number} width
 * @property {string} edge The path from its parent.
 */

/**
 * A card with all that is shown below it. `left` and `top` are within the parent's block.
 * @typedef {{card: Card, children: Block[], left: number, top: number, width: number, height: number, middle: number}} Block
 */

/** @typedef {{folded: Set<TreeNode>, isAbove: (node: TreeNode) => boolean}} Plan */

/** @type {Plan["isAbove"][]} Which nodes stand above their children, from the widest layout to the tallest. */
const STYLES = [
  () => false,
  (node) => !node.parent,
  (node) => !node.parent || (node.children.length === 1 && node.descendants > 1),
  (node) => !node.parent || node.depth % 2 === 1,
  () => true,
];
/** A taller style is chosen only if the map can then be this much larger. */
const WORTHWHILE_GAIN = 1.08;
/** Kinds that their sign names well enough. */
const PLAIN_TAGS = new Set(["Sequence", "Selector", "Fallback", "Script", "ScriptCondition", "Sleep"]);

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const FONT_FAMILY = getComputedStyle(document.body).fontFamily;

/** @type {(text: string, font: string) => number} */
function textWidth(text, font) {
  ruler.font = `${font} ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

/** @type {WeakMap<TreeNode, {label: string, detail: string, width: number}>} */
const faces = new WeakMap();

/**
 * A card has room only for values, but `true` alone says nothing.
 * @type {(name: string, value: string) => string}
 */
function shortAttribute(name, value) {
  if (/^true$/i.test(value)) return name;
  return /^false$/i.test(value) ? `${name}=${value}` : value;
}

/** @param {TreeNode} node */
function faceOf(node) {
  let face = faces.get(node);
  if (face) return face;
  const label = clip(node.label, 30);
  const values = node.shownAttributes.map(([name, value]) => shortAttribute(name, value));
  const words = node.label === node.tag || PLAIN_TAGS.has(node.tag) ? values : [node.tag, ...values];
  // Every level above a leaf adds to the map's width.
  const detail = clip(words.join(" "), node.children.length > 0 ? 18 : 32);
  const detailWidth = detail ? DETAIL_GAP + textWidth(detail, "400 11px") : 0;
  face = { label, detail, width: Math.ceil(LABEL_LEFT + textWidth(label, "600 12.5px") + detailWidth + FIGURE_WIDTH) };
  faces.set(node, face);
  return face;
}

/**
 * Sets where each child's block goes, and gives the size of them all.
 * @type {(children: Block[], left: number, isBelow: boolean) => {width: number, height: number, isWrapped: boolean}}
 */
function stack(children, left, isBelow) {
  const isWrapped = children.length > MOST_IN_A_COLUMN;
  const area = children.reduce((sum, child) => sum + (child.width + LEVEL_GAP) * child.height, 0);
  const columnHeight = isWrapped ? Math.sqrt(area / WRAPPED_ASPECT) : Infinity;
  // The line to the later columns runs along the first row.
  const firstTop = isWrapped || isBelow ? ROW : 0;
  let [top, width, height] = [firstTop, left, 0];
  for (const child of children) {
    if (top > columnHeight) [left, top] = [width + LEVEL_GAP, firstTop];
    [child.left, child.top] = [left, top];
    top += child.height;
    [width, height] = [Math.max(width, left + child.width), Math.max(height, top)];
  }
  return { width, height, isWrapped };
}

/**
 * Sibling branches are as wide as each other, so that their children line up. So are sibling leaves.
 * @param {TreeNode[]} siblings
 * @param {Plan} plan
 */
function measureSiblings(siblings, plan) {
  const widest = (/** @type {boolean} */ areBranches) =>
    siblings.reduce((most, node) => (node.children.length > 0 === areBranches ? Math.max(most, faceOf(node).width) : most), 0);
  const [branchWidth, leafWidth] = [widest(true), widest(false)];
  return siblings.map((node) => measure(node, node.children.length > 0 ? branchWidth : leafWidth, plan));
}

/** @type {(node: TreeNode, cardWidth: number, plan: Plan) => Block} */
function measure(node, cardWidth, plan) {
  const card = { node, ...faceOf(node), width: cardWidth, x: 0, y: 0, edge: "" };
  const block = { card, children: [], left: 0, top: 0, width: card.width, height: ROW, middle: ROW / 2 };
  if (plan.folded.has(node)) return { ...block, width: card.width + FOLDED_WIDTH };
  const children = measureSiblings(childrenOf(node), plan);
  if (children.length === 0) return block;
  const isAbove = plan.isAbove(node) && children.length <= MOST_IN_A_COLUMN;
  const { width, height, isWrapped } = stack(children, isAbove ? INDENT : card.width + LEVEL_GAP, isAbove);
  const [first, last] = [children[0], children[children.length - 1]].map((child) => child.top + child.middle);
  const middle = isWrapped || isAbove ? ROW / 2 : Math.min((first + last) / 2, first + DEEPEST_PARENT);
  return { ...block, children, width: Math.max(width, card.width), height, middle };
}

/** @type {(parent: Card, child: Card) => string} */
function edgeBetween(parent, child) {
  const [start, spine] = [`M${parent.x + parent.width} ${parent.y}`, child.x - 14];
  if (child.x - parent.x <= INDENT) return `M${spine} ${parent.y}V${child.y - 7}q0 7 7 7H${child.x}`;
  const radius = Math.min(7, Math.abs(child.y - parent.y) / 2);
  const bend = Math.sign(child.y - parent.y) * radius;
  const firstCorner = `H${spine - radius}q${radius} 0 ${radius} ${bend}`;
  return `${start}${firstCorner}V${child.y - bend}q0 ${bend} ${radius} ${bend}H${child.x}`;
}

/** It goes by the first folds, so that folding never rearranges the rest. */
const bestStyle = cached(
  () => [state.tree, viewport.width],
  () => {
    let best = { isAbove: STYLES[0], zoom: 0 };
    for (const isAbove of STYLES) {
      const [whole] = measureSiblings(state.tree ? [state.tree.root] : [], { folded: foldsAtFirst(), isAbove });
      const zoom = whole ? Math.min(1, viewport.width / whole.width, viewport.height / whole.height) : 0;
      if (zoom > best.zoom * WORTHWHILE_GAIN) best = { isAbove, zoom };
    }
    return best.isAbove;
  },
);

export const layout = cached(
  () => [state.tree, state.folded, bestStyle(), state.view === "difference"],
  () => {
    /** @type {Map<TreeNode, Card>} */
    const cards = new Map();
    /** @type {(block: Block, x: number, y: number, parent: Card | null) => void} */
    const settle = ({ card, children, middle }, x, y, parent) => {
      [card.x, card.y] = [x, y + middle];
      card.edge = parent ? edgeBetween(parent, card) : "";
      cards.set(card.node, card);
      for (const child of children) settle(child, x + child.left, y + child.top, card);
    };
    const whole = state.tree && measureSiblings([state.tree.root], { folded: state.folded, isAbove: bestStyle() })[0];
    if (whole) settle(whole, 0, 0, null);
    return { cards, width: whole?.width ?? 1, height: whole?.height ?? 1 };
  },
);

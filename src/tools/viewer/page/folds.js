// Which nodes are shown, and which are folded away.

/** @import { Tree, TreeNode } from "./tree.js" */
import { cached, changeOf, state } from "./state.js";

/** A tree starts with no more rows and levels than can be read, unless its top alone has more. */
const FIRST_ROWS = 20;
const FIRST_LEVELS = innerWidth < 600 ? 3 : 5;
/** One with no more nodes than this starts whole. */
const SMALL_TREE = innerWidth < 600 ? 12 : 32;

/** @param {TreeNode} node Nodes that vanished are there only beside a baseline. */
export const childrenOf = (node) =>
  state.view === "difference" ? node.children : node.children.filter((child) => !child.hasVanished);

/**
 * Unfolds a level at a time while the tree stays small, and beside a baseline the ways to changes first.
 * @param {Tree} tree
 */
function firstFolds(tree) {
  const folded = new Set(tree.nodes.filter((node) => node.children.length > 0 && tree.nodes.length > SMALL_TREE));
  const changes = changesBelow();
  const byDepth = [...folded].toSorted((a, b) => a.depth - b.depth);
  let rows = 1;
  for (const node of [...byDepth.filter((node) => changes.has(node)), ...byDepth]) {
    const isShown = !node.parent || !folded.has(node.parent);
    const added = node.children.length - 1;
    const hasRoom = rows === 1 || (rows + added <= FIRST_ROWS && (node.depth + 1 < FIRST_LEVELS || changes.has(node)));
    if (isShown && hasRoom && folded.delete(node)) rows += added;
  }
  return folded;
}

export const foldsAtFirst = cached(
  () => [state.tree],
  () => (state.tree ? firstFolds(state.tree) : state.folded),
);

/** How many nodes below each node have moved, are new or have vanished. */
export const changesBelow = cached(
  () => [state.tree],
  () => {
    /** @type {Map<TreeNode, number>} */
    const counts = new Map();
    for (const node of state.difference && state.tree ? state.tree.nodes.toReversed() : []) {
      const hasChanged = !["steady", "chance"].includes(changeOf(node)?.verdict ?? "steady");
      const count = (counts.get(node) ?? 0) + Number(hasChanged);
      if (count && node.parent) counts.set(node.parent, (counts.get(node.parent) ?? 0) + count);
    }
    return counts;
  },
);

/**
 * The nodes from the root down, as a file lists them.
 * @param {(node: TreeNode) => boolean} isOpen
 */
export function nodesInOrder(isOpen) {
  /** @type {TreeNode[]} */
  const nodes = [];
  /** @param {TreeNode} node */
  const visit = (node) => {
    nodes.push(node);
    if (isOpen(node)) childrenOf(node).forEach(visit);
  };
  if (state.tree) visit(state.tree.root);
  return nodes;
}

export const shownNodes = cached(
  () => [state.tree, state.folded, state.view === "difference"],
  () => nodesInOrder((node) => !state.folded.has(node)),
);

/** @param {TreeNode} node */
export function toggleFold(node) {
  if (childrenOf(node).length === 0) return;
  state.folded = new Set(state.folded);
  if (!state.folded.delete(node)) state.folded.add(node);
}

/** @param {TreeNode} node */
export function unfoldTo(node) {
  const above = node.lineage.slice(0, -1).filter((ancestor) => state.folded.has(ancestor));
  if (above.length === 0) return;
  state.folded = new Set(state.folded);
  for (const ancestor of above) state.folded.delete(ancestor);
}

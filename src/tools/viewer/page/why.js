// Finds the sentence that says why a node ran or did not. Rust has worked it out, and chosen every word.

/** @import { Piece } from "./data.js" */
/** @import { Tick } from "./ticks.js" */
/** @import { Tree, TreeNode } from "./tree.js" */
import { Mark } from "./ticks.js";

/** @type {(tree: Tree, tick: Tick, branch: TreeNode) => Piece[]} */
function reasonFor(tree, tick, branch) {
  const reasons = tick.reasons();
  const own = reasons.find(({ node, isStretch }) => node === branch.index && !isStretch);
  if (own) return own.pieces;
  const result = tick.mark(branch.index) & Mark.result;
  if (result) return tree.phrases.ran[result - 1];
  const stretch = reasons.findLast(
    ({ node, isStretch }) => isStretch && node <= branch.index && tree.nodes[node].parent === branch.parent,
  );
  return stretch?.pieces ?? [];
}

/**
 * The sentence of `tickwood report --why`, as texts and the nodes that it names.
 * @type {(tree: Tree, tick: Tick, subject: TreeNode) => (string | TreeNode)[]}
 */
export function explain(tree, tick, subject) {
  const ran = (/** @type {TreeNode} */ node) => (tick.mark(node.index) & Mark.result) !== 0;
  let branch = subject;
  while (!ran(branch) && branch.parent && !ran(branch.parent)) branch = branch.parent;
  const cite = (/** @type {TreeNode} */ node) => [node, ` (${node.file?.name}:${node.line})`];
  const blanks = { subject: cite(subject), branch: [branch], tick: [String(tick.number)] };
  const words = reasonFor(tree, tick, branch).flatMap((piece) => {
    if (typeof piece === "string") return [piece];
    if ("name" in piece) return [tree.nodes[piece.name]];
    return "cite" in piece ? cite(tree.nodes[piece.cite]) : blanks[piece.blank];
  });
  return [...words, tick.mark(subject.index) & Mark.halted ? `${tree.phrases.halted}.` : "."];
}

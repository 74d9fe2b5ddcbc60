// A tree whose nodes know their parents and children.

/** @import { DifferenceData, FileData, NodeData, TreeData } from "./data.js" */

/** Attributes that editors write for themselves. */
const UNSHOWN_ATTRIBUTES = new Set(["_description", "_collapsed", "_uid", "_fullpath"]);

export class TreeNode {
  /** @type {TreeNode[]} Those that vanished since the baseline are among them. */
  children = [];
  /** How many of today's nodes are below it. */
  descendants = 0;
  depth = 0;

  /**
   * @param {NodeData} data
   * @param {number} index
   * @param {TreeNode | null} parent
   * @param {FileData | null} file Null if it has vanished.
   */
  constructor(data, index, parent, file) {
    this.index = index;
    this.parent = parent;
    if (parent) this.depth = parent.depth + 1;
    this.tag = data.tag;
    this.name = data.name;
    this.label = data.name ?? data.tag;
    this.cited = data.cited ?? this.label;
    this.segment = data.segment ?? this.label;
    this.attributes = data.attributes ?? [];
    this.sign = data.sign;
    this.file = file;
    this.line = data.line;
    this.hasVanished = file === null;
  }

  /** The root first, and itself last. */
  get lineage() {
    /** @type {TreeNode[]} */
    const nodes = [this];
    while (nodes[0].parent) nodes.unshift(nodes[0].parent);
    return nodes;
  }

  /** Its exact address, which outlasts a reload. A node that vanished has a mark that no other can have. */
  get path() {
    return this.lineage.map((node) => `/${node.hasVanished ? "[gone]" : ""}${node.segment}`).join("");
  }

  get place() {
    if (!this.file) return "only in the baseline";
    return this.line ? `${this.file.name}:${this.line}` : this.file.name;
  }

  get shownAttributes() {
    return this.attributes.filter(([name, value]) => value !== "" && !UNSHOWN_ATTRIBUTES.has(name));
  }

  /** What its label leaves unsaid. */
  get detail() {
    const attributes = this.shownAttributes.map(([name, value]) => `${name}="${value}"`);
    return [...(this.label === this.tag ? [] : [this.tag]), ...attributes].join(" ");
  }
}

export class Tree {
  /** @type {TreeNode[]} Parents first, and those that vanished last. */
  nodes = [];

  /**
   * @param {TreeData} data
   * @param {DifferenceData | null} difference
   */
  constructor(data, difference) {
    this.title = data.title;
    this.keys = data.keys ?? [];
    this.phrases = data.phrases;
    this.size = data.nodes.length;
    for (const node of data.nodes) {
      const added = this.#add(node, data.files[node.file ?? 0]);
      added.parent?.children.push(added);
    }
    for (const node of this.nodes.toReversed()) if (node.parent) node.parent.descendants += node.descendants + 1;
    for (const { node, elder } of difference?.vanished ?? []) {
      const added = this.#add(node, null);
      const siblings = added.parent?.children ?? [];
      siblings.splice(elder === null ? 0 : siblings.lastIndexOf(this.nodes[elder]) + 1, 0, added);
    }
    this.root = this.nodes[0];
  }

  /** @type {(data: NodeData, file: FileData | null) => TreeNode} */
  #add(data, file) {
    const node = new TreeNode(data, this.nodes.length, data.parent === null ? null : this.nodes[data.parent], file);
    this.nodes.push(node);
    return node;
  }

  /**
   * The node at a path or, if that is gone, the nearest above it.
   * @param {string} path
   */
  nearest(path) {
    let found = this.root;
    for (;;) {
      const next = found.children.find((child) => `${path}/`.startsWith(`${child.path}/`));
      if (!next) return found;
      found = next;
    }
  }

  /** @param {string} path */
  find(path) {
    const node = this.nearest(path);
    return node.path === path ? node : null;
  }
}

// Small pieces that several panels show.

/** @import { Tick } from "./ticks.js" */
/** @import { TreeNode } from "./tree.js" */
import { button, html } from "./dom.js";
import { markWords } from "./marks.js";
import { icon } from "./signs.js";

/** @param {TreeNode} node */
export const nodeLink = (node) => button("pick", node.index, { class: "link", title: node.path }, [node.cited]);

/** @param {Tick} tick */
export const tickLink = (tick) => button("tick", tick.number, { class: "link" }, [`tick ${tick.number}`]);

/** @param {number} mark */
export const markChips = (mark) => markWords(mark).map((word) => html("span", { class: `chip ${word}` }, [icon(word), word]));

/** @param {string} text */
export const emptyNote = (text) => html("p", { class: "empty" }, [text]);

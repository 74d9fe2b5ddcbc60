// A node's lines of XML: from its file where the page has that, and otherwise written anew.

/** @import { FileData } from "./data.js" */
/** @import { TreeNode } from "./tree.js" */
import { html } from "./dom.js";
import { clip } from "./format.js";

const MOST_LINES = 12;
/** A longer line is likely a whole file with no line breaks. */
const LONGEST_LINE = 1000;

/** @typedef {{number: number, text: string, isOwn: boolean}} XmlLine */

/** @type {WeakMap<FileData, string[]>} */
const fileLines = new WeakMap();

/** @param {string} line */
const indentOf = (line) => line.length - line.trimStart().length;

/**
 * Its element, as far as the indentation tells. Null if the file is not at hand or not laid out in lines.
 * @type {(node: TreeNode) => XmlLine[] | null}
 */
function writtenLines({ file, line }) {
  if (!file?.text) return null;
  if (!fileLines.has(file)) fileLines.set(file, file.text.split(/\r\n|\r|\n/));
  const lines = fileLines.get(file)?.slice(line - 1, line + MOST_LINES) ?? [];
  if (lines.length === 0 || lines[0].length > LONGEST_LINE) return null;
  const indent = indentOf(lines[0]);
  const next = lines.findIndex((text, at) => at > 0 && text.trim() !== "" && indentOf(text) <= indent);
  const isClosed = next > 0 && indentOf(lines[next]) === indent && lines[next].trimStart().startsWith("</");
  const own = next < 0 ? lines : lines.slice(0, isClosed ? next + 1 : next);
  const tagEnd = own.findIndex((text) => text.trimEnd().endsWith(">"));
  return own.map((text, at) => ({ number: line + at, text: text.slice(indent), isOwn: at <= tagEnd }));
}

/** @param {string} value */
const xmlText = (value) => value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");

/** @type {(node: TreeNode) => XmlLine[]} */
function rewrittenLines(top) {
  /** @type {XmlLine[]} */
  const lines = [];
  /** @type {(node: TreeNode, indent: string) => void} */
  const write = (node, indent) => {
    if (lines.length > MOST_LINES) return;
    const isCall = node.sign === "call";
    const given = [...(isCall ? [["ID", node.tag]] : []), ...(node.name ? [["name", node.name]] : []), ...node.attributes];
    const start = [isCall ? "SubTree" : node.tag, ...given.map(([name, value]) => `${name}="${xmlText(value)}"`)];
    const children = isCall ? [] : node.children.filter((child) => child.hasVanished === top.hasVanished);
    lines.push({ number: node.line, text: `${indent}<${start.join(" ")}${children.length ? ">" : "/>"}`, isOwn: node === top });
    for (const child of children) write(child, `${indent}  `);
    if (children.length) lines.push({ number: 0, text: `${indent}</${node.tag}>`, isOwn: false });
  };
  write(top, "");
  return lines;
}

/** @param {string} text Tags and values get their colours. */
const coloured = (text) =>
  clip(text, LONGEST_LINE)
    .split(/(<\/?[\w:.-]+|"[^"]*")/)
    .map((part, at) => (at % 2 ? html("span", { class: part.startsWith("<") ? "tag" : "value" }, [part]) : part));

/** @param {TreeNode} node */
export function xmlOf(node) {
  const lines = writtenLines(node) ?? rewrittenLines(node);
  if (lines.length > MOST_LINES) lines.splice(MOST_LINES - 1, Infinity, { number: 0, text: "…", isOwn: false });
  const rows = lines.map(({ number, text, isOwn }) =>
    html("div", { class: isOwn && "own", "data-line": number || "" }, [html("code", {}, coloured(text))]),
  );
  return html("div", { class: "xml" }, rows);
}

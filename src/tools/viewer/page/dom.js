// Makes and updates elements. Text only ever becomes a text node, so no name or value can be markup.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | false | null | undefined} Content */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {Content[]} contents */
const toNodes = (contents) =>
  contents.flatMap((content) => (typeof content === "string" ? new Text(content) : content || []));

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes One that is false, null or undefined is left out.
 * @param {Content[]} contents
 */
function fill(element, attributes, contents) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  for (const node of toNodes(contents)) element.append(node);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, contents?: Content[]) => HTMLElement} */
export const html = (tag, attributes = {}, contents = []) => fill(document.createElement(tag), attributes, contents);

/** @type {(tag: string, attributes?: Attributes, contents?: Content[]) => SVGElement} */
export const svg = (tag, attributes = {}, contents = []) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, contents);

/**
 * A button that names one of `actions.js` and its argument.
 * @type {(action: string, argument: string | number, attributes: Attributes, contents: Content[]) => HTMLElement}
 */
export const button = (action, argument, attributes, contents) =>
  html("button", { type: "button", "data-do": action, "data-with": argument, ...attributes }, contents);

/**
 * Makes an element's children like `contents`, and keeps those that it can. So a click, the focus and
 * what has been typed all outlast 30 updates a second. Elements with different `data-key`s are never the same.
 * @param {Element} parent
 * @param {Content[]} contents
 */
export function patch(parent, contents) {
  let old = parent.firstChild;
  for (const wanted of toNodes(contents)) {
    let match = old;
    if (keyOf(wanted) !== null) while (match && keyOf(match) !== keyOf(wanted)) match = match.nextSibling;
    if (!match || match.nodeName !== wanted.nodeName || keyOf(match) !== keyOf(wanted)) {
      parent.insertBefore(wanted, old);
      continue;
    }
    removeUpTo(old, match);
    update(match, wanted);
    old = match.nextSibling;
  }
  removeUpTo(old, null);
}

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element ? node.getAttribute("data-key") : null);

/** @type {(first: ChildNode | null, end: ChildNode | null) => void} */
function removeUpTo(first, end) {
  for (let node = first; node && node !== end; ) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

/** @type {(old: Node, wanted: Node) => void} */
function update(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  if (!(old instanceof Element && wanted instanceof Element)) {
    old.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patch(old, [...wanted.childNodes]);
}

/** @type {(element: Element, text: string) => void} */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(element: HTMLElement, isShown: boolean) => boolean} */
export function showIf(element, isShown) {
  if (element.hidden === isShown) element.hidden = !isShown;
  return isShown;
}

/**
 * Shows or hides a section of the side panel, and says whether its contents can be seen.
 * @type {(id: string, isShown: boolean) => boolean}
 */
export const showSection = (id, isShown) => showIf(byId(id), isShown) && byId(id).hasAttribute("open");

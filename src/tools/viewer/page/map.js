// The map: one SVG, made anew when the tree or a fold changes. Otherwise only its classes and figures change.

/** @import { Card } from "./layout.js" */
/** @import { TreeNode } from "./tree.js" */
import { bringIntoView, camera, fitIfAsked, isInView } from "./camera.js";
import { byId, html, patch, setText, svg } from "./dom.js";
import { childrenOf } from "./folds.js";
import { CARD_HEIGHT, DETAIL_GAP, LABEL_LEFT, layout } from "./layout.js";
import { VIEWS } from "./looks.js";
import { shownEvents } from "./marks.js";
import { STROKES, icon } from "./signs.js";
import { cached, state } from "./state.js";

/** Of a map with more cards than this, only those near the window are made. */
const MOST_CARDS = 3000;
/** A map with more than this spares the browser the cards that are out of view. */
const MANY_CARDS = 150;
/** One with more than this, seen from so far that nobody could read it, has only colours. */
const MOST_CARDS_WITH_TINY_WORDS = 600;
const TINY_ZOOM = 0.42;

/** @typedef {{card: Card, group: SVGElement, figure: SVGElement, signs: SVGElement, painted: string}} DrawnCard */

/** @param {Card} card */
function foldHandle({ node, width }) {
  if (childrenOf(node).length === 0) return null;
  const attributes = { "data-do": "fold", "data-with": node.index, transform: `translate(${width} 0)` };
  if (!state.folded.has(node)) {
    const parts = [svg("circle", { r: 10, class: "reach" }), svg("circle", { r: 5 }), svg("path", { d: "M-2.2 0h4.4" })];
    return svg("g", { ...attributes, class: "handle" }, parts);
  }
  const count = `+${node.descendants || node.children.length}`;
  const pill = 10 + 6 * count.length;
  return svg("g", { ...attributes, class: "handle folded" }, [
    svg("rect", { x: -3, y: -8, width: pill, height: 16, rx: 8 }),
    svg("text", { x: pill / 2 - 3, y: 3.5 }, [count]),
  ]);
}

/** @type {(card: Card) => DrawnCard} */
function drawCard(card) {
  const { node, x, y, width } = card;
  const figure = svg("text", { class: "figure", x: width - 9, y: 4 });
  const signs = svg("g", { transform: `translate(${width - 24} -8)` });
  const top = -CARD_HEIGHT / 2;
  const contents = svg("g", { class: "contents" }, [
    svg("path", { class: "sign", d: STROKES[node.sign], transform: "translate(6 -8)" }),
    svg("text", { class: "label", x: LABEL_LEFT, y: 4.4 }, [
      card.label,
      card.detail && svg("tspan", { class: "detail", dx: DETAIL_GAP }, [card.detail]),
    ]),
    figure,
    signs,
    svg("circle", { class: "breakpoint", cx: 1, cy: top + 1, r: 4.5 }),
    foldHandle(card),
  ]);
  const face = svg("g", { class: "face", transform: `translate(${x} ${y})`, "data-do": "pick", "data-with": node.index }, [
    svg("title", {}, [`${node.label} ${node.detail}\n${node.place}`]),
    svg("rect", { class: "ring", x: -3, y: top - 3, width: width + 6, height: CARD_HEIGHT + 6, rx: 9 }),
    svg("rect", { class: "box", y: top, width, height: CARD_HEIGHT, rx: 6 }),
    contents,
  ]);
  const group = svg("g", { id: `n${node.index}`, role: "treeitem", "aria-level": node.depth + 1 }, [face]);
  if (childrenOf(node).length > 0) group.setAttribute("aria-expanded", String(!state.folded.has(node)));
  group.prepend(svg("path", { class: "edge", d: card.edge }));
  return { card, group, figure, signs, painted: "" };
}

const drawnCards = cached(
  () => [layout(), layout().cards.size > MOST_CARDS && [camera.x, camera.y, camera.zoom].join()],
  () => {
    const all = [...layout().cards.values()];
    const cards = all.length > MOST_CARDS ? all.filter((card) => isInView(card, -400 * camera.zoom)) : all;
    byId("edges").setAttribute("d", cards.map((card) => card.edge).join(""));
    const drawn = cards.map(drawCard);
    // A parent is drawn after its children, so that its handle covers their edges.
    const groups = new DocumentFragment();
    for (const { group } of drawn.toReversed()) groups.append(group);
    byId("cards").replaceChildren(groups);
    return drawn;
  },
);

const nodesWithBreakpoints = cached(
  () => [state.tree, state.status.breakpoints],
  () => new Set(state.status.breakpoints.map(({ node }) => (node ? state.tree?.find(node) : null))),
);

const nodesAboveMatches = cached(
  () => [state.matches],
  () => new Set([...state.matches].flatMap((node) => node.lineage)),
);

/** @type {(node: TreeNode) => string} */
function emphasis(node) {
  const isFound = state.folded.has(node) ? nodesAboveMatches().has(node) : state.matches.has(node);
  const isStepped = state.view === "tick" && state.step !== null && shownEvents()[state.step]?.node === node.index;
  const hasBreakpoint = state.status.breakpoints.length > 0 && nodesWithBreakpoints().has(node);
  return (
    (node === state.picked ? " picked" : "") +
    (isFound ? " found" : "") +
    (isStepped ? " stepped" : "") +
    (hasBreakpoint ? " breaks" : "")
  );
}

/** @type {(group: SVGElement, signs: string[]) => void} */
function paintSigns(group, signs) {
  while (group.childElementCount > signs.length) group.lastChild?.remove();
  signs.toReversed().forEach((name, at) => {
    const path = group.children[at] ?? group.appendChild(svg("path", { transform: `translate(${-14 * at} 0)` }));
    path.setAttribute("class", `result ${name}`);
    path.setAttribute("d", STROKES[name]);
  });
}

/** @type {(drawn: DrawnCard, isAway: boolean, isFar: boolean) => void} */
function paintCard(drawn, isAway, isFar) {
  const { classes, figure = "", signs = [] } = isAway ? { classes: "away" } : VIEWS[state.view].look(drawn.card.node);
  // These change on every tick, and a class that only colours the box is far quicker than one that sets a tone.
  const farClasses = state.view === "tick" ? classes.replaceAll(/\w+/g, "far-$&") : classes;
  const allClasses = `card ${isFar && !isAway ? `far ${farClasses}` : classes}${emphasis(drawn.card.node)}`;
  if (drawn.painted === allClasses + figure) return;
  drawn.painted = allClasses + figure;
  drawn.group.setAttribute("class", allClasses);
  drawn.group.setAttribute("aria-label", `${drawn.card.label} ${figure || signs.join(", ")}`);
  if (isAway || isFar) return;
  setText(drawn.figure, figure);
  paintSigns(drawn.signs, signs);
}

const drawLegend = cached(
  () => [state.view],
  () => {
    const { caption, legend } = VIEWS[state.view];
    const entries = legend.map(([classes, meaning]) =>
      html("span", {}, [html("i", { class: `swatch ${classes}` }, [classes in STROKES && icon(classes)]), meaning]),
    );
    patch(byId("legend"), [caption && html("b", {}, [caption]), ...entries]);
  },
);

export function drawMap() {
  fitIfAsked();
  const picked = state.picked && layout().cards.get(state.picked);
  // A card that was just clicked is in view, and must not move from under the pointer.
  if (state.isPickNew && picked && !document.querySelector("#cards .face:hover")) bringIntoView(picked);
  byId("world").setAttribute("transform", `translate(${camera.x} ${camera.y}) scale(${camera.zoom})`);
  const hasMany = layout().cards.size > MANY_CARDS;
  const isFar = layout().cards.size > MOST_CARDS_WITH_TINY_WORDS && camera.zoom < TINY_ZOOM;
  for (const drawn of drawnCards()) paintCard(drawn, hasMany && !isInView(drawn.card, -drawn.card.width * camera.zoom), isFar);
  byId("map").setAttribute("aria-activedescendant", picked ? `n${picked.node.index}` : "");
  drawLegend();
}

// Which part of the map is in view, and the gestures that move it.

/** @import { Card } from "./layout.js" */
import { byId } from "./dom.js";
import { clamp } from "./format.js";
import { layout } from "./layout.js";
import { redraw, viewport } from "./state.js";

const [LEAST_ZOOM, MOST_ZOOM] = [0.15, 2.5];
const MOST_FITTED_ZOOM = 1.15;
/** A card can be read from this zoom on. */
const READABLE_ZOOM = 0.55;
const MARGIN = 14;
/** A pointer that moves less than this is clicking. */
const CLICK_SLACK = 4;

/** While it `isFitted` it follows the size of the map and the window. Any gesture ends that. */
export const camera = { x: 0, y: 0, zoom: 1, isFitted: true };

export function fitIfAsked() {
  if (!camera.isFitted) return;
  const { width, height } = layout();
  const room = Math.min((viewport.width - 2 * MARGIN) / width, (viewport.height - 2 * MARGIN) / height);
  camera.zoom = clamp(room, LEAST_ZOOM, MOST_FITTED_ZOOM);
  camera.x = Math.max(MARGIN, (viewport.width - width * camera.zoom) / 2);
  camera.y = Math.max(MARGIN, (viewport.height - height * camera.zoom) / 2);
}

/** @type {(right: number, down: number) => void} */
export function pan(right, down) {
  Object.assign(camera, { x: camera.x + right, y: camera.y + down, isFitted: false });
  redraw();
}

/** @param {number} factor It keeps the point at `x` and `y` still. */
export function zoomBy(factor, x = viewport.width / 2, y = viewport.height / 2) {
  const change = clamp(camera.zoom * factor, LEAST_ZOOM, MOST_ZOOM) / camera.zoom;
  camera.zoom *= change;
  pan((x - camera.x) * (1 - change), (y - camera.y) * (1 - change));
}

/** @type {(card: Card) => [left: number, middle: number, right: number]} */
const onScreen = ({ x, y, width }) => [
  camera.x + x * camera.zoom,
  camera.y + y * camera.zoom,
  camera.x + (x + width) * camera.zoom,
];

/** @type {(card: Card, margin: number) => boolean} A negative margin takes in what is just outside. */
export function isInView(card, margin) {
  const [left, middle, right] = onScreen(card);
  return left >= margin && right <= viewport.width - margin && middle >= margin && middle <= viewport.height - margin;
}

/** @param {Card} card It ends up in view, and large enough to read. */
export function bringIntoView(card) {
  if (camera.zoom >= READABLE_ZOOM && isInView(card, MARGIN - 1)) return;
  if (camera.zoom < READABLE_ZOOM) camera.zoom = 0.9;
  camera.zoom = clamp((viewport.width - 2 * MARGIN) / card.width, LEAST_ZOOM, camera.zoom);
  const [left, middle, right] = onScreen(card);
  pan((viewport.width - left - right) / 2, viewport.height / 2 - middle);
}

/** @param {HTMLElement} map */
function listenToPointers(map) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  map.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    if (event.button !== 2) pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  map.addEventListener("pointermove", (event) => {
    const [last, now] = [pointers.get(event.pointerId), { x: event.clientX, y: event.clientY }];
    if (!last || event.buttons === 0) return;
    if (!map.hasPointerCapture(event.pointerId) && Math.hypot(now.x - last.x, now.y - last.y) < CLICK_SLACK) return;
    // From here on the map gets the click, and no card does.
    map.setPointerCapture(event.pointerId);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, now);
    if (!other) return pan(now.x - last.x, now.y - last.y);
    const spread = (/** @type {typeof now} */ { x, y }) => Math.hypot(x - other.x, y - other.y) || 1;
    const box = map.getBoundingClientRect();
    zoomBy(spread(now) / spread(last), other.x - box.left, other.y - box.top);
  });
  map.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
}

export function startCamera() {
  const map = byId("map");
  listenToPointers(map);
  /** @param {WheelEvent} event */
  const turnWheel = (event) => {
    event.preventDefault();
    if (event.shiftKey || event.deltaX !== 0) return pan(-event.deltaX, -event.deltaY);
    const box = map.getBoundingClientRect();
    // A pinch on a touchpad comes as small turns with Ctrl held.
    const turn = clamp(event.deltaY * (event.ctrlKey ? 5 : 1), -120, 120);
    zoomBy(Math.exp(-turn / 500), event.clientX - box.left, event.clientY - box.top);
  };
  map.addEventListener("wheel", turnWheel, { passive: false });
  const measureMap = () => {
    Object.assign(viewport, { width: map.clientWidth, height: map.clientHeight });
    redraw();
  };
  new ResizeObserver(measureMap).observe(map);
  measureMap();
}

// Symbols, as strokes on a 16 by 16 grid, since a font may lack any of them.

import { svg } from "./dom.js";

/** @type {Record<string, string>} */
export const STROKES = {
  sequence: "M2.5 8h11M9.5 4l4 4-4 4",
  selector: "M5 5.8C5 1.8 11 1.8 11 5.5C11 8 8 7.8 8 10.2M8 13v.2",
  shuffle: "M2 5h2.5l6 6H14M2 11h2.5l6-6H14M12 3l2 2-2 2M12 9l2 2-2 2",
  parallel: "M2.5 5h11M11 2.8 13.5 5 11 7.2M2.5 11h11M11 8.8l2.5 2.2-2.5 2.2",
  choice: "M2 8h4l4-4h4M6 8l4 4h4",
  event: "M9 2 3.5 9H8l-1 5 5.5-7H8z",
  repeat: "M13 8a5 5 0 1 1-1.7-3.8M12 1.5v3H9",
  decorator: "M8 2.5 13.5 8 8 13.5 2.5 8z",
  call: "M2.5 3.5h11v9h-11zM5 3.5v9M11 3.5v9",
  timer: "M8 2.5a5.5 5.5 0 1 0 .01 0zM8 5v3.2l2 1.3",
  condition: "M5.5 4.5h5a3.5 3.5 0 0 1 0 7h-5a3.5 3.5 0 0 1 0-7z",
  action: "M8 5.5a2.5 2.5 0 1 0 .01 0zM8 7a1 1 0 1 0 .01 0z",

  success: "M3.5 8.5l3 3 6-7",
  failure: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  running: "M5.5 4v8l6.5-4zM7 6.5v3L9.5 8z",
  skipped: "M3.5 4.5 7 8l-3.5 3.5M8.5 4.5 12 8l-3.5 3.5",
  halted: "M4.5 4.5h7v7h-7zM6 6h4v4H6zM7.5 7.5h1v1h-1z",
  fault: "M8 2.5 14 13H2zM8 6.5v3M8 11.2v.1",
  learned: "M8 3v10M3 8h10",
  wrote: "M3 13l.8-3.2 7-7 2.4 2.4-7 7z",

  pause: "M5.5 3.5v9M10.5 3.5v9",
  step: "M4 3.5v9l6-4.5zM12.5 3.5v9",
  earlier: "M10 3.5 5.5 8l4.5 4.5",
  later: "M6 3.5 10.5 8 6 12.5",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  unfold: "M4.5 6 8 2.5 11.5 6M4.5 10 8 13.5 11.5 10",
  fold: "M4.5 2.5 8 6l3.5-3.5M4.5 13.5 8 10l3.5 3.5",
  theme: "M13.5 9.5A5.7 5.7 0 0 1 6.5 2.5a5.7 5.7 0 1 0 7 7z",
  keyboard: "M1.5 4h13v8h-13zM4.5 6.7h.1M8 6.7h.1M11.5 6.7h.1M5.5 9.5h5",
};

/** @param {string} name */
export const icon = (name) =>
  svg("svg", { class: `icon ${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" }, [svg("path", { d: STROKES[name] })]);

// Long lists, of which only the rows in view are made.

/** @import { Content } from "./dom.js" */
import { clamp } from "./format.js";
import { redraw } from "./state.js";

/** Rows that are made beyond each end of the view, for a quick scroll to find. */
const SPARE_ROWS = 6;

export class RowWindow {
  #scroller;
  #rowHeight;
  #headHeight;
  #height = 0;
  #top = 0;

  /**
   * @param {HTMLElement} scroller
   * @param {number} rowHeight
   * @param {number} headHeight Of a heading that stays at the top.
   */
  constructor(scroller, rowHeight, headHeight = 0) {
    this.#scroller = scroller;
    this.#rowHeight = rowHeight;
    this.#headHeight = headHeight;
    // These are noted when they change: to read them while drawing would lay the page out twice a frame.
    const note = () => {
      [this.#top, this.#height] = [scroller.scrollTop, scroller.clientHeight];
      redraw();
    };
    scroller.addEventListener("scroll", note);
    new ResizeObserver(note).observe(scroller);
  }

  /** @type {(count: number) => [first: number, end: number]} */
  range(count) {
    const rows = Math.ceil(this.#height / this.#rowHeight) + 2 * SPARE_ROWS;
    const first = clamp(Math.floor(this.#top / this.#rowHeight) - SPARE_ROWS, 0, Math.max(0, count - rows));
    return [first, Math.min(count, first + rows)];
  }

  /**
   * The rows in view, between two spacers that stand for the rest.
   * @param {number} count
   * @param {(at: number) => Content} row
   * @param {string} spacerTag
   */
  rows(count, row, spacerTag = "div") {
    const [first, end] = this.range(count);
    /** @type {(key: string, rows: number) => HTMLElement} */
    const spacer = (key, rows) => {
      const element = document.createElement(spacerTag);
      element.dataset.key = key;
      element.ariaHidden = "true";
      element.style.height = `${rows * this.#rowHeight}px`;
      return element;
    };
    const shown = Array.from({ length: end - first }, (_, at) => row(first + at));
    return [spacer("above", first), ...shown, spacer("below", count - end)];
  }

  /** @param {number} at Scrolls to this row, once the rows have been drawn. */
  reveal(at) {
    if (at < 0) return;
    const [top, room] = [at * this.#rowHeight, this.#scroller.clientHeight - this.#headHeight];
    const isInSight = top >= this.#scroller.scrollTop && top + this.#rowHeight <= this.#scroller.scrollTop + room;
    if (!isInSight) this.#scroller.scrollTop = top - (room - this.#rowHeight) / 2;
  }
}

// The recorded ticks of one agent, from the data that `ticks.rs` writes.

/** @import { TickData, TicksData } from "./data.js" */
import { Unpacker } from "./packed.js";

/** What happened, in the order of the codes in `ticks.rs`. The last three share one there, and a number tells them apart. */
export const Code = { success: 0, failure: 1, running: 2, skipped: 3, halted: 4, learned: 5, wrote: 6, bypassed: 7, fault: 8, unset: 9 };
const EVENT_CODES = 8;

/** A mark sums up a node's tick. Its lowest bits are one more than the code of its last result, or 0. */
export const Mark = { result: 7, halted: 8, fault: 16, bypassed: 32, failed: 64 };
const MARK_BITS = 7;

/** @typedef {{node: number, code: number, text: string, key: string}} TickEvent */
/** @typedef {{tick: Tick | null, step: number, value: string, by: number | "game" | null}} Write */

/** @type {(mark: number, code: number) => number} */
export function markAfter(mark, code) {
  if (code <= Code.skipped) return (mark & ~Mark.result) | (code + 1) | (code === Code.failure ? Mark.failed : 0);
  if (code === Code.halted) return mark | Mark.halted;
  if (code === Code.bypassed) return mark | Mark.bypassed;
  return code === Code.fault ? mark | Mark.fault : mark;
}

/** @param {TickEvent[]} events */
export function marksOf(events) {
  /** @type {Map<number, number>} */
  const marks = new Map();
  for (const { node, code } of events) marks.set(node, markAfter(marks.get(node) ?? 0, code));
  return marks;
}

/** One tick or, with no status, a halt by the game. */
export class Tick {
  #data;
  #texts;
  /** Each node's index above its mark, in order. It takes no room for the nodes that nothing happened to. */
  #marks = new Uint32Array();

  /**
   * @param {TickData} data
   * @param {TicksData} batch
   * @param {number} serial One more than that of the tick before.
   */
  constructor(data, batch, serial) {
    this.#data = data;
    this.#texts = batch.texts;
    this.sentences = batch.sentences;
    this.serial = serial;
    this.number = data.tick;
    this.seconds = data.seconds;
    this.status = data.status;
    this.gameWrote = data.wrote.map(([key, value]) => [batch.texts[key], batch.texts[value]]);
  }

  events() {
    /** @type {TickEvent[]} */
    const events = [];
    for (const packed = new Unpacker(this.#data.events); packed.hasMore; ) {
      const code = packed.nextCode(EVENT_CODES);
      const event = { node: packed.node, code, text: "", key: "" };
      if (code === Code.wrote) event.key = this.#texts[packed.next()];
      if (code === Code.bypassed) event.code += packed.next();
      if (code >= Code.wrote) event.text = this.#texts[packed.next()];
      events.push(event);
    }
    return events;
  }

  reasons() {
    const reasons = [];
    for (const packed = new Unpacker(this.#data.reasons); packed.hasMore; ) {
      const isStretch = packed.nextCode(2) === 1;
      reasons.push({ node: packed.node, isStretch, pieces: this.sentences[packed.next()] });
    }
    return reasons;
  }

  /** @type {(nodes: number[], marks: Uint8Array) => void} `marks` goes by a node's index. */
  keepMarks(nodes, marks) {
    this.#marks = new Uint32Array(nodes.map((node) => (node << MARK_BITS) | marks[node])).toSorted();
  }

  /** @param {number} node */
  mark(node) {
    let low = 0;
    let high = this.#marks.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const found = this.#marks[middle] >> MARK_BITS;
      if (found === node) return this.#marks[middle] - (node << MARK_BITS);
      if (found < node) low = middle + 1;
      else high = middle;
    }
    return 0;
  }
}

export class Recording {
  /** @type {Tick[]} */
  ticks = [];
  /** @type {Map<string, Write[]>} Each key's writes, oldest first. One with no tick is from before the recording. */
  writes = new Map();
  /** @type {{tick: Tick, step: number, node: number, text: string}[]} */
  faults = [];
  #nextSerial = 0;

  /** @param {number} nodes How many the tree has. */
  constructor(nodes) {
    /** Each node's mark in the last tick that had one. */
    this.latestMarks = new Uint8Array(nodes);
    /** That tick's serial. */
    this.latestSerials = new Float64Array(nodes).fill(-1);
    /** When the page heard of that tick. */
    this.latestTimes = new Float64Array(nodes);
  }

  /**
   * @param {TicksData} batch
   * @param {number} time
   */
  add(batch, time) {
    for (const [key, value] of batch.board) {
      // This differs only at the start, and after ticks that were dropped on the way.
      if (this.writes.get(key)?.at(-1)?.value === value) continue;
      const tick = this.ticks.at(-1) ?? null;
      this.#write(key, { tick, step: Number.MAX_SAFE_INTEGER, value, by: null });
    }
    for (const data of batch.ticks) {
      const tick = new Tick(data, batch, this.#nextSerial++);
      const events = tick.events();
      for (const [key, value] of tick.gameWrote) this.#write(key, { tick, step: -1, value, by: "game" });
      events.forEach(({ node, code, key, text }, step) => {
        if (code === Code.wrote) this.#write(key, { tick, step, value: text, by: node });
        if (code === Code.fault) this.faults.push({ tick, step, node, text });
      });
      for (const [key, value] of data.changed) this.#change(batch.texts[key], batch.texts[value], tick);
      this.#mark(tick, events, time);
      this.ticks.push(tick);
    }
  }

  /** @type {(tick: Tick, events: TickEvent[], time: number) => void} */
  #mark(tick, events, time) {
    const nodes = [];
    for (const { node, code } of events) {
      if (this.latestSerials[node] !== tick.serial) {
        nodes.push(node);
        this.latestMarks[node] = 0;
        this.latestSerials[node] = tick.serial;
        this.latestTimes[node] = time;
      }
      this.latestMarks[node] = markAfter(this.latestMarks[node], code);
    }
    tick.keepMarks(nodes, this.latestMarks);
  }

  /** @type {(key: string, value: string, tick: Tick) => void} It came before the tick, unless the tick wrote the key. */
  #change(key, value, tick) {
    const last = this.writes.get(key)?.at(-1);
    this.#write(key, last?.tick === tick ? { ...last, value } : { tick, step: -1, value, by: null });
  }

  /** @type {(key: string, write: Write) => void} */
  #write(key, write) {
    if (!this.writes.get(key)?.push(write)) this.writes.set(key, [write]);
  }

  /** @param {number} most */
  keepLatest(most) {
    if (this.ticks.length <= most) return;
    this.ticks.splice(0, this.ticks.length - most);
    const isOld = (/** @type {{tick: Tick | null}} */ { tick }) => !tick || tick.serial < this.ticks[0].serial;
    this.faults = this.faults.filter((fault) => !isOld(fault));
    for (const writes of this.writes.values()) {
      // The last of the old writes is still the key's value on the oldest tick.
      while (writes.length > 1 && isOld(writes[1])) writes.shift();
    }
  }

  /** @param {Tick} tick */
  placeOf = (tick) => tick.serial - this.ticks[0].serial;

  /** @param {number} number The first tick from this one on is found, or else the last. */
  nearest = (number) => this.ticks.find((tick) => tick.number >= number && tick.status) ?? this.ticks.at(-1);

  /**
   * A key's last write up to an event, and the one before that.
   * @param {string} key
   * @param {Tick} tick
   * @param {number} step
   * @returns {[Write | undefined, Write | undefined]}
   */
  writesAt(key, tick, step) {
    const writes = this.writes.get(key) ?? [];
    const at = writes.findLastIndex(
      (write) => !write.tick || write.tick.serial < tick.serial || (write.tick === tick && write.step <= step),
    );
    return [writes[at], writes[at - 1]];
  }
}

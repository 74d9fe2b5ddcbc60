// Reads the numbers that `packed.rs` writes.

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_VALUES = Uint8Array.from({ length: 128 }, (_, code) => DIGITS.indexOf(String.fromCharCode(code)));
const MORE = 32;

export class Unpacker {
  #text;
  #at = 0;
  /** The node that `nextCode` last read. */
  node = 0;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
  }

  get hasMore() {
    return this.#at < this.#text.length;
  }

  next() {
    let number = 0;
    for (let weight = 1; ; weight *= MORE) {
      const digit = DIGIT_VALUES[this.#text.charCodeAt(this.#at++)];
      number += (digit % MORE) * weight;
      if (digit < MORE || !this.hasMore) return number;
    }
  }

  /**
   * Moves on to the next node, and gives its code.
   * @param {number} codes
   */
  nextCode(codes) {
    const number = this.next();
    const distanceAndSign = Math.floor(number / codes);
    this.node += (distanceAndSign >> 1) * (distanceAndSign & 1 ? -1 : 1);
    return number % codes;
  }
}

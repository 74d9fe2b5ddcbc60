// Numbers and names as text.

/** @param {number} number Not negative. A tie goes to the even digit, as in the sentences that come from Rust. */
const oneDecimal = (number) => (number % 1 === 0.25 ? number - 0.05 : number).toFixed(1);

/** @param {number | null | undefined} share From 0 to 100. It is never rounded to all or nothing. */
export function percentage(share) {
  if (share === null || share === undefined) return "";
  if (share > 0 && share < 0.05) return "<0.1%";
  if (share >= 99.95 && share < 100) return ">99.9%";
  return share === 100 ? "100%" : `${oneDecimal(share)}%`;
}

/** @param {number | null | undefined} points */
export function signed(points) {
  if (points === null || points === undefined) return "";
  const digits = oneDecimal(Math.abs(points));
  return digits === "0.0" ? digits : `${points < 0 ? "−" : "+"}${digits}`;
}

const WHOLE_NUMBERS = new Intl.NumberFormat("en");

/** @param {number} number */
export const grouped = (number) => WHOLE_NUMBERS.format(number);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} seconds */
export const duration = (seconds) => `${seconds.toFixed(seconds < 100 ? 2 : 1)} s`;

/** @type {(text: string, characters: number) => string} */
export function clip(text, characters) {
  // A character is at most two units long.
  const start = Array.from(text.slice(0, 2 * characters + 2));
  return start.length > characters ? `${start.slice(0, characters - 1).join("")}…` : text;
}

/** @type {(number: number, low: number, high: number) => number} */
export const clamp = (number, low, high) => Math.max(low, Math.min(high, number));

/** @param {string} address A sub-tree's own key has the whole path of the call, whose last part is enough to show. */
export const shortKey = (address) => (address.startsWith("/") ? address.split("/").slice(-2).join("/") : address);

/** @param {string} place */
export const withoutFolder = (place) => place.replace(/.*[\\/]/, "");

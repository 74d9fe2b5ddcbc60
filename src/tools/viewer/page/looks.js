// The views: how each one colours a node, and what its legend says.

/** @import { TreeNode } from "./tree.js" */
import { changesBelow } from "./folds.js";
import { percentage, signed } from "./format.js";
import { lingeringMark, markOf, markWords, openNodes } from "./marks.js";
import { changeOf, figuresOf, state } from "./state.js";

/** @typedef {{classes: string, figure?: string, signs?: string[]}} Look */

/**
 * @typedef {object} View
 * @property {() => string} title
 * @property {() => boolean} isAvailable
 * @property {(node: TreeNode) => Look} look
 * @property {string} caption
 * @property {[classes: string, meaning: string][]} legend
 */

/** The least share of each shade. */
const SHADES = [0, 5, 25, 50, 75];

/** @param {string} none */
const shadeLegend = (none) =>
  /** @type {[string, string][]} */ ([
    ["unused", none],
    ...SHADES.map((least, shade) => [`shade${shade}`, least === 0 ? "<5%" : `${least}%+`]),
  ]);

/** @type {(share: number | null | undefined, none: string) => Look} */
function shareLook(share, none) {
  if (!share) return { classes: "unused", figure: none };
  return { classes: `shade${SHADES.findLastIndex((least) => share >= least)}`, figure: percentage(share) };
}

/** @type {(node: TreeNode) => Look} */
function tickLook(node) {
  const words = markWords(markOf(node));
  if (words.length > 0) return { classes: words.join(" "), signs: words };
  if (state.step !== null && openNodes().has(node)) return { classes: "entered" };
  // A node that was last seen running was halted in ticks that never arrived.
  const recent = markWords(lingeringMark(node)).filter((word) => word !== "running");
  return recent.length > 0 ? { classes: `${recent.join(" ")} recent`, signs: recent } : { classes: "idle" };
}

/** @type {(node: TreeNode) => Look} */
function differenceLook(node) {
  const change = changeOf(node);
  const holds = state.folded.has(node) && changesBelow().has(node) ? " holds-changes" : "";
  if (!change || change.verdict === "steady") return { classes: `steady${holds}` };
  if (change.verdict === "new") return { classes: `new${holds}`, figure: "new" };
  if (change.verdict === "vanished") return { classes: "vanished", figure: "gone" };
  const time = change.timePoints ?? 0;
  const points = Math.abs(time) > Math.abs(change.points) ? time : change.points;
  const classes = change.verdict === "chance" ? "chance" : `moved ${points < 0 ? "fell" : "rose"}`;
  return { classes: classes + holds, figure: signed(points) };
}

/** @type {Record<string, View>} */
export const VIEWS = {
  tick: {
    title: () => (state.isLive ? "Live" : "Tick"),
    isAvailable: () => state.isLive || state.recording.ticks.length > 0,
    look: tickLook,
    caption: "",
    legend: [
      ["running", "running"],
      ["success", "succeeded"],
      ["failure", "failed"],
      ["halted", "halted"],
      ["skipped", "skipped"],
      ["fault", "fault"],
      ["idle", "did not run"],
    ],
  },
  usage: {
    title: () => "Usage",
    isAvailable: () => true,
    look: (node) => shareLook(figuresOf(node)?.usage, state.usage ? "unused" : ""),
    caption: "Share of ticks",
    legend: shadeLegend("unused"),
  },
  time: {
    title: () => "Time",
    isAvailable: () => state.isLive || (state.usage?.seconds ?? 0) > 0,
    look: (node) => shareLook(figuresOf(node)?.time, ""),
    caption: "Share of time running",
    legend: shadeLegend("never"),
  },
  difference: {
    title: () => "Difference",
    isAvailable: () => state.difference !== null,
    look: differenceLook,
    caption: "Points from the baseline",
    legend: [
      ["moved rose", "rose"],
      ["moved fell", "fell"],
      ["chance", "may be chance"],
      ["new", "new"],
      ["vanished", "vanished"],
      ["steady", "steady"],
    ],
  },
};

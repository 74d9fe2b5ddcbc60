// The shapes of what Rust sends. This module has types only, and is no part of the page itself.

/**
 * @typedef {object} NodeData
 * @property {number | null} parent
 * @property {string} tag
 * @property {string} [name]
 * @property {[string, string][]} [attributes]
 * @property {string} sign
 * @property {string} [segment] The last part of its path, unless that is its label.
 * @property {string} [cited] What sentences call it, unless that is its label.
 * @property {number | null} file
 * @property {number} line
 */

/**
 * @typedef {object} KeyData
 * @property {string} name
 * @property {string | null} [type]
 * @property {string | null} [default]
 * @property {string | null} [min]
 * @property {string | null} [max]
 * @property {string | null} [description]
 * @property {string[]} [choices]
 */

/** @typedef {string | {name: number} | {cite: number} | {blank: "subject" | "branch" | "tick"}} Piece */
/** @typedef {{happenings: string[], ran: Piece[][], halted: string}} Phrases */
/** @typedef {{name: string, text: string | null}} FileData */
/** @typedef {{title: string, nodes: NodeData[], files: FileData[], keys?: KeyData[], phrases: Phrases}} TreeData */

/**
 * @typedef {[usage: number, error: number, held: number | null, time: number | null, ofParent: number | null,
 *   success: number | null, visits: number, halts: number, faults: number]} FiguresData
 * @typedef {{ticks: number, seconds: number, nodes: FiguresData[], faults: [number, string][]}} UsageData
 */

/**
 * @typedef {object} Change
 * @property {"steady" | "chance" | "moved" | "new" | "vanished"} verdict
 * @property {number | null} before
 * @property {number} points
 * @property {number | null} timePoints
 * @property {string} [words]
 * @property {string} [edit]
 */

/**
 * @typedef {object} DifferenceData
 * @property {string} heading
 * @property {string | null} advice
 * @property {Change[]} changes For each of the tree's nodes, and then for each that vanished.
 * @property {{node: NodeData, elder: number | null}[]} vanished
 */

/**
 * @typedef {object} TickData
 * @property {number} tick
 * @property {number} seconds
 * @property {string | null} status Null for a halt by the game after that tick.
 * @property {[number, number][]} wrote
 * @property {[number, number][]} changed Without a write.
 * @property {string} events
 * @property {string} reasons
 */

/** @typedef {{board: [string, string][], ticks: TickData[], texts: string[], sentences: Piece[][]}} TicksData */
/** @typedef {{tree: TreeData, usage: UsageData, difference: DifferenceData | null, ticks: TicksData[]}} ReportData */

/** @typedef {{on: string, node?: string | null, key?: string | null}} Breakpoint */
/** @typedef {{leaf: string, result: string}} Mock */

/**
 * @typedef {object} Status
 * @property {string | null} picked
 * @property {boolean} paused
 * @property {{text: string, tick: number, node: string | null, key: string | null} | null} hit
 * @property {Breakpoint[]} breakpoints
 * @property {string | null} errors
 * @property {Mock[] | null} mocks
 */

/** @typedef {{id: string, name: string, tree: string, doing: string, status: string | null}} AgentRow */
/** @typedef {{total: number, matching: number, from: number, trees: {id: string, agents: number}[], rows: AgentRow[]}} Agents */

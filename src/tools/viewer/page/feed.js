// Takes in what a running game sends.

/** @import { Agents, Status, TicksData, TreeData, UsageData } from "./data.js" */
import { forgetAskedAgents } from "./agents.js";
import { camera } from "./camera.js";
import { listen, send, toast } from "./connection.js";
import { setMock } from "./mocks.js";
import { pick } from "./moves.js";
import { currentPlace, restorePlace, restoreTick, storedPlace } from "./place.js";
import { redraw, state } from "./state.js";
import { Recording } from "./ticks.js";
import { Tree } from "./tree.js";

const KEPT_TICKS = 2000;
/** While someone looks back, the ticks that they look at stay for longer. */
const KEPT_TICKS_LOOKING_BACK = 20_000;
const FIRST_SPAN = 600;
const SETUP_KEY = "tickwood setup";

/** Tells one start of the game from the next. */
let run = "";
/** @type {string | null} The page's address as it was opened, until the ticks that it may name have come. */
let openedAt = location.hash;
let hasAskedForAgent = false;

/** @param {Status} status If the game has started again, it is given the pick, breakpoints and mocks that it last had. */
function restoreSetup(status) {
  /** @type {{run: string, status: Status} | null} */
  const last = JSON.parse(sessionStorage.getItem(SETUP_KEY) ?? "null");
  sessionStorage.setItem(SETUP_KEY, JSON.stringify({ run, status: { ...status, errors: null } }));
  if (!last || last.run === run) return;
  const { picked, breakpoints, mocks } = last.status;
  hasAskedForAgent = picked !== null;
  if (picked !== null) void send({ do: "pick", agent: picked });
  if (breakpoints.length > 0 && status.breakpoints.length === 0) void send({ do: "breakpoints", breakpoints });
  for (const { leaf, result } of mocks ?? []) {
    if (status.mocks?.some((mock) => mock.leaf === leaf && mock.result === "" && result !== "")) setMock(leaf, result);
  }
}

/** @param {{run: string, title: string}} hello */
function onHello(hello) {
  run = hello.run;
  hasAskedForAgent = false;
  Object.assign(state, { isConnected: true, gameTitle: hello.title });
  document.title = `${hello.title} · tickwood`;
  forgetAskedAgents();
}

/** @param {Status} status */
function onStatus(status) {
  restoreSetup(status);
  const isNewHit = status.hit && JSON.stringify(status.hit) !== JSON.stringify(state.status.hit);
  state.status = status;
  if (!isNewHit || !state.tree) return;
  // The game may have ticked the agent again before its frame ended.
  const { ticks } = state.recording;
  const tick = ticks.findLast(({ number }) => number === status.hit?.tick) ?? null;
  Object.assign(state, { tick: tick === ticks.at(-1) ? null : tick, step: null, view: "tick" });
  if (status.hit?.node) pick(state.tree.find(status.hit.node));
}

/** @param {Agents} agents */
function onAgents(agents) {
  state.agents = agents;
  if (state.status.picked !== null || hasAskedForAgent || agents.rows.length === 0) return;
  hasAskedForAgent = true;
  void send({ do: "pick", agent: agents.rows[0].id });
}

/** @param {TreeData} data */
function onTree(data) {
  const place = state.tree ? currentPlace() : storedPlace();
  const isOtherTree = state.tree !== null && state.tree.title !== data.title;
  Object.assign(state, { tree: new Tree(data, null), usage: null, recording: new Recording(data.nodes.length) });
  restorePlace(place);
  if (isOtherTree) camera.isFitted = true;
}

/** @param {TicksData} batch */
function onTicks(batch) {
  const { recording } = state;
  recording.add(batch, performance.now());
  recording.keepLatest(state.tick ? KEPT_TICKS_LOOKING_BACK : KEPT_TICKS);
  if (state.tick && recording.placeOf(state.tick) < 0) Object.assign(state, { tick: recording.ticks[0], step: null });
  if (openedAt !== null) restoreTick(openedAt);
  openedAt = null;
}

export function startFeed() {
  Object.assign(state, { isLive: true, view: "tick", dock: "timeline", span: FIRST_SPAN });
  document.body.classList.add("live");
  /** @type {Record<string, (data: any) => void>} */
  const handlers = {
    hello: onHello,
    status: onStatus,
    agents: onAgents,
    tree: onTree,
    ticks: onTicks,
    usage: (/** @type {UsageData} */ usage) => (state.usage = usage),
    notice: ({ text, error }) => toast(text, error),
  };
  for (const [name, handle] of Object.entries(handlers)) {
    handlers[name] = (data) => {
      handle(data);
      redraw();
    };
  }
  // The game keeps one filter for all pages, and this one has the attention now.
  addEventListener("focus", forgetAskedAgents);
  listen(handlers, () => {
    state.isConnected = false;
    redraw();
  });
}

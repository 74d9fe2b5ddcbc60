// Starts the page: as a report if it holds its data, and otherwise as a debugger.

/** @import { ReportData } from "./data.js" */
import { restoreTheme, startActions } from "./actions.js";
import { drawAgents } from "./agents.js";
import { drawBoard } from "./board.js";
import { drawBreakpoints } from "./breakpoints.js";
import { startCamera } from "./camera.js";
import { drawChanges } from "./changes.js";
import { byId } from "./dom.js";
import { drawEvents } from "./events.js";
import { drawFaults } from "./faults.js";
import { startFeed } from "./feed.js";
import { drawHeader } from "./header.js";
import { drawInspector } from "./inspector.js";
import { startKeyboard } from "./keyboard.js";
import { drawMap } from "./map.js";
import { drawMocks } from "./mocks.js";
import { goToStoredPlace, notePlace } from "./place.js";
import { drawSearch } from "./search.js";
import { icon } from "./signs.js";
import { painters, redraw, state } from "./state.js";
import { drawTable } from "./table.js";
import { Recording } from "./ticks.js";
import { drawTimeline, startTimeline } from "./timeline.js";
import { Tree } from "./tree.js";

/** @param {ReportData} report */
function openReport({ tree, usage, difference, ticks }) {
  Object.assign(state, { tree: new Tree(tree, difference), usage, difference, recording: new Recording(tree.nodes.length) });
  for (const batch of ticks) state.recording.add(batch, 0);
  goToStoredPlace();
}

restoreTheme();
for (const element of document.querySelectorAll("[data-icon]")) element.prepend(icon(element.getAttribute("data-icon") ?? ""));
painters.push(drawSearch, drawHeader, drawAgents, drawMap, drawTimeline, drawTable, drawChanges);
painters.push(drawInspector, drawFaults, drawMocks, drawBoard, drawEvents, drawBreakpoints, notePlace);
startActions();
startKeyboard();
startTimeline();
addEventListener("popstate", () => {
  goToStoredPlace();
  redraw();
});

/** @type {ReportData | null} */
const embedded = JSON.parse(byId("data").textContent ?? "null");
if (embedded) openReport(embedded);
else startFeed();
startCamera();

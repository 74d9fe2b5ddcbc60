// What each mocked leaf returns, when there is no game.

/** @import { Mock } from "./data.js" */
import { send } from "./connection.js";
import { button, byId, html, patch, showSection } from "./dom.js";
import { icon } from "./signs.js";
import { cached, state } from "./state.js";

const MOCK_RESULTS = [["S", "success"], ["F", "failure"], ["R", "running"]];

/** @type {(leaf: string, result: string) => void} */
export const setMock = (leaf, result) => void send({ do: "mock", leaf, result });

/** @param {Mock} mock */
function mockRow({ leaf, result }) {
  const buttons = MOCK_RESULTS.map(([letter, word]) => {
    const attributes = { "aria-pressed": String(result === letter), "aria-label": `${leaf} returns ${word}`, title: word };
    return button("mock", JSON.stringify([leaf, result === letter ? "" : letter]), attributes, [icon(word)]);
  });
  // A new key makes a new field, since one that has been typed in no longer follows its `value`.
  const field = { "data-key": result, value: result, placeholder: "default", "data-change": "typeMock", "data-leaf": leaf };
  return html("li", { "data-key": leaf }, [
    html("b", { title: leaf }, [leaf]),
    html("span", { class: "segments" }, buttons),
    html("input", { ...field, "aria-label": `Results of ${leaf}`, title: "Results in turn, such as SSF or F100S20, or a chance, such as 30%" }),
  ]);
}

const fillMocks = cached(
  () => [state.status.mocks],
  () => patch(byId("mocks-body"), state.status.mocks?.map(mockRow) ?? []),
);

export function drawMocks() {
  if (showSection("mocks", Boolean(state.status.mocks))) fillMocks();
}

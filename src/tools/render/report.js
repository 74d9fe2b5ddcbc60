// @ts-check
/**
 * `nodes` has the index, state and sentence of each node that anything happened to. `idle` has the other
 * children of those that were ticked: the first of each stretch, and the sentence that the stretch shares.
 * @typedef {{heading: string, nodes: [number, string, number][], idle: [number, number][], lines: number[]}} Step
 */

/** @param {string} selector */
const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
const body = /** @type {HTMLTableSectionElement} */ (one("tbody"));
// In the order of the tree, so a row's position is its node's index.
const rows = [...body.rows];

function hideFolded() {
  let hiddenUntil = 0;
  rows.forEach((row, node) => {
    row.hidden = node < hiddenUntil;
    if (row.querySelector('[aria-expanded="false"]')) hiddenUntil = Math.max(hiddenUntil, Number(row.dataset.end));
  });
}

for (const button of body.querySelectorAll("button")) {
  button.addEventListener("click", () => {
    button.setAttribute("aria-expanded", String(button.getAttribute("aria-expanded") === "false"));
    hideFolded();
  });
}

const headers = [...document.querySelectorAll("th")];
headers.forEach((header, column) => {
  header.querySelector("button")?.addEventListener("click", () => {
    const sign = column === 0 || header.getAttribute("aria-sort") === "descending" ? 1 : -1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    /** @param {HTMLTableRowElement} row */
    const value = (row) => sign * Number(row.cells[column].dataset.value);
    for (const row of [...rows].sort((a, b) => value(a) - value(b))) body.append(row);
    body.classList.toggle("sorted", column > 0);
  });
});

/** @param {number} node */
const parentOf = (node) => Number(rows[node].dataset.parent);

/** @param {{texts: string[], labels: string[], steps: Step[]}} trace */
function startTimeline({ texts, labels, steps }) {
  const slider = /** @type {HTMLInputElement} */ (one("#tick"));
  const cards = rows.map((_, node) => one(`#n${node}`));
  let picked = 0;

  /**
   * A node that was not reached shares the reason of an ancestor.
   * @param {Step} step
   * @param {number} node
   * @returns {string}
   */
  function reason(step, node) {
    const own = step.nodes.find(([index]) => index === node);
    if (own) return texts[own[2]];
    const stretch = step.idle.filter(([first]) => first <= node && parentOf(first) === parentOf(node)).at(-1);
    return stretch ? texts[stretch[1]].split("\u0001").join(labels[node]) : reason(step, parentOf(node));
  }

  function describe() {
    const step = steps[slider.valueAsNumber];
    one("#heading").textContent = step.heading;
    const label = rows[picked].querySelector(".label")?.textContent;
    const wasHalted = step.nodes.some(([node, state]) => node === picked && state === "halted");
    one("#why").textContent = `${label} ${reason(step, picked)}${wasHalted ? "; it was halted in this tick" : ""}.`;
    one("#events").replaceChildren();
    for (const line of step.lines) one("#events").appendChild(document.createElement("li")).textContent = texts[line];
  }

  function show() {
    describe();
    const states = new Map(steps[slider.valueAsNumber].nodes.map(([node, state]) => [node, state]));
    rows.forEach((row, node) => {
      const state = states.get(node) ?? "idle";
      row.style.setProperty("--state", `"${state}"`);
      for (const element of [row, cards[node]]) {
        element.dataset.state = state;
        element.classList.toggle("picked", node === picked);
      }
    });
  }

  rows.forEach((row, node) => {
    const pick = () => {
      picked = node;
      show();
    };
    cards[node].addEventListener("click", pick);
    row.addEventListener("click", pick);
    row.addEventListener("focusin", pick);
  });
  slider.addEventListener("input", show);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") [...rows, ...cards].forEach((element) => delete element.dataset.state);
    const stride = event.shiftKey ? 10 : 1;
    const move = { ArrowLeft: -stride, ArrowRight: stride, Home: -steps.length, End: steps.length }[event.key];
    if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    slider.valueAsNumber += move;
    show();
  });
  describe();
}

const recording = document.querySelector("#trace")?.textContent;
if (recording) startTimeline(JSON.parse(recording));

// The HTML report, as `tickwood report` writes it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { HOSTILE, HOSTILE_IN_XML, NARROW, card, counts, eventually, find, folderWith } from "./support.js";
import { goToTick, open, press, says, tickwood, wideTree } from "./support.js";

const GUARD = `<BehaviorTree ID="Guard">
  <Keys><Key name="shots" default="0"/><Key name="mood"/></Keys>
  <ReactiveSelector>
    <When name="flee">
      <IsHurt/>
      <RunAway/>
    </When>
    <When name="fight">
      <SeesEnemy/>
      <Script name="count" code="shots += 1"/>
      <Shoot/>
      <Cheer/>
    </When>
    <Patrol/>
  </ReactiveSelector>
</BehaviorTree>`;
/** Of each 6 ticks she patrols for 2, fights for 3 and flees for 1. */
const STORY = "--ticks 12 --leaf IsHurt=FFFFFS --leaf SeesEnemy=FFSSS --leaf Shoot=R --leaf Patrol=R";

/** Writes a report of a run, with its trace, and beside a baseline if there is an `old` tree. */
function report(xml, options = "--ticks 5", old = null) {
  const folder = folderWith({ "tree.xml": xml, "old.xml": old ?? "" });
  tickwood(folder, `run tree.xml ${options} --profile profile.json --trace trace.json`);
  if (old) tickwood(folder, "run old.xml --profile old.json");
  tickwood(folder, `report profile.json --trace trace.json${old ? " --baseline old.json" : ""} -o report.html`);
  return { folder, address: pathToFileURL(join(folder, "report.html")).href };
}

const guard = report(GUARD, STORY);
const tableLabels = (page) => page.locator("#table-body .column-node b").allTextContents();
const transform = (page) => page.locator("#world").getAttribute("transform");

async function isWithin(inner, outer) {
  const [a, b] = [await inner.boundingBox(), await outer.boundingBox()];
  return a.x >= b.x - 1 && a.y >= b.y - 1 && a.x + a.width <= b.x + b.width + 1 && a.y + a.height <= b.y + b.height + 1;
}

test("a node below a halted one has the command's sentence, whose names are links", async (t) => {
  const page = await open(t, guard.address);
  await goToTick(page, 6);
  for (const label of ["Shoot", "Cheer"]) {
    await card(page, label).click();
    await says(page, "#why", tickwood(guard.folder, `report --trace trace.json --why ${label} --tick 6`));
  }
  assert.doesNotMatch(await page.textContent("#why"), /halted/);
  await page.locator("#why").getByRole("button", { name: "RunAway" }).click();
  await says(page, "#path", "ReactiveSelectorfleeRunAway");
  await says(page, "#xml .own", "<RunAway/>");
});

test("a picked node that did not run stands out", async (t) => {
  const page = await open(t, `${guard.address}#view=tick&tick=1`);
  const ink = (label) => card(page, label).locator(".label").evaluate((text) => getComputedStyle(text).fill);
  assert.notEqual(await ink("Shoot"), await ink("Patrol"));
  await card(page, "Shoot").click();
  await page.locator(".card.idle.picked .ring").waitFor();
  assert.equal(await ink("Shoot"), await ink("Patrol"));
});

test("a node that is halted and then runs shows both", async (t) => {
  const xml = `<BehaviorTree><Loop times="2"><Parallel success_count="1"><Walk/><Done/></Parallel></Loop></BehaviorTree>`;
  const page = await open(t, `${report(xml, "--ticks 1 --leaf Walk=R --leaf Done=SR").address}#view=tick`);
  await card(page, "Walk").click();
  await counts(page, ".card.picked :is(.result.halted, .result.running)", 2);
  assert.deepEqual(await page.locator("#node .chip").allTextContents(), ["halted", "running"]);
});

test("the timeline shows when a branch ran, and goes to a tick by click, number or what a node did", async (t) => {
  const page = await open(t, guard.address);
  const tickIs = (number) => eventually(() => page.inputValue("#tick-number"), String(number));
  const lane = page.locator(".lane", { hasText: "Patrol" }).locator("canvas");
  const isPainted = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 1, canvas.width, 1);
    return Array.from({ length: 6 }, (_, at) => data[4 * Math.round(((at + 0.5) * canvas.width) / 12) + 3] > 0);
  };
  await eventually(() => lane.evaluate(isPainted), [true, true, true, false, false, false]);
  await lane.click({ position: { x: (await lane.boundingBox()).width * (3.5 / 12), y: 10 } });
  await tickIs(4);
  await card(page, "fight").click();
  for (const [where, tick] of [["next halted", 6], ["next ran", 7], ["last failed", 2], ["next failed", 7]]) {
    await press(page, `Where it ${where}`);
    await tickIs(tick);
  }
  await goToTick(page, 2);
  await press(page, "Where it last halted");
  await says(page, "#toasts", /No earlier tick/);
});

test("the blackboard has each value with its writer, also while stepping through a tick", async (t) => {
  const page = await open(t, `${guard.address}#view=tick&tick=1`);
  await says(page, "#board ul", "shots0moodunset");
  await goToTick(page, 9);
  await says(page, "#board .fresh", "shots2by count, tick 9, was 1");
  await press(page, "Next event");
  await says(page, "#board li", "shots1by count, tick 3");
  await says(page, ".card.stepped .label", "IsHurt");
  await counts(page, ".card.running", 0);
  await page.locator("#events-list button", { hasText: "shots = 2" }).click();
  await says(page, "#board .fresh .value", "2");
});

test("keys of one name in a sub-tree and in its caller stay apart", async (t) => {
  const xml = `<root BTCPP_format="4" main_tree_to_execute="Main">
    <BehaviorTree ID="Main"><Sequence><Script name="outer" code="n := 1"/><SubTree ID="Part"/></Sequence></BehaviorTree>
    <BehaviorTree ID="Part"><Script name="inner" code="n := 2"/></BehaviorTree></root>`;
  const page = await open(t, report(xml).address);
  await says(page, "#board ul", "n1by outer, tick 5Part/n2by inner, tick 5");
});

test("a card names an attribute that is true or false", async (t) => {
  const page = await open(t, report(`<BehaviorTree><Walk speed="3" quietly="true" armed="false"/></BehaviorTree>`).address);
  await says(page, ".card", /3 quietly armed=false/);
});

test("a fault is listed with its message, and leads to its tick", async (t) => {
  const xml = `<BehaviorTree><Keys><Key name="n" default="3"/></Keys><Script name="split" code="n -= 1; m := 6 / n + gone"/></BehaviorTree>`;
  const page = await open(t, report(xml, "--ticks 1").address);
  await says(page, "#faults li", /^split met a fault: .*`gone`.*tree.xml:1, 1 time, last on tick 1$/);
  await page.locator("#faults").getByRole("button", { name: "tick 1" }).click();
  await counts(page, ".card.fault", 1);
});

test("the map and the table follow each other's pick, and sorting ranks folded rows too", async (t) => {
  const page = await open(t, `${guard.address}#dock=table`);
  await card(page, "Patrol").click();
  await says(page, 'tr[aria-selected="true"] b', "Patrol");
  await page.locator("#table-body tr", { hasText: "Cheer" }).click();
  await says(page, ".card.picked .figure", "unused");
  await card(page, "fight").locator(".handle").click();
  await counts(page, ".card", 6);
  assert.equal((await tableLabels(page)).length, 6);
  await page.locator("#table-head").getByRole("button", { name: "Usage" }).click();
  await eventually(async () => (await tableLabels(page)).slice(-3), ["RunAway", "count", "Cheer"]);
  await page.locator("#table-body tr", { hasText: "Shoot" }).click();
  await says(page, ".card.picked .figure", "50.0%");
  await page.locator("#views").getByRole("button", { name: "Time" }).click();
  await says(page, "#legend b", "Share of time running");
  await says(page, ".card.picked .figure", await page.textContent('tr[aria-selected="true"] .column-time'));
});

test("every node that vanished is in the list and the map, as are those that moved or are new", async (t) => {
  const old = GUARD.replace("<Patrol/>", `<Sequence name="chores">${"<Sweep/>".repeat(55)}</Sequence>`);
  const page = await open(t, report(GUARD, STORY, old).address);
  await counts(page, "#changes section:has(.vanished) li", 56);
  await says(page, ".card.new .label", "Patrol");
  await says(page, '.card.moved.fell[aria-label^="RunAway"] .figure', "−83.3");
  await press(page, "Unfold all");
  await counts(page, ".card.vanished", 56);
  await page.locator("#changes section:has(.vanished) button").last().click();
  await says(page, "#node .differs", /is gone/);
  await page.locator("#views").getByRole("button", { name: "Usage" }).click();
  await counts(page, ".card", 10);
  await counts(page, "#node .differs", 0);
});

test("long names leave the numbers in view, in a wide window and a narrow one", async (t) => {
  const { address } = report(GUARD.replace("flee", "W".repeat(200)).replace("<IsHurt", `<IsHurt a="${"b".repeat(300)}"`), STORY);
  for (const options of [{}, NARROW]) {
    const page = await open(t, `${address}#dock=table`, options);
    await find(page, "WWW");
    await says(page, "#node h2", /WWW/);
    assert.ok(await isWithin(page.locator('tr[aria-selected="true"] .column-usage'), page.locator("#table")));
    assert.ok(await isWithin(page.locator(".card.picked .figure"), page.locator("#map")));
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    const map = await page.locator("#map").boundingBox();
    assert.ok(map.width >= 390 && map.height > 300);
  }
});

test("a large tree opens as an overview that fills the map, and a search unfolds it", async (t) => {
  for (const [branches, leaves] of [[7, 72], [73, 6], [1, 510]]) {
    const page = await open(t, report(wideTree(branches, leaves)).address);
    const [cards, map] = [page.locator("#cards"), page.locator("#map")];
    assert.ok(await isWithin(cards, map));
    assert.ok((await cards.boundingBox()).height > (await map.boundingBox()).height / 2);
    await find(page, "Last");
    await says(page, "#search-count", `1 of ${branches}`);
    await eventually(() => isWithin(page.locator(".card.picked .box"), map), true);
  }
});

test("the map pans, zooms and fits the window", async (t) => {
  const page = await open(t, guard.address);
  const [fitted, before] = [await transform(page), await card(page, "Shoot").boundingBox()];
  await card(page, "Shoot").hover();
  await page.mouse.down();
  await page.mouse.move(before.x + before.width / 2 - 100, before.y + before.height / 2, { steps: 4 });
  await page.mouse.up();
  await eventually(async () => Math.round(before.x - (await card(page, "Shoot").boundingBox()).x), 100);
  await counts(page, ".card.picked", 0);
  await page.mouse.wheel(0, -100);
  await eventually(async () => (await card(page, "Shoot").boundingBox()).width > before.width * 1.1, true);
  await press(page, "Fit the window");
  await eventually(() => transform(page), fitted);
});

test("the keyboard walks the tree and the ticks", async (t) => {
  const page = await open(t, guard.address);
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await type("/", "f", "l", "Enter", "Escape", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowDown");
  await says(page, "#path", "ReactiveSelectorfightShoot");
  await type("Home", "n", "]");
  await says(page, "#why", /ran on tick 4/);
  await type("ArrowLeft", "Space", ".", ".");
  await counts(page, ".card", 6);
  await says(page, "#events-place", /^Event 2 of/);
  await type("2");
  await says(page, "#legend b", "Share of ticks");
});

test("the page keeps its place over Back and a reload", async (t) => {
  const page = await open(t, guard.address);
  await goToTick(page, 4);
  await card(page, "Shoot").click();
  await says(page, "#why", /^`Shoot`.* tick 4/);
  await card(page, "Patrol").click();
  await card(page, "flee").locator(".handle").click();
  await press(page, "Zoom out");
  await eventually(() => page.evaluate(() => history.state.camera.isFitted), false);
  const zoomed = await transform(page);
  await page.reload();
  await says(page, "#why", /^`Patrol`.* tick 4/);
  await counts(page, ".card", 8);
  assert.equal(await transform(page), zoomed);
  await page.goBack();
  await says(page, "#why", /^`Shoot`.* tick 4/);
  await page.goto(`${guard.address}#view=nonsense&dock=constructor&node=/ReactiveSelector/fight/Gone&tick=99&most=toString`);
  await says(page, "#why", /^`fight`.* tick 12/);
});

test("the theme follows the system until it is switched", async (t) => {
  const page = await open(t, guard.address, { colorScheme: "dark" });
  const isDark = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
  assert.ok(await isDark());
  await press(page, "Light or dark");
  await page.reload();
  await eventually(isDark, false);
});

test("names and values stay text", async (t) => {
  const xml = `<BehaviorTree ID="${HOSTILE_IN_XML}"><Script name="${HOSTILE_IN_XML}" code="x := '${HOSTILE_IN_XML}'"/></BehaviorTree>`;
  const page = await open(t, report(xml, "--ticks 2", GUARD).address);
  await find(page, "img");
  for (const selector of ["#title", "#path", "#node h2 span", "#board .value", "#changes section:has(.new) button"]) await says(page, selector, HOSTILE);
  await press(page, "Table");
  await says(page, "#table-body b", HOSTILE);
  assert.equal(await page.title(), `${HOSTILE} · tickwood`);
  await counts(page, "img", 0);
});

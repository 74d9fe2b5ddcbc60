// The live debugger, against the example game and against `tickwood debug`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { HOSTILE, HOSTILE_IN_XML, NARROW, built, card, counts, eventually, find, folderWith } from "./support.js";
import { open, press, says, tickwood, wideTree } from "./support.js";

const YARD = readFileSync(new URL("../../examples/debugger.xml", import.meta.url), "utf8");

/** Starts a program that prints the page's address first. It is stopped with the test, if not before. */
async function serve(t, folder, program, words) {
  const child = spawn(built(program), words.split(" "), { cwd: folder, stdio: ["ignore", "pipe", "pipe"] });
  let errors = "";
  child.stderr.on("data", (text) => (errors += text));
  const exited = once(child, "exit");
  const stop = () => (child.kill() ? exited : null);
  t.after(stop);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
  assert.match(String(address), /^http:\/\/127\.0\.0\.1:/, errors);
  return { address, stop };
}

const startGame = (t, folder, agents = 6) =>
  serve(t, folder, "examples/debugger", `--trees yard.xml --address-folder addresses --agents ${agents}`);

async function openGame(t, agents, options) {
  const folder = folderWith({ "yard.xml": YARD });
  const game = await startGame(t, folder, agents);
  return { folder, game, page: await open(t, game.address, options) };
}

async function openMocked(t, xml, options = "") {
  const folder = folderWith({ "tree.xml": xml });
  const { address } = await serve(t, folder, "tickwood", `debug tree.xml --port 0 ${options}`.trim());
  return open(t, address);
}

/** In one step, so that the game never reads half a file. */
function edit(folder, xml) {
  writeFileSync(join(folder, "draft"), xml);
  renameSync(join(folder, "draft"), join(folder, "yard.xml"));
}

const key = (name) => `#board li[data-key="key ${name}"]`;
const tickOf = async (page) => Number(await page.inputValue("#tick-number"));

async function setKey(page, name, value) {
  await page.click(`${key(name)} .value`);
  await page.fill("#key-value", value);
  await page.press("#key-value", "Enter");
  await page.press("#key-value", "Escape");
}

test("the blackboard shows what leaves and the game write, and the timeline the game's halts", async (t) => {
  const { page } = await openGame(t);
  await setKey(page, "sight", "4");
  await says(page, `${key("post")} .author`, /^by PickPost, tick \d+/);
  await says(page, `${key("post")} .value`, /^-?[\d.]+;-?[\d.]+$/);
  await says(page, `${key("noise")} .author`, /^by the game/);
  await card(page, "ReactiveSelector").click();
  await press(page, "is halted");
  await says(page, "#hit", /halted/);
  await says(page, "#tick-moment", "then halted by the game");
  await says(page, "#why", /^The game halted the tree after tick \d+/);
  await page.locator(".card.picked.halted").waitFor();
});

test("an event stops the game at a breakpoint, from where it steps, looks back and goes on", async (t) => {
  const { page } = await openGame(t);
  await setKey(page, "sight", "0");
  await find(page, "investigate");
  await press(page, "starts");
  await counts(page, ".card.picked.breaks", 1);
  await setKey(page, "noise", "3;4");
  await says(page, "#hit", /investigate/);
  await says(page, "#why", /^`investigate` .* ran on tick \d+: it is running/);
  const stoppedAt = await tickOf(page);
  await page.locator("#breakpoints").getByRole("button", { name: "Remove" }).click();
  await press(page, "Step");
  await eventually(() => tickOf(page), stoppedAt + 1);
  await says(page, "#condition", "Paused");
  await press(page, "Previous tick");
  await press(page, "Next event");
  await says(page, "#events-place", /^Event 1 of/);
  await press(page, "Break when sight is written");
  await press(page, "Go on");
  await eventually(async () => (await tickOf(page)) > stoppedAt + 1, true);
  await press(page, "Send sight as an event");
  await says(page, "#hit", /sight/);
});

test("a value that the key cannot hold is refused in words, and an enum offers its variants", async (t) => {
  const { page } = await openGame(t);
  await setKey(page, "alert", "Combta");
  await says(page, "#toasts .error", /Combat/);
  await page.click(`${key("alert")} .value`);
  await eventually(() => page.locator(".editor .choices button").allTextContents(), ["Calm", "Wary", "Combat"]);
});

test("the pick and the breakpoints outlast a reload, a file with errors, and a restart", async (t) => {
  const { folder, game, page } = await openGame(t);
  await page.locator(".agent", { hasText: "archer 3" }).click();
  await says(page, "#title", "Archer");
  await find(page, "PickPost");
  await press(page, "fails");
  const path = await page.textContent("#path");
  const isAllKept = async () => {
    await says(page, "#condition", "Playing");
    await says(page, ".agent[aria-current] b", "archer 3");
    await says(page, "#title", "Archer");
    await says(page, "#path", path);
    await says(page, ".card.picked.breaks .label", /^PickPost/);
  };
  await isAllKept();

  const edited = YARD.replace(/<ReactiveSelector[^>]*>/, `$&<AlwaysFailure name="${HOSTILE_IN_XML}"/>`);
  edit(folder, edited);
  await says(page, "#n1 .label", /^<\/script><img/);
  await isAllKept();

  edit(folder, edited.replace("<PickPost", "<PickPots"));
  await says(page, "#errors", /PickPots.*yard\.xml:\d+/s);
  const tick = await tickOf(page);
  await eventually(async () => (await tickOf(page)) > tick, true);
  edit(folder, YARD);
  await page.locator("#errors").waitFor({ state: "hidden" });

  await game.stop();
  await says(page, "#condition", "Waiting for the game");
  assert.equal((await startGame(t, folder)).address, game.address);
  await isAllKept();
  await page.reload();
  await isAllKept();
});

test("what was seen is saved as a profile, a trace and a report", async (t) => {
  const { folder, page } = await openGame(t);
  await page.locator("#views").getByRole("button", { name: "Usage" }).click();
  await says(page, "#n0 .figure", "100%");
  await press(page, "Pause");
  await says(page, "#condition", "Paused");
  for (const what of ["Profile", "Trace", "Report"]) {
    await press(page, "Save");
    const [file] = await Promise.all([page.waitForEvent("download"), page.click(`#save-menu button:has-text("${what}")`)]);
    await file.saveAs(join(folder, file.suggestedFilename()));
  }
  assert.match(tickwood(folder, "report Guard.profile.json"), /PickPost/);
  await find(page, "PickPost");
  const why = tickwood(folder, `report --trace Guard.trace.json --why PickPost --tick ${await tickOf(page)}`);
  await says(page, "#why", why);
  const report = await open(t, pathToFileURL(join(folder, "Guard.html")).href);
  await find(report, "PickPost");
  await says(report, "#why", why);
});

test("of 10,000 agents only those in view are made, and any can be scrolled to or found", async (t) => {
  const { page } = await openGame(t, 10_000);
  await says(page, "#agents-count", "10,000");
  await page.locator("#agents-list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator(".agent", { hasText: "guard 10000" }).click();
  await says(page, "#subtitle", "guard 10000");
  assert.ok((await page.locator(".agent").count()) < 40);
  await page.selectOption("#agents-tree", "Archer");
  await says(page, "#agents-count", "3,333 of 10,000");
  await page.fill("#agents-filter", "r 777");
  await eventually(() => page.locator(".agent b").allTextContents(), [777, 7770, 7773, 7776, 7779].map((n) => `archer ${n}`));
});

test("a narrow window has the agents, the map and the controls", async (t) => {
  const { page } = await openGame(t, 6, NARROW);
  await page.locator(".agent", { hasText: "guard 2" }).click();
  await says(page, "#subtitle", "guard 2");
  await press(page, "Pause");
  await says(page, "#condition", "Paused");
  assert.equal((await page.locator("#map").boundingBox()).width, 390);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("with no game, the designer sets what leaves return, and a brief result lingers", async (t) => {
  const xml = `<BehaviorTree ID="Cat"><Keys><Key name="word"/></Keys>
    <ReactiveSelector><When name="eat"><IsHungry/><Eat/></When><Nap/></ReactiveSelector></BehaviorTree>`;
  const page = await openMocked(t, xml, "--leaf IsHungry=F --leaf Nap=R");
  await says(page, ".agent .doing", /Nap$/);
  await press(page, "Eat returns running");
  await press(page, "IsHungry returns success");
  await says(page, ".agent .doing", "eat › Eat");
  await page.getByLabel("Results of IsHungry").fill(`${"S".repeat(20)}F`);
  await page.keyboard.press("Enter");
  await page.locator('.card.recent.halted[aria-label^="Nap"]').waitFor();
  await setKey(page, "word", HOSTILE);
  await says(page, `${key("word")} .value`, HOSTILE);
  await counts(page, "img", 0);
});

test("a fault stops the game if asked to", async (t) => {
  const xml = `<BehaviorTree ID="Sum"><Keys><Key name="n" default="1"/></Keys><Script name="add" code="m := n + 1"/></BehaviorTree>`;
  const page = await openMocked(t, xml);
  await press(page, "On any fault");
  await page.click(`${key("n")} .value`);
  await press(page, "Clear");
  await says(page, "#condition", "Paused");
  await says(page, "#faults li", /^add met a fault: .*`n`/);
  await counts(page, ".card.fault.picked", 1);
});

/** It is printed and not asserted, since it depends on the machine. */
async function changesInASecond(element) {
  let changes = 0;
  new MutationObserver(() => changes++).observe(element, { childList: true });
  await new Promise((resolve) => setTimeout(resolve, 2000));
  return changes / 2;
}

test("a tree of 1,000 nodes follows the game with all of them unfolded", async (t) => {
  const page = await openMocked(t, wideTree(111, 8), "--leaf Last=1%");
  await press(page, "Unfold all");
  await counts(page, ".card", 1000);
  await page.evaluate(() => document.querySelector("#n0").setAttribute("data-kept", ""));
  const tick = await tickOf(page);
  await eventually(async () => (await tickOf(page)) > tick + 60, true);
  t.diagnostic(`${await page.locator("#tick-moment").evaluate(changesInASecond)} updates a second`);
  await counts(page, "#n0[data-kept]:is(.far-success, .far-failure)", 1);
});

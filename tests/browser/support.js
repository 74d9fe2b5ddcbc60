// What the browser tests share. `run` starts them, and says where Chromium and the built programs are.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";

import { chromium } from "playwright-core";

/** A name or a value that would run a script, if any part of the page took it for markup. */
export const HOSTILE = "</script><img src=x onerror=console.error(1)><!--";
export const HOSTILE_IN_XML = HOSTILE.replaceAll("<", "&lt;");
export const NARROW = { viewport: { width: 390, height: 844 } };
const PATIENCE_MS = 30_000;

export const built = (program) => join(process.env.BUILT, program);

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // Chromium will not start its sandbox as root.
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-gpu", "--disable-background-networking"],
});
const root = mkdtempSync(join(tmpdir(), "tickwood-"));
after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

/** A new folder with these files in it. */
export function folderWith(files) {
  const folder = mkdtempSync(join(root, "test-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Runs the command, and gives its output. Status 1 passes, since a baseline that differs and a fault both give it. */
export function tickwood(folder, words) {
  const { status, stdout, stderr } = spawnSync(built("tickwood"), words.split(" "), { cwd: folder, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
  return stdout.trim();
}

/** Opens a page. The test fails if that throws, logs an error, or asks any other place for anything. */
export async function open(test, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
  const complaints = [];
  const isHome = (url) => /^(data|blob):/.test(url) || new URL(url).host === new URL(address).host;
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => complaints.push(error.stack));
  // The browser itself logs each refused command, and each try to reach a game that has stopped.
  page.on("console", (message) => message.text().startsWith("Failed to load resource") || complaints.push(message.text()));
  page.on("request", (request) => isHome(request.url()) || complaints.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(address);
  await page.locator(".card").first().waitFor({ state: "attached" });
  return page;
}

/** Waits until `read` gives what is expected, or a text that matches it. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await setTimeout(30)) {
    try {
      return expected instanceof RegExp ? assert.match(await read(), expected) : assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until the first element that a selector finds has this text. */
export const says = (page, selector, expected) => eventually(() => page.locator(selector).first().textContent(), expected);

export const counts = (page, selector, expected) => eventually(() => page.locator(selector).count(), expected);

/** The card of the map whose label starts so. */
export const card = (page, label) => page.locator(`.card[aria-label^="${label} "] .face`).first();

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Picks a node as a user does who cannot see it. */
export async function find(page, text) {
  await page.fill("#search", text);
  await page.press("#search", "Enter");
}

export async function goToTick(page, tick) {
  await page.fill("#tick-number", String(tick));
  await page.press("#tick-number", "Enter");
  await page.locator("#tick-number").blur();
}

/** A selector over `branches` sequences of `leaves` leaves each. */
export function wideTree(branches, leaves) {
  const branch = (number) => `<Sequence name="branch${number}">${`<Leaf${number}/>`.repeat(leaves - 1)}<Last/></Sequence>\n`;
  return `<BehaviorTree ID="Wide"><Selector>\n${Array.from({ length: branches }, (_, at) => branch(at)).join("")}</Selector></BehaviorTree>`;
}

// What a designer does in the sample project, with the packed extension. `run` prepares for it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const root = fileURLToPath(new URL("../../..", import.meta.url));
const program = path.join(root, "target/debug/tickwood");
const pictures = path.join(root, "target/vscode");
const home = fs.mkdtempSync(path.join(os.tmpdir(), "tickwood-"));
const game = path.join(home, "game");
const folders = ["--user-data-dir", `${home}/data`, "--extensions-dir", `${home}/extensions`, "--config", `${home}/config.yaml`];
// No marketplace, and nothing of the user's own.
const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: home, XDG_STATE_HOME: home };

function prepare() {
  fs.mkdirSync(pictures, { recursive: true });
  fs.cpSync(path.join(root, "tests/data/lsp"), game, { recursive: true });
  execFileSync(program, ["run", "--leaf", "SeesEnemy=30%", "--profile", "guard.json"], { cwd: game });
  fs.appendFileSync(`${game}/tickwood.toml`, 'profiles = ["guard.json"]\n');
  const guard = fs.readFileSync(`${game}/ai/guard.xml`, "utf8");
  fs.writeFileSync(`${game}/ai/guard.xml`, guard.replace("range=", "rnage="));
  const settings = {
    "tickwood.command": program,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "editor.minimap.enabled": false,
    "editor.wordWrap": "on",
    "chat.disableAIFeatures": true,
    "extensions.autoCheckUpdates": false,
    "telemetry.telemetryLevel": "off",
  };
  for (const scope of ["User", "Machine"]) {
    fs.mkdirSync(`${home}/data/${scope}`, { recursive: true });
    fs.writeFileSync(`${home}/data/${scope}/settings.json`, JSON.stringify(settings));
  }
  execFileSync("code-server", [...folders, "--install-extension", path.join(root, "examples/vscode/tickwood.vsix")], { env });
}

/** @param {import("node:stream").Readable} log */
async function addressIn(log) {
  for await (const line of createInterface(log)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error("code-server did not start");
}

/** Opens the command palette, and takes its first entry. @param {Page} page @param {string} text @param {string} entry */
async function pick(page, text, entry) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(text);
  await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: entry }).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

/** @param {Page} page */
async function edit(page) {
  const editor = page.locator(".editor-instance");
  await editor.locator(".squiggly-warning").first().waitFor();
  await editor.locator(".view-line", { hasText: /Patrol.*\d%/ }).waitFor();
  await editor.locator(".squiggly-inline-unnecessary").first().waitFor();

  await pick(page, ":12:36", "12");
  await page.keyboard.press("Control+Enter");
  await page.keyboard.type("<Sh");
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "Shoot" }).waitFor();
  await page.screenshot({ path: `${pictures}/nodes.png` });
  await page.keyboard.type("out mood=\"");
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "Combat" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("/>");
  await page.keyboard.press("Escape");
  await editor.locator(".view-line", { hasText: /<Shout\smood="Combat"\/>/ }).waitFor();

  await pick(page, ":10:29", "10");
  await pick(page, ">Show or Focus Hover", "Show or Focus Hover");
  await page.locator(".monaco-hover", { hasText: "How far she sees" }).waitFor();
  await page.screenshot({ path: `${pictures}/hover.png` });
  await page.keyboard.press("Escape");

  await pick(page, ":10:21", "10");
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget", { hasText: "Change to" }).waitFor();
  await page.keyboard.press("Enter");
  await editor.locator(".squiggly-warning").first().waitFor({ state: "detached" });
}

/** @param {Page} page */
async function debug(page) {
  const opened = page.context().waitForEvent("page");
  await pick(page, ">tickwood: Debug", "Debug This Tree");
  const debuggerPage = await opened;
  await debuggerPage.waitForURL(/^http/);
  // code-server sends the link through its proxy, which the debugger refuses. So go where the README says.
  const link = /\/proxy\/(\d+)\//.exec(debuggerPage.url());
  await page.bringToFront();
  const line = await page.locator(".output-view .view-line", { hasText: "token=" }).innerText();
  const address = new URL(line.trim());
  assert.equal(address.port, link?.[1]);
  await debuggerPage.goto(address.href);
  await debuggerPage.locator("svg text", { hasText: "SeesEnemy" }).first().waitFor();
  await debuggerPage.screenshot({ path: `${pictures}/debugger.png` });
  assert.match(fs.readFileSync(`${game}/ai/guard.xml`, "utf8"), /<SeesEnemy range="\{sight\}"/);
}

prepare();
const flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
const server = spawn("code-server", [...folders, ...flags], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
try {
  const address = await addressIn(server.stdout);
  server.stdout.resume();
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 600 } });
  page.context().setDefaultTimeout(40_000);
  try {
    const payload = JSON.stringify([["openFile", `vscode-remote://${new URL(address).host}${game}/ai/guard.xml`]]);
    await page.goto(`${address}?${new URLSearchParams({ folder: game, payload })}`);
    await edit(page);
    await debug(page);
    console.log(`The extension works. The screenshots are in ${pictures}.`);
  } finally {
    await page.screenshot({ path: `${pictures}/last.png` });
    await browser.close();
  }
} finally {
  // The whole group, with the language server and the debugger.
  if (server.pid) process.kill(-server.pid);
  fs.cpSync(`${home}/data/logs`, `${pictures}/logs`, { recursive: true });
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}

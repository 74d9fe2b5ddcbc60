// Talks to the game. The page's own query holds the token, so every request repeats it.

import { byId, html } from "./dom.js";

const RECONNECT_MS = 500;
const TOAST_MS = { news: 3000, error: 8000 };
const MOST_TOASTS = 3;

/** @type {(text: string, isError: boolean) => void} */
export function toast(text, isError) {
  const toasts = byId("toasts");
  const element = toasts.appendChild(html("div", { class: isError && "error" }, [text]));
  if (toasts.childElementCount > MOST_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), isError ? TOAST_MS.error : TOAST_MS.news);
}

/** @type {(command: object) => Promise<Blob | null>} */
async function post(command) {
  try {
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(command) };
    const response = await fetch(`command${location.search}`, request);
    if (response.ok) return await response.blob();
    toast(await response.text(), true);
  } catch {
    toast("The game does not answer.", true);
  }
  return null;
}

/** @type {Promise<Blob | null>} */
let lastCommand = Promise.resolve(null);

/**
 * Sends a command after those before it, and gives the answer. A refusal is shown, and gives null.
 * @param {object} command
 */
export function send(command) {
  lastCommand = lastCommand.then(() => post(command));
  return lastCommand;
}

/** @type {(what: string, name: string) => Promise<void>} */
export async function download(what, name) {
  const file = await send({ do: "save", as: what });
  if (!file) return;
  const href = URL.createObjectURL(file);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Listens for as long as the page is open, over any number of restarts of the game.
 * @param {Record<string, (data: any) => void>} handlers By the event's name.
 * @param {() => void} onLoss
 */
export function listen(handlers, onLoss) {
  const source = new EventSource(`events${location.search}`);
  for (const [name, handle] of Object.entries(handlers)) {
    source.addEventListener(name, (event) => handle(JSON.parse(event.data)));
  }
  source.addEventListener("error", () => {
    source.close();
    onLoss();
    setTimeout(() => listen(handlers, onLoss), RECONNECT_MS);
  });
}

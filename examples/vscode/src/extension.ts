// Starts `tickwood lsp`, and opens the debugger. All that concerns trees is the server's work.

import { spawn, type ChildProcess } from "node:child_process";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let debugging: ChildProcess | undefined;

function command(): string {
  return vscode.workspace.getConfiguration("tickwood").get("command", "tickwood");
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(vscode.commands.registerCommand("tickwood.debug", debugTree));
  // The server tells tree files from other XML, and says nothing about the rest.
  const documentSelector = [{ scheme: "file", language: "xml" }];
  client = new LanguageClient("tickwood", { command: command(), args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot run "${command()}". Put it on the PATH, or set tickwood.command.`);
  }
}

export async function deactivate(): Promise<void> {
  debugging?.kill();
  if (client?.isRunning()) await client.stop();
}

/** Runs the tree at the cursor on mocks, in place of the one before, and shows the debugger's page. */
async function debugTree(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !client) return;
  const place = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
  const args = await client.sendRequest<string[] | null>("tickwood/debugArguments", place);
  if (!args) {
    void vscode.window.showErrorMessage("This file has no behaviour tree.");
    return;
  }
  await editor.document.save();
  await stopDebugging();
  const child = spawn(command(), args);
  debugging = child;
  // The tree's warnings, and the errors of each reload, go there too.
  const output = client.outputChannel;
  output.show(true);
  createInterface(child.stderr).on("line", (line) => output.appendLine(line));
  // Its first line is the page's address.
  createInterface(child.stdout).once("line", (address) => {
    output.appendLine(address);
    void vscode.env.openExternal(vscode.Uri.parse(address));
  });
  child.on("error", (error) => output.appendLine(error.message));
}

/** Waits for its end, so that the next can have its port, and an open page carries on. */
async function stopDebugging(): Promise<void> {
  const child = debugging;
  if (child?.kill()) await new Promise((resolve) => child.once("exit", resolve));
}

// @ts-check
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  /** @type {string[]} */
  const more = workspace.getConfiguration("wayside").get("arguments", []);
  const client = new LanguageClient(
    "Wayside",
    { command: "wayside", args: ["lsp", ...more] },
    { documentSelector: ["way"] },
  );
  context.subscriptions.push(client);
  return client.start();
};

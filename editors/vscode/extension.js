// Starts `holm lsp`, and shows the goals at the cursor in a read-only document beside the source.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const pane = vscode.Uri.parse("holm-goals:Goals");
let client;

async function activate(context) {
  const command = vscode.workspace.getConfiguration("holm").get("program");
  const documentSelector = [{ scheme: "file", language: "holm" }];
  client = new LanguageClient("holm", "holm", { command, args: ["lsp"] }, { documentSelector });
  await client.start();

  let goals = "";
  const changed = new vscode.EventEmitter();
  async function update(editor) {
    if (!editor || !vscode.languages.match(documentSelector, editor.document)) return;
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    // A request fails when an edit overtakes it, and that edit asks again.
    const answer = await client.sendRequest("holm/goals", place).catch(() => ({ text: goals }));
    goals = answer?.text ?? "The cursor is in no proof.";
    changed.fire(pane);
  }
  async function show() {
    await update(vscode.window.activeTextEditor);
    const document = await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(pane), "holm");
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }
  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(pane.scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: () => goals,
    }),
    vscode.window.onDidChangeTextEditorSelection((event) => update(event.textEditor)),
    vscode.commands.registerCommand("holm.showGoals", show),
  );
  await show();
}

module.exports = { activate, deactivate: () => client?.stop() };

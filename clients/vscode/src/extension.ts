import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import { Log } from "./log";
import { ConsoleProxy } from "./proxy";
import { Server } from "./server";
import { ConsoleView, frameOrigin, VIEW_ID } from "./view";
import { type State, summary, type Wait, watch } from "./watch";
import { explain } from "./words";

const SECRET = "apiKey";
/** More new waits than this at once share one notification. */
const MOST_NOTICES = 3;

const settings = () => vscode.workspace.getConfiguration("askbridge");

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const { globalState: storage } = context;
  const script = await readFile(context.asAbsolutePath("media/editor.js"), "utf8");
  const proxy = new ConsoleProxy(script, () =>
    Object.fromEntries(storage.keys().map((key) => [key, storage.get(key)])),
  );
  const media = vscode.Uri.joinPath(context.extensionUri, "media");
  const view = new ConsoleView(media, await frameOrigin(await proxy.listen()), storage);
  const session = new Session(context.secrets, proxy, view);

  context.subscriptions.push(
    proxy,
    session,
    vscode.window.registerWebviewViewProvider(VIEW_ID, view, { webviewOptions: { retainContextWhenHidden: true } }),
    vscode.commands.registerCommand("askbridge.reload", () => session.connect()),
    vscode.commands.registerCommand("askbridge.setKey", () => setKey(context.secrets)),
    vscode.commands.registerCommand("askbridge.settings", () =>
      vscode.commands.executeCommand("workbench.action.openSettings", `@ext:${context.extension.id}`),
    ),
    context.secrets.onDidChange(() => session.connect()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["askbridge.serverUrl", "askbridge.apiKey"].some((name) => change.affectsConfiguration(name))) {
        session.connect();
      }
    }),
  );
  await session.connect();
}

/** Keeps the view, the status bar and the notifications in step with the server. */
class Session {
  readonly #log = new Log();
  readonly #status = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  #connection = new AbortController();
  #lastKind: State["kind"] | undefined;

  constructor(
    private readonly secrets: vscode.SecretStorage,
    private readonly proxy: ConsoleProxy,
    private readonly view: ConsoleView,
  ) {
    this.#status.command = `${VIEW_ID}.focus`;
    this.#status.show();
  }

  /** Starts afresh with the settings as they now are. */
  async connect(): Promise<void> {
    this.#connection.abort();
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    this.proxy.server = undefined;
    this.#report({ kind: "connecting" });
    const key = settings().get("apiKey", "") || (await this.secrets.get(SECRET)) || "";
    if (signal.aborted) return;
    try {
      this.proxy.server = new Server(settings().get("serverUrl", ""), key);
    } catch {
      return this.#report({ kind: "bad-address" });
    }
    void watch(this.proxy.server, signal, (state) => this.#report(state));
  }

  dispose(): void {
    this.#connection.abort();
    this.#status.dispose();
    this.#log.dispose();
  }

  #report(state: State): void {
    const url = this.proxy.server?.url ?? "";
    const count = state.kind === "connected" ? state.waits.length : undefined;
    this.view.update(state, url);
    this.#status.text = `$(comment-discussion) ${count ?? "–"}`;
    this.#status.tooltip = `askbridge · ${explain(state, url)}`;
    this.#status.accessibilityInformation = { label: this.#status.tooltip };
    this.#status.backgroundColor = count ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;

    if (state.kind !== this.#lastKind) {
      const level = { connecting: "debug", connected: "info", unreachable: "warn" } as const;
      const line = [state.kind, url, "reason" in state && state.reason].filter(Boolean).join(" ");
      this.#log.write(
        state.kind === "unauthorized" || state.kind === "bad-address" ? "error" : level[state.kind],
        line,
      );
    }
    this.#lastKind = state.kind;
    if (state.kind === "connected") this.#announce(state.fresh);
  }

  #announce(fresh: Wait[]): void {
    for (const { id } of fresh) this.#log.write("debug", `new wait ${id}`);
    if (!settings().get("notifications")) return;
    if (fresh.length > MOST_NOTICES) void this.#notify(vscode.l10n.t("New waits: {0}", fresh.length), "");
    else for (const wait of fresh) void this.#notify(summary(wait), wait.id);
  }

  async #notify(text: string, waitId: string): Promise<void> {
    if (await vscode.window.showInformationMessage(text, vscode.l10n.t("Answer"))) await this.view.show(waitId);
  }
}

async function setKey(secrets: vscode.SecretStorage): Promise<void> {
  const prompt = vscode.l10n.t("Your own key, or the server's api_key. Leave it empty to forget the key.");
  const key = await vscode.window.showInputBox({ prompt, password: true, ignoreFocusOut: true });
  if (key === undefined) return;
  await (key ? secrets.store(SECRET, key) : secrets.delete(SECRET));
  // The setting would outrank what was just typed.
  if (settings().get("apiKey")) await settings().update("apiKey", undefined, vscode.ConfigurationTarget.Global);
}

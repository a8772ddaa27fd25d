import { l10n } from "vscode";
import type { State } from "./watch";

/** Says how things stand and, if something is wrong, what to do. */
export function explain(state: State, serverUrl: string): string {
  switch (state.kind) {
    case "connected":
      return l10n.t("Open waits: {0}", state.waits.length);
    case "connecting":
      return l10n.t("Connecting…");
    case "bad-address":
      return l10n.t("The server's address must look like http://127.0.0.1:3737.");
    case "unauthorized":
      return l10n.t("The server at {0} needs your own key, its api_key, or its viewer_key to read only.", serverUrl);
    case "unreachable":
      return l10n.t(
        "Waiting for the server at {0}. It starts when an agent asks, or with “askbridge serve”.",
        serverUrl,
      );
  }
}

// Follows the open waits that concern the key's person, across restarts of the server.

import { json } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { Refusal, type Server } from "./server";

/** The server speaks at least every 30 seconds. */
const SILENCE = 75_000;
const RETRY_PAUSE = 1000;
/** The server logs each refused key, so those are tried seldom. */
const REFUSED_PAUSE = 60_000;
/** Keeps a burst of events within the server's rate limit. */
const READ_GAP = 200;

export interface Wait {
  id: string;
  question?: string;
  context: string;
  project?: string;
  agentName?: string;
  client?: string;
  thread?: { title?: string };
  owner?: string;
  /** Marks a wait that an operator sees, but that does not concern them in person. */
  forOthers?: boolean;
}

export type State =
  /** `fresh` holds the waits that no earlier state had. */
  | { kind: "connected"; waits: Wait[]; fresh: Wait[] }
  | { kind: "connecting" | "bad-address" }
  | { kind: "unreachable" | "unauthorized"; reason: string };

/** Reports each change until `stopped`. It reads the list afresh after events, so a missed one loses nothing. */
export async function watch(server: Server, stopped: AbortSignal, report: (state: State) => void): Promise<void> {
  let known = new Set<string>();
  while (!stopped.aborted) {
    let rest = RETRY_PAUSE;
    try {
      for await (const _ of await server.get("/api/stream", SILENCE, stopped)) {
        const list = (await json(await server.get("/api/console/waits", SILENCE, stopped))) as { waits: Wait[] };
        if (stopped.aborted) return;
        const waits = list.waits.filter(({ forOthers }) => !forOthers);
        const fresh = waits.filter(({ id }) => !known.has(id));
        known = new Set(waits.map(({ id }) => id));
        report({ kind: "connected", waits, fresh });
        await pause(READ_GAP);
      }
      throw new Error("the server has stopped");
    } catch (error) {
      if (stopped.aborted) return;
      // A server with no key gives 403 to another account, which a key mends too.
      const refused = error instanceof Refusal && [401, 403].includes(error.status);
      if (refused) rest = REFUSED_PAUSE;
      report({ kind: refused ? "unauthorized" : "unreachable", reason: String(error) });
    }
    await pause(rest, undefined, { signal: stopped }).catch(() => {});
  }
}

/** One line about a wait. A notification would run `[text](command:…)` when clicked, so that form is broken up. */
export function summary(wait: Wait): string {
  const source = [wait.owner, wait.thread?.title, wait.project, wait.agentName ?? wait.client]
    .filter(Boolean)
    .join(" · ");
  const line = [clip(source, 60), clip(wait.question ?? wait.context, 200)].filter(Boolean).join(": ");
  return line.replaceAll("](", "] (");
}

function clip(text: string, most: number): string {
  const characters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : characters.join("");
}

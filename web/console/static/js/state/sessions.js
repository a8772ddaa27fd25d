// The sessions that the server knows, and the names that people gave them.

import { get } from "../lib/api.js";
import { effect, signal } from "../lib/signal.js";
import { coalesced } from "../lib/timing.js";
import { openWaits } from "./waits.js";

/** The most recently active first. */
export const sessions = signal(/** @type {import("../types.js").Session[] | undefined} */ (undefined));

const names = signal(/** @type {Map<string, string>} */ (new Map()));

/** @param {Record<string, string>} byKey */
export const setSessionNames = (byKey) => names.set(new Map(Object.entries(byKey)));

/** @typedef {{sessionId: string, credential: string}} SessionRef a session, or one of its waits. */

/**
 * Two credentials that use one id have a session each. The server stores names under the same key.
 * @param {SessionRef} session
 */
export const sessionKey = ({ credential, sessionId }) => `${credential}\n${sessionId}`;

/** @param {SessionRef} session */
export const sessionName = (session) =>
  names.get().get(sessionKey(session)) ?? names.get().get(session.sessionId) ?? "";

// A failure needs no word of its own: the badge shows it, and the next list of waits prompts another try.
const load = coalesced(500, () =>
  get("/api/sessions").then(
    (reply) => sessions.set(reply.sessions),
    () => {},
  ),
);

/** Keeps `sessions` current while the current effect lasts. They change only when the open waits or the names do. */
export const followSessions = () => effect(() => openWaits.get() && load());

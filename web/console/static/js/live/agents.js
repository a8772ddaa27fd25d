// Keeps the list of agents up to date.

import { get } from "../lib/api.js";
import { coalesced, every } from "../lib/timing.js";
import { agents } from "../state/agents.js";
import { route } from "../state/route.js";
import { onServerEvent } from "./sync.js";

/** No event tells of a new task or last message, so the view of agents also polls. */
const POLL = 3000;

// A failure needs no word of its own: the badge shows it, and the server's return prompts another try.
export const refreshAgents = coalesced(300, () =>
  get("/api/agents").then(
    (reply) => agents.set(reply.agents),
    () => {},
  ),
);

/**
 * Calls reload whenever an agent or a message may have changed, while the current effect lasts.
 * @param {() => void} reload
 */
export function onAgentChange(reload) {
  onServerEvent(({ type }) => /^(agent_|message_|resync)/.test(type) && reload());
  every(POLL, () => route.peek().view === "agents" && !document.hidden && reload());
}

export function followAgents() {
  onAgentChange(refreshAgents);
  refreshAgents();
}

// The agents that the server knows.

import { signal } from "../lib/signal.js";

/** @import { Agent, Wait } from "../types.js" */

/** The live ones by name, then those that have lately gone. Undefined until the first list has come. */
export const agents = signal(/** @type {Agent[] | undefined} */ (undefined));

/**
 * What to call a wait's agent: by the name that it has now, if it is still known.
 * @param {Wait} wait
 */
export const agentOf = ({ agent, agentName, client }) =>
  (agent && (agents.get()?.find(({ id }) => id === agent.id) ?? agent).name) || agentName || client || "";

/** An agent's draft has an id that starts with this, which no wait's does. */
export const AGENT_DRAFT = "agent:";

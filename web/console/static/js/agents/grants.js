// What an agent is allowed for the rest of its session.

import { post, resource, url } from "../lib/api.js";
import { each, h, when } from "../lib/dom.js";
import { ago, dotted, literal } from "../lib/format.js";
import { t } from "../lib/language.js";
import { coalesced } from "../lib/timing.js";
import { onAgentChange } from "../live/agents.js";
import { button, written } from "../shell/controls.js";
import { toastError } from "../shell/toasts.js";
import { mayAct } from "../state/access.js";
import { now } from "../state/waits.js";

/** @import { Resource } from "../lib/api.js" */
/** @typedef {{id: string, agent: {id: string}, scope: {command?: string, dir?: string, file?: string}, by: string, via: string, at: number}} Grant */

/** @param {string} agentId */
export function grantList(agentId) {
  /** @type {Resource<{grants: Grant[]}>} */
  const all = resource(() => "/api/grants");
  onAgentChange(coalesced(300, async () => all.reload()));
  const own = () => all.data.get()?.grants.filter(({ agent }) => agent.id === agentId) ?? [];
  const list = () =>
    each(
      h("ul", { class: "card grants" }),
      own,
      ({ id }) => id,
      (grant) => row(grant.peek(), all.reload),
    );
  return when(
    () => own().length > 0,
    () => [h("h2", {}, t("grant.list")), list()],
  );
}

/**
 * @param {Grant} grant
 * @param {() => void} changed
 */
function row({ id, scope: { command, dir, file }, by, via, at }, changed) {
  const revoke = () => post(url`/api/grants/${id}/revoke`).catch(toastError).then(changed);
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("code", { id }, literal(command ?? file ?? "")),
      written("fine", () => dotted(dir && literal(dir), by, via, ago(at, now.get()))),
    ),
    mayAct() && button(t("grant.revoke"), revoke, { class: "button small", "aria-describedby": id }),
  );
}

// One agent: how it stands, what was said to it, and the box to say more.

import { post, reason, resource, url } from "../lib/api.js";
import { each, h, when } from "../lib/dom.js";
import { dotted, elapsed, literal, summary } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { coalesced } from "../lib/timing.js";
import { onAgentChange, refreshAgents } from "../live/agents.js";
import { button, problem, written } from "../shell/controls.js";
import { openDialog } from "../shell/dialog.js";
import { keptText } from "../shell/gate.js";
import { toastError } from "../shell/toasts.js";
import { mayAct } from "../state/access.js";
import { AGENT_DRAFT, agents } from "../state/agents.js";
import { discardDraft, draftOf, drafts } from "../state/drafts.js";
import { otherOwner } from "../state/reach.js";
import { waitLink } from "../state/route.js";
import { now, openWaits } from "../state/waits.js";
import { grantList } from "./grants.js";
import { messageBar, messageLog } from "./messages.js";

/** @import { Resource } from "../lib/api.js" */
/** @import { Agent, Message } from "../types.js" */

/**
 * All that is built here is bound to this one id, and is thrown away when another agent is shown.
 * @param {string} id
 */
export function agentPane(id) {
  /** @type {Resource<{agent: Agent}>} */
  const record = resource(() => url`/api/agents/${id}`);
  /** @type {Resource<{messages: Message[]}>} */
  const log = resource(() => url`/api/agents/${id}/messages`);
  const reload = coalesced(300, async () => {
    record.reload();
    log.reload();
  });
  onAgentChange(reload);
  const changed = () => {
    reload();
    refreshAgents();
  };
  // The list has all but the agents that went long ago, so the box is there before the first key.
  const agent = () => agents.get()?.find((listed) => listed.id === id) ?? record.data.get()?.agent;
  return when(
    agent,
    () =>
      loaded(
        () => /** @type {Agent} */ (agent()),
        () => log.data.get()?.messages ?? [],
        changed,
      ),
    () =>
      h(
        "div",
        { class: "page" },
        problem(record.error.get),
        when(record.error.get, () => leftDraft(AGENT_DRAFT + id)),
      ),
  );
}

/** @param {string} id */
const leftDraft = (id) =>
  when(
    () => drafts.get().has(id),
    () => [keptText(draftOf(id)), button(t("draft.discard"), () => discardDraft(id))],
  );

/** @param {() => Agent} agent */
export const stateOf = (agent) =>
  h("span", { class: "state", "data-state": () => agent().state }, () =>
    dotted(t(`roster.${agent().state}`), elapsed(now.get() - agent().since)),
  );

/**
 * @param {() => Agent} agent
 * @param {() => Message[]} messages
 * @param {() => void} changed
 */
function loaded(agent, messages, changed) {
  const { id } = agent();
  /**
   * @param {string} heading
   * @param {() => string} text
   */
  const part = (heading, text) =>
    when(text, () => [h("h2", {}, heading), h("p", { class: "said", dir: "auto" }, () => literal(text()))]);
  const asking = () => (openWaits.get() ?? []).filter((wait) => wait.agent?.id === id);
  const reading = h(
    "article",
    { class: "reading", tabindex: 0 },
    h(
      "header",
      {},
      h("h1", { dir: "auto" }, () => literal(agent().name)),
      mayAct() &&
        when(
          () => agent().state !== "gone",
          () => controls(agent, changed),
        ),
      h(
        "p",
        { class: "origin" },
        stateOf(agent),
        written("", () => dotted(otherOwner(agent()), agent().kind, agent().project, agent().branch, agent().host)),
      ),
    ),
    when(
      () => asking().length > 0,
      () => [
        h("h2", {}, t("roster.asking")),
        each(
          h("div", { class: "card records" }),
          asking,
          (wait) => wait.id,
          (wait) => h("a", { href: waitLink(wait.peek().id) }, written("title", summary(wait.peek()))),
        ),
      ],
    ),
    part(t("roster.task"), () => agent().task),
    part(t("roster.lastMessage"), () => agent().lastMessage),
    grantList(id),
    messageLog(messages),
  );
  return h("div", { class: "conversation", "data-id": id }, reading, mayAct() && messageBar(agent, changed));
}

/**
 * @param {() => Agent} agent
 * @param {() => void} changed
 */
function controls(agent, changed) {
  const busy = () => agent().state !== "idle";
  /** @param {MouseEvent} event */
  const interrupt = (event) =>
    busy() && event.detail <= 1 && post(url`/api/agents/${agent().id}/interrupt`).catch(toastError).then(changed);
  return h(
    "div",
    { class: "actions" },
    button(t("roster.rename"), () => rename(agent()).then(changed), { class: "button quiet small" }),
    button([icon("stop"), t("roster.interrupt")], interrupt, { class: "button small", "aria-disabled": () => !busy() }),
  );
}

/** @param {Agent} agent */
const rename = ({ id, name }) =>
  openDialog(t("roster.rename"), (close) => {
    const error = signal("");
    const input = h("input", {
      name: "name",
      value: name,
      maxlength: 60,
      required: true,
      autofocus: true,
      "aria-label": t("roster.name"),
    });
    input.select();
    /** @param {SubmitEvent} event */
    const submit = (event) => {
      event.preventDefault();
      post(url`/api/agents/${id}/name`, { name: input.value }).then(close, (failure) => error.set(reason(failure)));
    };
    const save = h("button", { class: "button primary" }, t("save"));
    return h("form", { class: "rename", on: { submit } }, input, problem(error.get), h("footer", {}, save));
  });

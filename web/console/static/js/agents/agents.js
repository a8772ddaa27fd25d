// The view of agents: the list, and the one agent that the address names. None is ever chosen for the person.

import { each, h, keyed, when } from "../lib/dom.js";
import { dotted, literal } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { refreshAgents } from "../live/agents.js";
import { written } from "../shell/controls.js";
import { AGENT_DRAFT, agents } from "../state/agents.js";
import { drafts } from "../state/drafts.js";
import { otherOwner } from "../state/reach.js";
import { agentLink, route } from "../state/route.js";
import { agentPane, stateOf } from "./agent.js";

/** @import { Agent } from "../types.js" */

export function agentsPage() {
  refreshAgents();
  const none = () => agents.get()?.length === 0;
  const list = h(
    "section",
    { class: "waits", "aria-label": t("view.agents") },
    h("header", {}, h("h2", {}, t("view.agents"))),
    h(
      "div",
      { class: "lines" },
      each(
        h("div"),
        () => agents.get() ?? [],
        ({ id }) => id,
        (agent) => row(agent.get),
      ),
      when(none, () => h("p", { class: "none" }, t("roster.empty"))),
    ),
  );
  const hint = () =>
    h(
      "div",
      { class: "page" },
      h("p", { class: "muted" }, () => (none() ? "" : t("roster.choose"))),
    );
  return h(
    "div",
    { class: "panes", "data-front": () => (route.get().agent ? "stage" : "list") },
    list,
    h(
      "div",
      { id: "stage", tabindex: -1 },
      h("a", { class: "to-list", href: "/?view=agents" }, icon("back"), t("view.agents")),
      keyed(
        () => route.get().agent,
        (id) => (id ? agentPane(id) : hint()),
      ),
    ),
  );
}

/** @param {() => Agent} agent */
function row(agent) {
  const { id } = agent();
  return h(
    "a",
    { class: "row agent", href: agentLink(id), "aria-current": () => (route.get().agent === id ? "true" : null) },
    h(
      "span",
      { class: "heading" },
      h("b", { dir: "auto" }, () => literal(agent().name)),
      stateOf(agent),
    ),
    written("fine", () => dotted(otherOwner(agent()), agent().project, agent().branch)),
    written("title", () => literal(agent().task)),
    written("title muted", () => literal(agent().lastMessage)),
    h("span", { class: "drafted fine" }, () =>
      dotted(
        agent().queued > 0 && t("roster.queued", { count: agent().queued }),
        drafts.get().has(AGENT_DRAFT + id) && t("draft"),
      ),
    ),
  );
}

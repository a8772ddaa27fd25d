// The empty inbox, which shows whether a question would get through.

import { post, resource } from "../lib/api.js";
import { h, when } from "../lib/dom.js";
import { ago, dotted } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { onServerEvent, refreshWaits } from "../live/sync.js";
import { localAgents, snippet } from "../settings/agents.js";
import { channelHealth, loadChannels } from "../settings/channel-health.js";
import { deliberate } from "../shell/composer.js";
import { button, problem } from "../shell/controls.js";
import { toastError } from "../shell/toasts.js";
import { isLocal, isOperator, mayAct, mcpUrl, me, needsKey, role } from "../state/access.js";
import { agents as roster } from "../state/agents.js";
import { followSessions, sessions } from "../state/sessions.js";
import { now } from "../state/waits.js";

/** @import { Child } from "../lib/dom.js" */

const CONFIG = `{
  "mcpServers": {
    "askbridge": {
      "command": "askbridge",
      "args": ["mcp"]
    }
  }
}`;
const TEST_SESSION = "console-test";
const AGENTS_SHOWN = 3;

export function checklist() {
  followSessions();
  /** @type {import("../lib/api.js").Resource<{total: number}>} */
  const answeredTests = resource(() => `/api/history?sessionId=${TEST_SESSION}&resolution=message&limit=1`);
  onServerEvent(({ type }) => (type === "wait_responded" || type === "resync") && answeredTests.reload());
  const tested = () => Boolean(answeredTests.data.get()?.total);
  const { data, error } = loadChannels();
  const channels = () => data.get()?.channels ?? [];
  const local = isOperator() && isLocal.peek() ? localAgents() : undefined;
  const loaded = () => Boolean(sessions.get() && (data.get() || error.get()) && (!local || local.loaded()));
  const healthy = () => channels().some((channel) => channel.healthy && channel.reachesPhone);

  return h(
    "div",
    { class: "page checklist", tabindex: 0 },
    h("h1", {}, t("empty.title")),
    h("p", { class: "muted" }, t("empty.help")),
    h(
      "ol",
      // It appears whole, or its button would move as the parts came in.
      { class: "card", hidden: () => !loaded() },
      step(t("empty.agents"), () => agents().length > 0, [
        () =>
          agents().length > 0
            ? agents().slice(0, AGENTS_SHOWN).map(seen)
            : h("p", { class: "muted" }, t("empty.noAgents")),
        local?.view,
        me() && h("p", {}, h("a", { href: "/?view=settings" }, t("invite"))),
        when(
          () => me() || local?.found()?.length,
          () => h("details", {}, h("summary", {}, t("empty.byHand")), h("div", {}, config())),
          config,
        ),
      ]),
      step(t("empty.channels"), healthy, [
        problem(error.get),
        () => channels().map((channel) => h("div", { class: "channel" }, channelHealth(channel))),
        () =>
          data.get() &&
          channels().length === 0 &&
          h("p", { class: "muted" }, t(role.peek() === "member" ? "you.noChannel" : "channels.none")),
        isOperator() && h("p", {}, h("a", { href: "/?view=settings" }, t("channels.add"))),
      ]),
      mayAct() &&
        step(t("empty.try"), tested, button(t("empty.test"), deliberate(askTest), { class: "button primary" })),
    ),
  );
}

/**
 * @param {string} title
 * @param {() => boolean} done
 * @param {Child} content
 */
const step = (title, done, content) =>
  h(
    "li",
    { "data-done": done },
    h(
      "span",
      { class: "tick", role: "img", "aria-label": () => t(done() ? "empty.done" : "empty.toDo") },
      icon("check"),
    ),
    h("div", {}, h("h2", {}, title), content),
  );

/** The agents that have asked, or else those that a hook has reported. A script that asks names no agent. */
function agents() {
  const asked = (sessions.get() ?? []).filter(({ sessionId, agentName }) => agentName && sessionId !== TEST_SESSION);
  if (asked.length > 0) return asked.map((session) => ({ ...session, name: session.name || session.agentName }));
  return (roster.get() ?? []).map(({ name, project, since }) => ({ name, project, lastActivity: since }));
}

/** @param {{name: string, project?: string, lastActivity: number}} agent */
const seen = ({ name, project, lastActivity }) =>
  h(
    "p",
    {},
    name,
    h("span", { class: "muted" }, () => ` · ${dotted(project, ago(lastActivity, now.get()))}`),
  );

const config = () => [
  h("p", { class: "muted" }, t("empty.config")),
  snippet(CONFIG),
  h("p", { class: "muted" }, t(needsKey.peek() ? "empty.urlWithKey" : "empty.url"), " ", h("code", {}, mcpUrl.get)),
];

function askTest() {
  const test = { question: t("test.question"), context: t("test.context"), yesNo: true, timeoutSeconds: 600 };
  post("/api/waits", { ...test, project: "askbridge", agentName: "console", sessionId: TEST_SESSION }).then(
    refreshWaits,
    toastError,
  );
}

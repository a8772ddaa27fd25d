// The agents on the server's machine, and the buttons that put askbridge in their configs or take it out.

import { post, reason, resource } from "../lib/api.js";
import { each, h, keyed } from "../lib/dom.js";
import { dotted } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { deliberate } from "../shell/composer.js";
import { button, copyButton, problem } from "../shell/controls.js";
import { isLocal } from "../state/access.js";
import { actions, group } from "./rows.js";

/** @typedef {{target: string, name: string, displayPath: string, status: "configured" | "not-configured" | "not-found", problem?: string}} Agent */
/** @typedef {{action?: string, error?: string, note?: string, entry?: string}} Result */

/** Only an operator on the server's own machine may call this. */
export function localAgents() {
  /** @type {import("../lib/api.js").Resource<{targets: Agent[]}>} */
  const { data, error, reload } = resource(() => "/api/auto-configure-status");
  const found = () => data.get()?.targets.filter(({ status }) => status !== "not-found");
  const list = each(
    h("div", { class: "agents" }),
    () => found() ?? [],
    ({ target }) => target,
    (agent) => row(agent.get, reload),
  );
  return { view: [list, problem(error.get)], found, loaded: () => Boolean(found() || error.get()) };
}

export function agentSettings() {
  if (!isLocal.peek()) return group(t("agents"), actions("", null, t("agents.remote")));
  const { view, found } = localAgents();
  return group(
    t("agents"),
    view,
    actions("", null, () => t(found()?.length === 0 ? "agents.none" : "agents.help")),
  );
}

/**
 * @param {() => Agent} agent
 * @param {() => void} changed
 */
function row(agent, changed) {
  const { target, name, displayPath } = agent();
  const connected = () => agent().status === "configured";
  const result = signal(/** @type {Result} */ ({}));
  const flip = async () => {
    const path = connected() ? "/api/auto-unconfigure" : "/api/auto-configure";
    result.set(
      await post(path, { targets: [target] }).then(
        ({ results }) => results[0],
        (failure) => ({ error: reason(failure) }),
      ),
    );
    changed();
  };
  const said = () => {
    const { action, error, note, entry } = result.get();
    return entry ? t("agents.paste") : action && !error && dotted(t("agents.restart", { name }), fromServer(note));
  };
  const label = () => t(connected() ? "agents.disconnect" : "agents.connect");
  return h(
    "div",
    { class: "setting" },
    h(
      "div",
      { class: "channel" },
      h("b", {}, name),
      () => connected() && h("span", { class: "state", "data-state": "good" }, t("agents.connected")),
      h("p", { class: "fine" }, displayPath),
      problem(() => fromServer(result.get().error ?? agent().problem)),
      h("p", { class: "fine", role: "status" }, said),
      keyed(
        () => result.get().entry,
        (entry) => entry && snippet(entry),
      ),
    ),
    button(label, deliberate(flip), { "aria-label": () => `${label()}: ${name}` }),
  );
}

/** @param {string} config */
export const snippet = (config) =>
  h(
    "div",
    { class: "markdown" },
    h(
      "div",
      { class: "code" },
      h("pre", {}, h("code", {}, config)),
      copyButton(() => config),
    ),
  );

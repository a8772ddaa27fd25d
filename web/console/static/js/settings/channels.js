// The server's channels: their health, a test for each, and removing those that were added here.

import { post, reason, request, resource, url } from "../lib/api.js";
import { each, focus, h, keyed } from "../lib/dom.js";
import { dotted } from "../lib/format.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { every } from "../lib/timing.js";
import { onServerEvent } from "../live/sync.js";
import { button, problem } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { addChannel } from "./add-channel.js";
import { actions, group } from "./rows.js";

/** @import { Channel } from "../types.js" */

/** No event tells of a change in a channel's health. */
const HEALTH_EVERY = 10_000;

/** Keeps the list of channels current while the current effect lasts. */
export function loadChannels() {
  /** @type {import("../lib/api.js").Resource<{channels: Channel[]}>} */
  const channels = resource(() => "/api/channels");
  onServerEvent(({ type }) => (type === "settings_updated" || type === "resync") && channels.reload());
  every(HEALTH_EVERY, () => document.hidden || channels.reload());
  return channels;
}

const STATES = /** @type {const} */ ({
  ok: { dot: "sent", label: "channels.healthy" },
  failing: { dot: "failed", label: "channels.failing" },
  unknown: { dot: "queued", label: "channels.unknown" },
});

/** @param {Channel} channel */
export const channelHealth = ({ name, type, state, lastError, hint }) => [
  h("b", {}, name),
  h("span", { class: "muted" }, type),
  h("span", { class: "state", "data-state": STATES[state].dot }, t(STATES[state].label)),
  state === "failing" && h("p", { class: "fine" }, dotted(lastError, hint)),
];

export function channelSettings() {
  const { data, error, reload } = loadChannels();
  const channels = () => data.get()?.channels ?? [];
  return group(
    t("channels"),
    each(
      h("ul"),
      channels,
      ({ name, source }) => `${name} ${source}`,
      (channel) => row(channel.get, reload),
    ),
    actions(
      "",
      button(t("channels.add"), () => addChannel(channels()).then(reload, toastError), { name: "add-channel" }),
      () => t(channels().length > 0 ? "channels.help" : "channels.none"),
    ),
    problem(error.get),
  );
}

/**
 * @param {() => Channel} channel
 * @param {() => void} changed
 */
function row(channel, changed) {
  const { name, source } = channel();
  const result = signal("");
  const test = async () => {
    result.set(t("channels.testing"));
    result.set(await post(url`/api/channels/${name}/test`).then(() => t("channels.tested"), reason));
    changed();
  };
  const remove = async () => {
    if (!(await confirmed(t("channels.remove.ask", { name }), t("channels.remove.consequence"), t("channels.remove"))))
      return;
    await request("DELETE", url`/api/channels/${name}`).catch(toastError);
    focus("[name=add-channel]");
    changed();
  };
  return h(
    "li",
    { class: "setting" },
    h(
      "div",
      { class: "channel" },
      keyed(
        () => JSON.stringify(channel()),
        () => channelHealth(channel()),
      ),
      source === "file" && h("p", { class: "fine" }, t("channels.inFile")),
      h("p", { class: "fine", role: "status" }, result.get),
    ),
    h(
      "div",
      { class: "actions" },
      button(t("channels.test"), test, { "aria-label": `${t("channels.test")}: ${name}` }),
      source === "store" && button(t("channels.remove"), remove, { "aria-label": `${t("channels.remove")}: ${name}` }),
    ),
  );
}

// The server's channels, and how each is doing.

import { resource } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { every } from "../lib/timing.js";
import { onServerEvent } from "../live/sync.js";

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
export const channelHealth = ({ name, type, state, lastError, hint, quietUntil, onlyAway }) => [
  h("b", {}, name),
  h("span", { class: "muted" }, type),
  h("span", { class: "state", "data-state": STATES[state].dot }, t(STATES[state].label)),
  [
    state === "failing" && fromServer(lastError),
    fromServer(hint),
    quietUntil ? t("channels.quiet", { time: moment(quietUntil) }) : "",
    onlyAway && t("channels.onlyAway"),
  ].map((note) => note && h("p", { class: "fine" }, note)),
];

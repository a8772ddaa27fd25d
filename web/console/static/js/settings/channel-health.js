// The server's channels, and how each is doing.

import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { followSetting } from "./follow.js";

/** @import { Channel } from "../types.js" */

/** @returns {import("../lib/api.js").Resource<{channels: Channel[]}>} */
export const loadChannels = () => followSetting("/api/channels");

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

// Keeps a part of the server's settings current.

import { resource } from "../lib/api.js";
import { every } from "../lib/timing.js";
import { onServerEvent } from "../live/sync.js";

/** No event tells of a machine that has joined, or of a change in a channel's health. */
const POLL = 10_000;

/**
 * Loads a path, and keeps it current while the current effect lasts.
 * @template T
 * @param {string} path
 * @returns {import("../lib/api.js").Resource<T>}
 */
export function followSetting(path) {
  /** @type {import("../lib/api.js").Resource<T>} */
  const setting = resource(() => path);
  onServerEvent(({ type }) => (type === "settings_updated" || type === "resync") && setting.reload());
  every(POLL, () => document.hidden || setting.reload());
  return setting;
}

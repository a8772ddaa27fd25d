// The switch that says that nobody is at the desk: a person's own, or with a shared key everyone's.

import { post, resource } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { every } from "../lib/timing.js";
import { connection, onServerEvent } from "../live/sync.js";
import { me } from "../state/access.js";
import { button } from "./controls.js";
import { toastError } from "./toasts.js";

const POLL_WHILE_DOWN = 3000;

/** It shows what the server has stored, and never what was only asked for. */
export function awaySwitch() {
  /** @type {import("../lib/api.js").Resource<{away: boolean}>} */
  const { data, reload } = resource(() => "/api/away");
  onServerEvent(({ type }) => (type === "settings_updated" || type === "resync") && reload());
  every(POLL_WHILE_DOWN, () => connection() === "degraded" && reload());
  const away = () => Boolean(data.get()?.away);
  const flip = () => post("/api/away", { away: !away() }).catch(toastError).then(reload);
  return button([h("span", { class: "track" }), t("away")], flip, {
    class: "button quiet away",
    role: "switch",
    "aria-checked": away,
    title: t(me() ? "away.help.own" : "away.help"),
  });
}

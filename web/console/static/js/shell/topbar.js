import { h } from "../lib/dom.js";
import { roleName } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { connection } from "../live/sync.js";
import { unread } from "../live/unread.js";
import { isAuditor, mayAct, me, role } from "../state/access.js";
import { muted } from "../state/preferences.js";
import { openWaits } from "../state/waits.js";
import { awaySwitch } from "./away.js";
import { button, iconButton, written } from "./controls.js";
import { showCheatSheet } from "./shortcuts.js";

/** @typedef {"inbox" | "notifications" | "agents" | "history" | "sessions" | "events" | "settings"} View */

export const logo = () => h("span", { class: "logo" }, icon("logo"));

/**
 * @param {View[]} views
 * @param {() => View} current
 */
export function topBar(views, current) {
  /** @param {View} view */
  const tab = (view) =>
    h(
      "a",
      { href: view === "inbox" ? "/" : `/?view=${view}`, "aria-current": () => (current() === view ? "page" : null) },
      icon(view),
      h("span", { class: "label" }, t(`view.${view}`)),
      view === "inbox" && h("span", { class: "count" }, () => short(openWaits.get()?.length ?? 0)),
      view === "notifications" && (() => unread.get() > 0 && h("span", { class: "unread" }, short(unread.get()))),
    );
  return h(
    "header",
    { class: "topbar" },
    h("p", { class: "brand" }, logo(), h("span", {}, "askbridge")),
    h("nav", { "aria-label": t("views") }, views.map(tab)),
    mayAct() ? awaySwitch() : h("span", { class: "chip role" }, t("access.readOnly")),
    !isAuditor() && liveControls(),
    me() && signedIn(),
  );
}

function signedIn() {
  const label = t("access.as", { name: me(), role: roleName(role.peek()) });
  return h("a", { class: "person", href: "/?view=settings", title: label, "aria-label": label }, written("", me()));
}

const liveControls = () => [
  h(
    "span",
    {
      class: "connection",
      role: "status",
      "data-state": connection,
      title: () => t(`connection.${connection()}.help`),
    },
    () => t(`connection.${connection()}`),
  ),
  button(
    () => icon(muted.get() ? "muted" : "sound"),
    () => muted.set(!muted.peek()),
    {
      class: "button quiet square wide-only",
      "aria-label": t("sound.mute"),
      title: t("sound.mute"),
      "aria-pressed": muted.get,
    },
  ),
  iconButton("keyboard", t("keys.title"), showCheatSheet, { class: "button quiet square wide-only" }),
];

/** @param {number} count */
const short = (count) => (count > 99 ? "99+" : String(count));

// The console as someone who has been let in sees it.

import { agentsPage } from "../agents/agents.js";
import { inbox } from "../inbox/inbox.js";
import { focus, h, keyed } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { every } from "../lib/timing.js";
import { followAgents } from "../live/agents.js";
import { watchForNews } from "../live/alerts.js";
import { onServerEvent, stayLive } from "../live/sync.js";
import { followUnread } from "../live/unread.js";
import { checkAccess, hasPeople, isAuditor, isOperator } from "../state/access.js";
import { route } from "../state/route.js";

import { button } from "./controls.js";
import { installHint } from "./install.js";
import { onDemand } from "./on-demand.js";
import { pageShortcuts } from "./shortcuts.js";
import { topBar } from "./topbar.js";

/** @import { View } from "./topbar.js" */

const PAGES = {
  inbox,
  notifications: onDemand(async () => (await import("../pages/notifications.js")).notificationsPage),
  agents: agentsPage,
  history: onDemand(async () => (await import("../pages/history.js")).historyPage),
  sessions: onDemand(async () => (await import("../pages/sessions.js")).sessionsPage),
  events: onDemand(async () => (await import("../pages/events.js")).eventsPage),
  settings: onDemand(async () => (await import("../settings/settings.js")).settingsPage),
};

/** Nothing tells a member or an auditor that their role has changed. */
const ACCESS_EVERY = 30_000;

export function app() {
  if (!isAuditor()) {
    stayLive();
    followAgents();
    followUnread();
    watchForNews();
  }
  pageShortcuts();
  onServerEvent(({ type }) => type === "settings_updated" && checkAccess());
  every(ACCESS_EVERY, () => hasPeople.peek() && !document.hidden && checkAccess());

  const all = /** @type {View[]} */ (Object.keys(PAGES));
  /** @type {View[]} */
  const views = isAuditor() ? ["events", "settings"] : all.filter((view) => view !== "events" || isOperator());
  const current = () => views.find((view) => view === route.get().view) ?? views[0] ?? "inbox";
  return [
    button(t("skip"), () => focus("#stage"), { class: "button skip" }),
    topBar(views, current),
    installHint(),
    keyed(current, (view) => h("main", { class: view === "agents" ? "roster" : view }, PAGES[view]())),
  ];
}

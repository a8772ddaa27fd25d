// The console as someone who has been let in sees it.

import { agentsPage } from "../agents/agents.js";
import { inbox } from "../inbox/inbox.js";
import { focus, h, keyed } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { followAgents } from "../live/agents.js";
import { watchForNews } from "../live/alerts.js";
import { stayLive } from "../live/sync.js";
import { followUnread } from "../live/unread.js";
import { isOperator } from "../state/access.js";
import { route } from "../state/route.js";

import { button } from "./controls.js";
import { installHint } from "./install.js";
import { onDemand } from "./on-demand.js";
import { pageShortcuts } from "./shortcuts.js";
import { topBar } from "./topbar.js";

const PAGES = {
  inbox,
  notifications: onDemand(async () => (await import("../pages/notifications.js")).notificationsPage),
  agents: agentsPage,
  history: onDemand(async () => (await import("../pages/history.js")).historyPage),
  sessions: onDemand(async () => (await import("../pages/sessions.js")).sessionsPage),
  events: onDemand(async () => (await import("../pages/events.js")).eventsPage),
  settings: onDemand(async () => (await import("../settings/settings.js")).settingsPage),
};

export function app() {
  stayLive();
  followAgents();
  followUnread();
  watchForNews();
  pageShortcuts();

  const all = /** @type {import("./topbar.js").View[]} */ (Object.keys(PAGES));
  const views = all.filter((view) => view !== "events" || isOperator());
  const current = () => views.find((view) => view === route.get().view) ?? "inbox";
  return [
    button(t("skip"), () => focus("#stage"), { class: "button skip" }),
    topBar(views, current),
    installHint(),
    keyed(current, (view) => h("main", { class: view === "agents" ? "roster" : view }, PAGES[view]())),
  ];
}

// Which view is shown. It all lives in the query, so every view has a link.

import { focus } from "../lib/dom.js";
import { signal } from "../lib/signal.js";

export const route = signal(parse());

/**
 * Shows the view at an address, and moves the focus to it.
 * @param {string} address
 */
export function go(address) {
  history.pushState(null, "", address);
  route.set(parse());
  focus("#stage");
}

/**
 * Changes the address with no step in the browser's history, and leaves the focus alone.
 * @param {string} address
 */
export function redirect(address) {
  history.replaceState(null, "", address);
  route.set(parse());
}

/** @param {string} id */
export const waitLink = (id) => `/?wait=${encodeURIComponent(id)}`;

/** @param {string} id */
export const agentLink = (id) => `/?view=agents&agent=${encodeURIComponent(id)}`;

/** @param {import("./sessions.js").SessionRef} session */
export const sessionLink = ({ sessionId, credential }) =>
  `/?${new URLSearchParams({ view: "sessions", session: sessionId, credential })}`;

function parse() {
  const query = new URLSearchParams(location.search);
  return {
    query,
    view: query.get("view") ?? "inbox",
    wait: query.get("wait") ?? query.get("task_id") ?? "",
    agent: query.get("agent") ?? "",
    session: query.get("session") ?? "",
    credential: query.get("credential") ?? "",
  };
}

addEventListener("popstate", () => route.set(parse()));

addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href^='/']:not([target], [download])") : null;
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.getAttribute("href") ?? "/");
});

// Who this browser is to the server.

import { get, post, refusals } from "../lib/api.js";
import { signal } from "../lib/signal.js";
import { onChange, write } from "../lib/storage.js";

/** Until the server has said, the role is "unknown", or "unreachable" once asking has failed. */
export const role = signal(/** @type {"unknown" | "unreachable" | "nobody" | "viewer" | "operator"} */ ("unknown"));
export const needsKey = signal(false);
/** Whether this browser is on the server's own machine. */
export const isLocal = signal(false);
export const mcpUrl = signal("");

/** The page is built afresh when the role changes, so nothing else need follow it. */
export const isOperator = () => role.peek() === "operator";

export async function checkAccess() {
  const access = await get("/api/console/access").catch(() => undefined);
  if (access?.role === "nobody" && ["viewer", "operator"].includes(role.peek())) {
    await clearPage();
  } else if (access) {
    needsKey.set(access.needsKey);
    isLocal.set(Boolean(access.local));
    mcpUrl.set(access.mcpUrl ?? "");
    role.set(access.role);
  } else if (role.peek() === "unknown") {
    role.set("unreachable");
  }
}

/** @param {string} key */
export const signIn = (key) => post("/api/console/sign-in", { key }).then(tellEveryTab);

/** @param {() => Promise<unknown>} forget deletes what the browser has stored for this person. */
export async function signOut(forget) {
  await post("/api/console/sign-out");
  leaving = forget();
  await tellEveryTab();
}

/** @type {Promise<unknown> | undefined} */
let leaving;

/** Only a new page is sure to hold nothing of the old one: no toast, dialog, title or search. */
async function clearPage() {
  document.body.replaceChildren();
  const worker = await navigator.serviceWorker?.getRegistration().catch(() => undefined);
  for (const shown of (await worker?.getNotifications?.()) ?? []) shown.close();
  await leaving;
  history.replaceState(null, "", "/");
  location.reload();
}

function tellEveryTab() {
  write("access", Date.now());
  return checkAccess();
}

onChange((key) => key === "access" && checkAccess());
refusals.addEventListener("unauthorized", checkAccess);

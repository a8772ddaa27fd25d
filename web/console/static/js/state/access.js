// Who this browser is to the server.

import { get, post, refusals } from "../lib/api.js";
import { signal } from "../lib/signal.js";
import { onChange, write } from "../lib/storage.js";
import { claimBelongings, lockBelongings } from "./belongings.js";

/** @typedef {"unknown" | "unreachable" | "nobody" | "viewer" | "auditor" | "member" | "operator"} Role */

/** Until the server has said, the role is "unknown", or "unreachable" once asking has failed. */
export const role = signal(/** @type {Role} */ ("unknown"));
export const needsKey = signal(false);
/** Why the key that this browser had no longer lets it in. It is empty if the server cannot say, and undefined with no key. */
export const refusal = signal(/** @type {string | undefined} */ (undefined));
/** Whether the server has named people. Until it does, the console says next to nothing of them. */
export const hasPeople = signal(false);
/** Whether this browser is on the server's own machine. */
export const isLocal = signal(false);
export const mcpUrl = signal("");

let person = "";

// The page is built afresh when the role or the person changes, so nothing else need follow them.

/** The name of whoever is signed in. A shared key has none. */
export const me = () => person;
export const isOperator = () => role.peek() === "operator";
export const isAuditor = () => role.peek() === "auditor";
/** Whether they may answer, message and cancel, and not only read. */
export const mayAct = () => isOperator() || role.peek() === "member";

export async function checkAccess() {
  const access = await get("/api/console/access").catch(() => undefined);
  const inside = !["unknown", "unreachable", "nobody"].includes(role.peek());
  if (!access) {
    if (role.peek() === "unknown") role.set("unreachable");
    return;
  }
  const named = access.person ?? "";
  if (access.role === "nobody") lockBelongings();
  if (inside && (access.role !== role.peek() || named !== person)) return clearPage();
  if (access.role !== "nobody") claimBelongings(named);
  person = named;
  needsKey.set(access.needsKey);
  refusal.set(access.refusal);
  hasPeople.set(Boolean(access.hasPeople));
  isLocal.set(Boolean(access.local));
  mcpUrl.set(access.mcpUrl ?? "");
  role.set(access.role);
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

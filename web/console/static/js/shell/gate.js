// What stands in for the console until the server is there and has let this browser in.

import { reason } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { fromServer, t } from "../lib/language.js";
import { lifetime, signal } from "../lib/signal.js";
import { every } from "../lib/timing.js";
import { checkAccess, refusal, signIn } from "../state/access.js";
import { belongingsLocked } from "../state/belongings.js";
import { drafts } from "../state/drafts.js";
import { copyButton, problem } from "./controls.js";
import { logo } from "./topbar.js";

export function signInPage() {
  const why = refusal.peek();
  const error = signal(why === undefined ? "" : sentence(fromServer(why)) || t("access.lapsed"));
  const key = h("input", {
    type: "password",
    id: "key",
    name: "key",
    autocomplete: "current-password",
    required: true,
  });
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    error.set("");
    signIn(key.value).catch((failure) => error.set(sentence(reason(failure))));
  };
  return h(
    "main",
    { class: "gate" },
    logo(),
    h("h1", {}, t("access.title")),
    h("p", { class: "muted" }, t("access.help")),
    h(
      "form",
      { on: { submit } },
      h("label", { for: "key" }, t("access.key")),
      key,
      h("button", { class: "button primary" }, t("access.signIn")),
      problem(error.get),
    ),
    () => drafts.get().size > 0 && h("p", { class: "muted" }, t("access.drafts")),
  );
}

/** @param {string} text */
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function offlinePage() {
  every(2000, checkAccess);
  addEventListener("online", checkAccess, { signal: lifetime() });
  const shown = belongingsLocked() ? [] : [...drafts.peek().values()];
  const unsent = shown.filter(({ text, picked }) => text || picked.length > 0);
  return h(
    "main",
    { class: "gate" },
    logo(),
    h("h1", {}, t("offline.title")),
    h("p", { class: "muted" }, t("offline.help")),
    unsent.length > 0 && h("h2", {}, t("offline.drafts")),
    unsent.map(keptText),
  );
}

/**
 * A draft whose wait cannot be shown.
 * @param {import("../state/drafts.js").Draft} draft
 */
export const keptText = ({ title, text, picked }) =>
  h(
    "div",
    { class: "kept" },
    h("label", {}, title, h("textarea", { readonly: true, rows: 5, dir: "auto" }, text)),
    picked.length > 0 && h("p", { dir: "auto" }, t("answer.ticked", { labels: picked.join(", ") })),
    copyButton(() => text),
  );

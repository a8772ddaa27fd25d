// Pairing: whoever opens the link becomes the channel's one person.

import { ApiError, reason, request, url } from "../lib/api.js";
import { h, when } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { lifetime, signal } from "../lib/signal.js";
import { pause } from "../lib/timing.js";
import { button, problem } from "../shell/controls.js";
import { toast } from "../shell/toasts.js";
import { now } from "../state/waits.js";

/**
 * @typedef {object} Pairing
 * @property {string} id
 * @property {"waiting" | "paired" | "expired"} status
 * @property {string} link
 * @property {string} qr
 * @property {number} expiresAt
 * @property {string} [person]
 * @property {string} [problem]
 */

const RETRY = 2000;

/**
 * The pairing ends with this view. If the page goes first, nothing polls it, and so its link still pairs nobody.
 * @param {Pairing} pairing
 * @param {string} app
 * @param {() => void} done
 * @param {() => void} back
 */
export function pairingView({ id, link, qr, expiresAt }, app, done, back) {
  const [trouble, over, gone] = [signal(""), signal(false), lifetime()];
  gone.onabort = () => request("DELETE", url`/api/pairings/${id}`).catch(() => {});
  const poll = async () => {
    try {
      /** @type {Pairing} */
      const {
        status,
        person = "",
        problem = "",
      } = await request("POST", url`/api/pairings/${id}/poll`, {}, { unwanted: gone });
      trouble.set(status === "expired" ? t("pairing.expired") : fromServer(problem));
      over.set(status !== "waiting");
      if (status !== "paired") return;
      done();
      toast(t("pairing.done", { person }));
    } catch (failure) {
      trouble.set(reason(failure));
      // A refusal is final, but a reply that never came may come next time.
      if (failure instanceof ApiError && failure.status === 0) await pause(RETRY);
      else over.set(true);
    }
  };
  const help = h("p", { tabindex: -1 }, t("pairing.help", { app }));
  queueMicrotask(async () => {
    help.focus();
    while (!over.peek() && !gone.aborted) await poll();
  });
  return h(
    "div",
    { class: "pairing" },
    when(
      () => !over.get(),
      () => [
        help,
        h("img", { src: qr, alt: t("pairing.qr") }),
        h("a", { href: link, target: "_blank", rel: "noreferrer" }, link),
        h("p", { class: "fine", role: "timer" }, () => t("pairing.waiting", { time: duration(expiresAt - now.get()) })),
      ],
    ),
    problem(trouble.get),
    h("footer", {}, button(t("pairing.back"), back)),
  );
}

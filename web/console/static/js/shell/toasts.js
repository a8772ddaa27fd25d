// Short messages that take no focus. They have room of their own, so they cover no control.

import { reason } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { reportHeight } from "./room.js";

const SHOWN_FOR = 5000;
const MOST = 3;

const stack = h("div", { class: "toasts", role: "log" });
const spoken = h("div", { class: "unseen", role: "status" });
reportHeight(stack, "--toasts-height");

/** These must be in the page before a screen reader will speak what is put in them. */
export const liveRegions = [stack, spoken];

/**
 * @param {string} message
 * @param {{heading?: string, link?: string, stays?: boolean, news?: boolean}} [options] One that stays has to be dismissed.
 *   News is what the person did nothing to bring on.
 */
export function toast(message, { heading, link, stays, news } = {}) {
  const dismiss = () => element.remove();
  const element = h(
    "div",
    { class: "toast", "data-stays": stays, "data-news": news },
    h("p", { dir: "auto" }, heading && h("b", {}, heading), message),
    link && h("a", { href: link, on: { click: dismiss } }, t("view")),
    h(
      "button",
      { type: "button", class: "button quiet square", "aria-label": t("dismiss"), on: { click: dismiss } },
      icon("close"),
    ),
  );
  stack.append(element);
  if (stack.childElementCount > MOST) stack.firstElementChild?.remove();
  if (!stays) setTimeout(dismiss, SHOWN_FOR);
}

/** @param {unknown} error */
export const toastError = (error) => toast(reason(error), { stays: true });

/**
 * Tells a screen reader, and shows nothing.
 * @param {string} message
 */
export function announce(message) {
  spoken.textContent = message;
}

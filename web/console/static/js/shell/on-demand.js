// Views whose code is loaded when they are first shown, which keeps the first load small.

import { focus, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { signal, untracked } from "../lib/signal.js";
import { checkAccess } from "../state/access.js";
import { button, problem } from "./controls.js";

/** @typedef {() => import("../lib/dom.js").Child} Build */

/**
 * @param {() => Promise<Build>} load
 * @returns {Build}
 */
export function onDemand(load) {
  const [view, failed] = [signal(/** @type {Build | undefined} */ (undefined)), signal(false)];
  /** @param {Build} build */
  const show = (build) => {
    const focused = document.activeElement?.id === "stage";
    view.set(build);
    if (focused) focus("#stage");
  };
  // A browser remembers a module that failed to load, so only a reload tries it again.
  const standIn = () => {
    load().then(show, () => {
      failed.set(true);
      checkAccess(); // The sign-in may have lapsed.
    });
    return h(
      "div",
      { id: "stage", class: "page", tabindex: 0 },
      problem(() => (failed.get() ? t("error.unreachable") : "")),
      () =>
        failed.get() &&
        h(
          "p",
          {},
          button(t("reload"), () => location.reload()),
        ),
    );
  };
  return () => () => untracked(view.get() ?? standIn);
}

// "Allow for this session", and what that covers.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { deliberate } from "../shell/composer.js";
import { button } from "../shell/controls.js";

/**
 * @param {import("../types.js").Wait} wait
 * @param {import("./send.js").Sender} sender
 */
export function grantOffer({ scope }, { send, ready }) {
  if (!scope) return null;
  const { command = "", dir = "", file } = scope;
  return h(
    "div",
    { class: "choices" },
    button(
      t("grant.allow"),
      deliberate(() => send("click", "Yes", true)),
      {
        class: "choice",
        "aria-disabled": () => !ready(),
      },
    ),
    h("p", { class: "fine" }, file ? t("grant.file", { file }) : t("grant.command", { command, dir })),
  );
}

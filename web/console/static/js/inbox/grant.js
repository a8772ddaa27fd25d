// "Allow for this session", and what that covers.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { deliberate, keepCaret } from "../shell/composer.js";
import { button } from "../shell/controls.js";

/**
 * @param {import("../types.js").Wait} wait
 * @param {import("./send.js").Sender} sender
 */
export function grantOffer({ scope, commandShown }, { send, ready }) {
  if (!scope) return null;
  const { command = "", dir = "", file } = scope;
  // Said twice, a long command would crowd out the question.
  const covers = commandShown ? t("grant.thisCommand", { dir }) : t("grant.command", { command, dir });
  const allow = deliberate(() => send("click", "Yes", true));
  const look = { class: "choice", "aria-disabled": () => !ready() };
  return [
    h("div", { class: "choices", on: { mousedown: keepCaret } }, button(t("grant.allow"), allow, look)),
    h("p", { class: "fine" }, file ? t("grant.file", { file }) : covers),
  ];
}

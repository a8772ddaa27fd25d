// Where a wait stands under a rule: who may answer, who has said yes, and whom it still needs.

import { h } from "../lib/dom.js";
import { dotted } from "../lib/format.js";
import { language, t } from "../lib/language.js";
import { me } from "../state/access.js";

/** @import { Wait } from "../types.js" */

/** @param {Wait} wait */
export function rule({ approvals }) {
  if (!approvals) return null;
  const { approvers, needed, given } = approvals;
  const progress = needed > 1 && t("rule.progress", { given: given.length, needed });
  return h(
    "p",
    { class: "fine" },
    dotted(t("rule.approvers", { names: approvers.join(", ") }), progress, given.join(", ")),
  );
}

/**
 * Tells a person who has done their part, or has none, that the wait is now up to others.
 * @param {Wait} wait
 */
export function upToOthers({ approvals }) {
  if (!approvals || !me()) return null;
  const { approvers, needed, given } = approvals;
  const left = approvers.filter((name) => !given.includes(name));
  if (left.includes(me())) return null;
  const type = left.length > needed - given.length ? "disjunction" : "conjunction";
  const names = new Intl.ListFormat(language(), { type }).format(left);
  return h("p", { class: "up-to-others" }, t(given.includes(me()) ? "rule.counted" : "rule.notYours", { names }));
}

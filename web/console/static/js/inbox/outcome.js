// How a closed wait ended: by whom, where, when, and with what answer.

import { url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dotted, moment, outcome } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { openWaits } from "../state/waits.js";
import { storedFiles } from "./files.js";

/** @import { Wait } from "../types.js" */

/** @param {() => Wait} wait */
export function outcomeCard(wait) {
  const { status, resolvedAt = 0, approved } = wait();
  const ending = approved === false ? "denied" : status;
  const fate = () => {
    if (wait().stoppedWaiting) return t("outcome.unwaited");
    if (status === "answered") return t(wait().collectedAt ? "outcome.received" : "outcome.saved");
    return status !== "notified" && t("outcome.noAnswer");
  };
  return h(
    "section",
    { class: "outcome", "data-status": ending, "aria-label": t("outcome") },
    h(
      "header",
      {},
      icon(ending === "answered" || ending === "notified" ? "check" : "close"),
      h("p", { role: "status" }, h("b", {}, outcome(wait())), () =>
        dotted(moment(resolvedAt || wait().createdAt), fate()),
      ),
      h("a", { class: "button small wide-only", href: "/" }, () =>
        t(openWaits.get()?.length ? "outcome.next" : "toInbox"),
      ),
    ),
    givenAnswer(wait()),
    () => lateReplies(wait()),
  );
}

/** @param {Wait} wait */
export const lateReplies = ({ late, corrections }) => [
  replies(t("outcome.correction"), corrections),
  replies(t("outcome.late"), late),
];

/**
 * @param {string} what
 * @param {Wait["late"]} list
 */
const replies = (what, list = []) =>
  list.flatMap(({ at, by, via, message }) => [
    h("p", { class: "fine" }, dotted(what, by, via, moment(at))),
    h("p", { class: "said", dir: "auto" }, message),
  ]);

/** @param {Wait} wait */
export function givenAnswer({ id, userMessage, answers = [], images = [], files = [] }) {
  const pictures = images.map((image) => ({ ...image, image: true, url: url`/api/waits/${id}/files/${image.id}` }));
  const steps = answers.map((step) =>
    h("p", { class: "said", dir: "auto" }, h("span", { class: "muted" }, step.question), "\n", stepAnswer(step)),
  );
  return [
    steps.length > 1 ? steps : userMessage && h("p", { class: "said", dir: "auto" }, userMessage),
    storedFiles([...pictures, ...files], "thumbnails"),
  ];
}

/**
 * What was chosen, typed and attached for one question of a form.
 * @param {NonNullable<Wait["answers"]>[number]} step
 */
export function stepAnswer({ selected, answer, attached }) {
  const labels = (selected ?? []).join(", ");
  return dotted(labels, answer !== labels && answer, attached?.join(", "));
}

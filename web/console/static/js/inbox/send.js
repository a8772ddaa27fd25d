// Sends a draft as a wait's answer.

import { ApiError, post, reason, url } from "../lib/api.js";
import { t } from "../lib/language.js";
import { lifetime, signal } from "../lib/signal.js";
import { toast } from "../shell/toasts.js";
import { attachedFile, draftOf, drafts, editDraft, removeSent } from "../state/drafts.js";
import { waitLink } from "../state/route.js";
import { markClosed } from "../state/waits.js";
import { answersOf, showUnanswered } from "./form.js";
import { momentumGuard } from "./momentum.js";
import { numbered } from "./numbers.js";

/** @import { FormReply, Wait } from "../types.js" */

/** @typedef {ReturnType<typeof sender>} Sender */
/** @typedef {{slidIn: boolean, moveOn(): void}} Stage how a wait came on, and how to bring on the next. */

/**
 * @param {() => Wait} wait
 * @param {Stage} stage
 * @param {() => void} changed
 */
export function sender(wait, { slidIn, moveOn }, changed) {
  const [sending, error] = [signal(false), signal("")];
  const [shown, guard] = [lifetime(), momentumGuard(slidIn)];
  const { id } = wait();
  const idle = () => !sending.get() && wait().status === "pending";
  const ready = () => guard.settled.get() && idle();

  /**
   * @param {import("../shell/composer.js").Gesture} gesture
   * @param {string} [choice] is the option that was pressed, if one was.
   * @param {boolean} [forSession] makes an Allow last for the agent's session.
   */
  async function send(gesture, choice, forSession) {
    if (!idle() || !guard.admits(gesture)) return;
    const draft = draftOf(id);
    const { text, options } = meaning(wait(), draft, choice);
    const empty = !text.trim() && options.length === 0 && draft.files.length === 0;
    error.set(wait().questions ? showUnanswered(wait()) : empty ? t("answer.empty") : "");
    if (error.peek()) return;
    const answer = wait().questions ? { answers: answersOf(wait()) } : { message: text, options };
    sending.set(true);
    editDraft(wait(), { sent: true });
    try {
      const reply = await post(url`/api/waits/${id}/respond`, await body(answer, draft.files, forSession));
      removeSent(wait(), draft);
      acknowledge(wait(), reply);
      // A yes that needs others leaves the wait open, and what was typed meanwhile keeps it on the stage.
      if (!reply.approvals) markClosed(id);
      if (reply.approvals || drafts.peek().has(id)) sending.set(false);
      else if (!shown.aborted) moveOn();
    } catch (failure) {
      const status = failure instanceof ApiError && failure.status;
      const message = status === 0 ? t("answer.unreachable") : t("answer.refused", { reason: reason(failure) });
      // With no draft, the answer bar of a closed wait is not there to say so.
      if (shown.aborted || (status === 404 && !drafts.peek().has(id)))
        toast(message, { link: waitLink(id), stays: true });
      error.set(message);
      sending.set(false);
    }
    changed();
  }
  return { send, ready, sending, error, tooSoon: guard.refused };
}

/**
 * What a draft says: text that only gives the numbers of options chooses them.
 * @param {Wait} wait
 * @param {import("../state/drafts.js").Draft} draft
 * @param {string | undefined} choice
 */
function meaning(wait, { text, picked }, choice) {
  const named = numbered(wait, text);
  if (choice !== undefined) return { text: named.includes(choice) ? "" : text, options: [choice] };
  return { text: named.length > 0 ? "" : text, options: [...new Set([...picked, ...named])] };
}

/**
 * @param {FormReply & {answers?: FormReply[]}} answer
 * @param {string[]} files
 * @param {boolean} [forSession]
 */
async function body(answer, files, forSession) {
  if (files.length === 0) return { ...answer, forSession };
  const form = new FormData();
  if (forSession) form.append("forSession", "true");
  for (const [i, { message = "", options = [] }] of (answer.answers ?? [answer]).entries()) {
    const prefix = answer.answers ? `answers[${i}].` : "";
    form.append(`${prefix}message`, message);
    for (const label of options) form.append(`${prefix}options`, label);
  }
  for (const file of await Promise.all(files.map(attachedFile))) {
    if (!file) throw new Error(t("file.lost"));
    form.append("attachments", file);
  }
  return form;
}

/**
 * @param {Wait} wait
 * @param {{refusedFiles?: string[], approvals?: object, denied?: boolean}} reply
 */
function acknowledge({ id, interruptsAt, stoppedWaiting }, { refusedFiles, approvals, denied }) {
  if (denied) toast(t("answer.savedAsNo"), { link: waitLink(id) });
  if (refusedFiles)
    toast(refusedFiles.join("\n"), { heading: t("answer.savedWithout"), link: waitLink(id), stays: true });
  else if (interruptsAt || stoppedWaiting) toast(t("outcome.unwaited"), { link: waitLink(id), stays: true });
  else if (!denied) toast(t(approvals ? "answer.counted" : "answer.saved"), { link: waitLink(id) });
}

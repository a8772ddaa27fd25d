// Sends a draft as a wait's answer.

import { ApiError, post, reason, url } from "../lib/api.js";
import { t } from "../lib/language.js";
import { lifetime, signal } from "../lib/signal.js";
import { after } from "../lib/timing.js";
import { toast } from "../shell/toasts.js";
import { discardDraft, draftOf, drafts, editDraft, imageFile } from "../state/drafts.js";
import { go, waitLink } from "../state/route.js";
import { markClosed } from "../state/waits.js";

/** @import { Wait } from "../types.js" */

/** A wait that has only just appeared takes no answer: that click was meant for whatever was there before. */
const SETTLING = 500;

/** @typedef {ReturnType<typeof sender>} Sender */

/**
 * @param {() => Wait} wait
 * @param {() => void} changed
 */
export function sender(wait, changed) {
  const [settled, sending, error] = [signal(false), signal(false), signal("")];
  const shown = lifetime();
  const { id } = wait();
  after(SETTLING, () => settled.set(true));
  const ready = () => settled.get() && !sending.get() && wait().status === "pending";

  /** @param {string[]} [options] are the chosen labels, when they are not the ticked ones. */
  async function send(options = draftOf(id).picked) {
    if (!ready()) return;
    const { text, images } = draftOf(id);
    if (!text.trim() && options.length === 0 && images.length === 0) return error.set(t("answer.empty"));
    error.set("");
    sending.set(true);
    editDraft(wait(), { sent: true });
    try {
      const reply = await post(url`/api/waits/${id}/respond`, await body(text, options, images));
      discardDraft(id);
      acknowledge(id, reply);
      // A yes that needs others leaves the wait open.
      if (reply.approvals) sending.set(false);
      else markClosed(id);
      if (!reply.approvals && !shown.aborted) go("/");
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
  return { send, ready, sending, error };
}

/**
 * @param {string} message
 * @param {string[]} options
 * @param {string[]} images
 */
async function body(message, options, images) {
  if (images.length === 0) return { message, options };
  const form = new FormData();
  form.append("message", message);
  for (const label of options) form.append("options", label);
  for (const file of await Promise.all(images.map(imageFile))) {
    if (!file) throw new Error(t("image.lost"));
    form.append("images", file, file.name || "image");
  }
  return form;
}

/**
 * @param {string} id
 * @param {{refusedImages?: string[], approvals?: object, denied?: boolean}} reply
 */
function acknowledge(id, { refusedImages, approvals, denied }) {
  if (denied) toast(t("answer.savedAsNo"), { link: waitLink(id) });
  if (refusedImages)
    toast(refusedImages.join("\n"), { heading: t("answer.savedWithout"), link: waitLink(id), stays: true });
  else if (!denied) toast(t(approvals ? "answer.counted" : "answer.saved"), { link: waitLink(id) });
}

// Sends a draft's text to an agent as a message.

import { post, url } from "../lib/api.js";
import { draftOf, editDraft, randomKey, removeSent } from "../state/drafts.js";

/**
 * The text leaves the draft only once the server has stored it. Sent again unchanged, it makes no second message.
 * @param {string} agentId
 * @param {import("../state/drafts.js").Subject} subject is whose draft to send.
 * @param {string} [about] is the id of the wait that the message replies to.
 */
export async function tell(agentId, subject, about) {
  const draft = draftOf(subject.id);
  const key = (draft.sent && draft.key) || randomKey();
  editDraft(subject, { sent: true, key });
  await post(url`/api/agents/${agentId}/messages`, { message: draft.text, about, key });
  removeSent(subject, { ...draft, files: [] });
}

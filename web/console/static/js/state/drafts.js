// A draft for each wait, and for each agent that is being messaged.
// It is written at every keystroke, and goes only when the server has stored the answer or the person throws it away.

import { summary } from "../lib/format.js";
import { signal } from "../lib/signal.js";
import { keys, onChange, read, readFile, stored, write, writeFile } from "../lib/storage.js";

/** @import { Wait } from "../types.js" */

/**
 * @typedef {object} Draft
 * @property {string} title names the wait once the server no longer can.
 * @property {string} text
 * @property {string[]} picked
 * @property {Record<number, import("../types.js").FormReply>} [answers] are those to a form, by position.
 * @property {string[]} files are keys for `attachedFile`.
 * @property {boolean} [sent] is set when a send got no reply, and so may have arrived.
 * @property {string} [key] makes it safe to send a message again.
 */

/** @typedef {Pick<Wait, "id" | "question" | "context">} Subject what a draft is for. */

const PREFIX = "draft.";

/** @type {Draft} */
const BLANK = { title: "", text: "", picked: [], files: [] };

/** The drafts, by their subject's id. */
export const drafts = signal(/** @type {Map<string, Draft>} */ (new Map()));

/** Set while the browser refuses to store a draft, which a reload would then lose. */
export const draftsAtRisk = signal(false);

/** The files that were attached on this page. @type {Map<string, Promise<File | undefined>>} */
const attached = new Map();

/** The keys of files that only this page holds. @type {Set<string>} */
const unstored = new Set();

/** @param {string} id */
export const draftOf = (id) => drafts.get().get(id) ?? BLANK;

/**
 * @param {Subject} subject
 * @param {Partial<Draft>} change
 */
export function editDraft(subject, change) {
  const draft = { ...draftOf(subject.id), title: summary(subject), sent: false, ...change };
  const kept = draft.text || draft.picked.length > 0 || draft.files.length > 0 ? draft : null;
  draftsAtRisk.set(!write(PREFIX + subject.id, kept) || draft.files.some((key) => unstored.has(key)));
  put(subject.id, kept);
}

/**
 * Takes what the server has stored out of a draft, and leaves whatever was added while it was on its way.
 * @param {Subject} subject
 * @param {Draft} sent
 */
export function removeSent(subject, sent) {
  const { text, files } = draftOf(subject.id);
  sent.files.forEach(forgetFile);
  const added = text.startsWith(sent.text) ? text.slice(sent.text.length) : text;
  editDraft(subject, {
    text: added.trim() && added,
    picked: [],
    files: files.filter((key) => !sent.files.includes(key)),
  });
}

/** @param {string} id */
export function discardDraft(id) {
  draftOf(id).files.forEach(forgetFile);
  write(PREFIX + id, null);
  put(id, null);
}

/** Settles once their files have gone too. */
export function discardDrafts() {
  [...drafts.peek().keys()].forEach(discardDraft);
  // Writes end in the order that they began.
  return writeFile("", null);
}

export const randomKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/**
 * Adds a copy of a file to a draft, and reports whether it could be read.
 * A browser would refuse to send the file itself once it had changed, as a log soon does.
 * @param {Subject} subject
 * @param {File} file
 */
export async function attachFile(subject, file) {
  const key = `file.${randomKey()}`;
  /** @param {ArrayBuffer} bytes */
  const store = async (bytes) => {
    const copy = new File([bytes], file.name || "file", { type: file.type });
    if (!(await writeFile(key, copy))) unstored.add(key);
    return copy;
  };
  attached.set(
    key,
    file.arrayBuffer().then(store, () => undefined),
  );
  editDraft(subject, { files: [...draftOf(subject.id).files, key] });
  const readable = Boolean(await attached.get(key));
  if (!readable) removeFile(subject, key);
  if (unstored.has(key)) draftsAtRisk.set(true);
  // Another tab that saw the key too early looks again.
  write("fileStored", key);
  return readable;
}

/**
 * @param {Subject} subject
 * @param {string} key
 */
export function removeFile(subject, key) {
  editDraft(subject, { files: draftOf(subject.id).files.filter((other) => other !== key) });
  forgetFile(key);
}

/** Changes when another tab has stored a file. */
export const fileStored = stored("fileStored", "");

/**
 * Resolves once storing the file has ended, so that one which can be seen survives a reload.
 * @param {string} key
 */
export const attachedFile = (key) => attached.get(key) ?? readFile(key);

/** @param {string} key */
function forgetFile(key) {
  attached.delete(key);
  writeFile(key, null);
}

/**
 * @param {string} id
 * @param {Draft | null} draft
 */
function put(id, draft) {
  const all = new Map(drafts.peek());
  if (draft) all.set(id, draft);
  else all.delete(id);
  drafts.set(all);
}

/** @param {string} key */
function load(key) {
  if (!key.startsWith(PREFIX)) return;
  const draft = read(key);
  // A draft from before any file could be attached lists them as images.
  put(key.slice(PREFIX.length), draft && { files: draft.images, ...draft });
}

keys().forEach(load);
onChange(load);

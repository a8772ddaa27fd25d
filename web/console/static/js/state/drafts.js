// A draft for each wait. It is written at every keystroke, and goes only when the
// server has stored the answer or the person throws it away.

import { summary } from "../lib/format.js";
import { signal } from "../lib/signal.js";
import { keys, onChange, read, readFile, write, writeFile } from "../lib/storage.js";

/** @import { Wait } from "../types.js" */

/**
 * @typedef {object} Draft
 * @property {string} title names the wait once the server no longer can.
 * @property {string} text
 * @property {string[]} picked
 * @property {string[]} images are keys for `imageFile`.
 * @property {boolean} [sent] is set when a send got no reply, and so may have arrived.
 */

const PREFIX = "draft.";

/** @type {Draft} */
const BLANK = { title: "", text: "", picked: [], images: [] };

/** The drafts, by wait id. */
export const drafts = signal(/** @type {Map<string, Draft>} */ (new Map()));

/** Set while the browser refuses to store a draft, which a reload would then lose. */
export const draftsAtRisk = signal(false);

/** @type {Map<string, {file: File, written: Promise<boolean>}>} */
const attached = new Map();

/** The keys of images that only this page holds. @type {Set<string>} */
const unstored = new Set();

/** @param {string} id */
export const draftOf = (id) => drafts.get().get(id) ?? BLANK;

/**
 * @param {Wait} wait
 * @param {Partial<Draft>} change
 */
export function editDraft(wait, change) {
  const draft = { ...draftOf(wait.id), title: summary(wait), sent: false, ...change };
  const kept = draft.text || draft.picked.length > 0 || draft.images.length > 0 ? draft : null;
  draftsAtRisk.set(!write(PREFIX + wait.id, kept) || draft.images.some((key) => unstored.has(key)));
  put(wait.id, kept);
}

/**
 * Takes what the server has stored out of a draft, and leaves whatever was added while it was on its way.
 * @param {Wait} wait
 * @param {Draft} sent
 */
export function removeSent(wait, sent) {
  const { text, images } = draftOf(wait.id);
  sent.images.forEach(forgetImage);
  const added = text.startsWith(sent.text) ? text.slice(sent.text.length) : text;
  editDraft(wait, {
    text: added.trim() && added,
    picked: [],
    images: images.filter((key) => !sent.images.includes(key)),
  });
}

/** @param {string} id */
export function discardDraft(id) {
  draftOf(id).images.forEach(forgetImage);
  write(PREFIX + id, null);
  put(id, null);
}

/**
 * @param {Wait} wait
 * @param {File} file
 */
export async function attachImage(wait, file) {
  const key = `image.${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  // The write starts first, so another tab that sees the key finds the file.
  const written = writeFile(key, file);
  attached.set(key, { file, written });
  editDraft(wait, { images: [...draftOf(wait.id).images, key] });
  if (await written) return;
  unstored.add(key);
  draftsAtRisk.set(true);
}

/**
 * @param {Wait} wait
 * @param {string} key
 */
export function removeImage(wait, key) {
  editDraft(wait, { images: draftOf(wait.id).images.filter((other) => other !== key) });
  forgetImage(key);
}

/** @param {string} key */
export const imageFile = async (key) => attached.get(key)?.file ?? readFile(key);

/**
 * Is `imageFile`, once storing it has ended, so that an image which can be seen survives a reload.
 * @param {string} key
 */
export async function storedImage(key) {
  await attached.get(key)?.written;
  return imageFile(key);
}

/** @param {string} key */
function forgetImage(key) {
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
  if (key.startsWith(PREFIX)) put(key.slice(PREFIX.length), read(key));
}

keys().forEach(load);
onChange(load);

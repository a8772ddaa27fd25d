// What this browser keeps for whoever is signed in, which must not pass to the next person.

import { read, replace, write } from "../lib/storage.js";
import { discardDrafts } from "./drafts.js";

/** These are put by for when their person comes back. The theme, the language and the sound are the browser's. */
const PERSONAL = ["quickReplies", "sendKey", "readUpTo"];

/**
 * Makes what is kept this person's. Anyone else's drafts are deleted.
 * @param {string} person is empty for a shared key.
 */
export function claimBelongings(person) {
  // With no record of whose they are, they are this person's only if the sign-in has lasted.
  const previous = read("person") ?? (belongingsLocked() ? "" : person);
  write("person", person);
  write("locked", null);
  if (previous === person) return;
  discardDrafts();
  for (const key of PERSONAL) {
    write(`${key}.of.${previous}`, read(key));
    replace(key, read(`${key}.of.${person}`));
  }
}

/** A key that has stopped working leaves its drafts for its person's next sign-in. Until then they do not show. */
export const lockBelongings = () => write("locked", true);

export const belongingsLocked = () => Boolean(read("locked"));

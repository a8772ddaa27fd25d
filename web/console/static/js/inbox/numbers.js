// Choosing options by typing their numbers.

/** @import { Wait } from "../types.js" */

/** @param {Wait} wait */
export const labelsOf = (wait) => (wait.yesNo ? ["Yes", "No"] : (wait.options ?? []));

/**
 * Numbers are for a keyboard, and would be misread beside a label that starts with one.
 * @param {Wait} wait
 */
export const hasNumbers = (wait) =>
  !matchMedia("(pointer: coarse)").matches && !labelsOf(wait).some((label) => /^\s*\d/.test(label));

/**
 * The options that text gives the numbers of, such as "2" or "1, 3", if that is all it says.
 * @param {Wait} wait
 * @param {string} text
 */
export function numbered(wait, text) {
  if (!/^[1-9][\d, ]*\s*$/.test(text) || !hasNumbers(wait)) return [];
  const numbers = text.match(/\d+/g) ?? [];
  const named = numbers.flatMap((number) => labelsOf(wait)[Number(number) - 1] ?? []);
  return named.length === numbers.length && (wait.multiple || named.length === 1) ? named : [];
}

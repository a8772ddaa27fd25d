// The server writes in English, for programs and logs too, and joins an error from several parts.
// So its texts are translated here, part by part. A test finds each part in the server's source.

const BLANK = "{}";

/**
 * @param {Record<string, string>} translations by their English. Both have a {} for each value, in the same order.
 * @returns {(text: string) => string} which leaves alone what it does not know, such as another service's words.
 */
export function serverTranslator(translations) {
  // The longest goes first, since it may hold a shorter one.
  const rules = Object.entries(translations)
    .sort(([a], [b]) => b.length - a.length)
    .map(([english, translation]) => ({ parts: english.split(BLANK), translation }));
  return (text) =>
    rules.reduce((sofar, { parts, translation }) => {
      if (!parts.every((part) => sofar.includes(part))) return sofar;
      return sofar.replace(pattern(parts), (_, ...values) => translation.replaceAll(BLANK, () => values.shift()));
    }, text);
}

/** @param {string[]} parts lie between the values. A value at the end runs to the end of its line. */
function pattern(parts) {
  const source = parts.map((part) => part.replace(/[^\w\s]/g, "\\$&")).join("(.*?)");
  return new RegExp(`(?<![a-z])${source}${parts.at(-1) ? "(?![a-z])" : "$"}`, "gm");
}

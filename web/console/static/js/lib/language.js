// The page's language. English comes with the page, and another is loaded when it is wanted.

import en from "../locales/en.js";
import { serverTranslator } from "./server-texts.js";
import { signal } from "./signal.js";
import { stored } from "./storage.js";

/** Each language in its own words. */
export const LANGUAGES = { en: "English", "zh-CN": "简体中文", "zh-TW": "繁體中文" };

/** @typedef {keyof typeof LANGUAGES} Language */
/** @typedef {keyof typeof en} Phrase */
/** @typedef {{tag: Language, phrases: Record<Phrase, string>, translate(text: string): string}} Catalogue */

/** @type {Catalogue} */
const ENGLISH = { tag: "en", phrases: en, translate: (text) => text };
const inUse = signal(ENGLISH);

export const chosenLanguage = stored("language", "auto");

const browserLanguage = navigator.languages.map(match).find(Boolean) ?? "en";
const wanted = () => match(chosenLanguage.peek()) ?? browserLanguage;

/** The language in use. The page is built afresh when it changes, so nothing else need follow it. */
export const language = () => inUse.peek().tag;
export const followLanguage = () => inUse.get().tag;

/** Puts the chosen language in use. If it cannot be loaded, the page keeps the one that it has. */
export async function loadLanguage() {
  const tag = wanted();
  const catalogue = tag === "en" ? ENGLISH : await load(tag).catch(() => undefined);
  if (catalogue && tag === wanted()) inUse.set(catalogue);
}

/**
 * Returns a phrase in the language in use, with its {placeholders} filled in.
 * @param {Phrase} phrase
 * @param {Record<string, string | number>} [values]
 */
export function t(phrase, values = {}) {
  return inUse
    .peek()
    .phrases[phrase].replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language()) ?? "");
}

/** Translates what the server wrote, such as an error. */
export const fromServer = (text = "") => inUse.peek().translate(text);

/**
 * @param {string} key
 * @returns {key is Phrase}
 */
export const isPhrase = (key) => Object.hasOwn(en, key);

/**
 * @param {Language} tag
 * @returns {Promise<Catalogue>}
 */
async function load(tag) {
  const [module, texts] = await Promise.all([
    import(`../locales/${tag}.js`),
    fetch(new URL(`../locales/server.${tag}.json`, import.meta.url)).then((response) => response.json()),
  ]);
  return { tag, phrases: module.default, translate: serverTranslator(texts) };
}

/**
 * @param {string} tag
 * @returns {Language | undefined}
 */
function match(tag) {
  if (/^zh-(Hant|TW|HK|MO)/i.test(tag)) return "zh-TW";
  if (/^zh\b/i.test(tag)) return "zh-CN";
  return /^en\b/i.test(tag) ? "en" : undefined;
}

// The fields for a channel's keys. The server says which keys each type takes.

import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { select } from "../shell/controls.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {"text" | "number" | "bool" | "list" | "table"} kind
 * @property {boolean} secret
 * @property {boolean} required
 * @property {boolean} main Most people need it.
 * @property {boolean} paired Pairing finds it out.
 * @property {boolean} generated The server can make it.
 * @property {string} [example]
 */

/**
 * Returns the few fields that matter, and the rest folded away.
 * @param {Field[]} fields
 */
export function keyInputs(fields) {
  const others = fields.filter(({ main }) => !main).map((field) => input({ ...field, required: false }));
  return {
    main: fields.filter(({ main }) => main).map(input),
    more: h("details", {}, h("summary", {}, t("channels.more")), h("div", { class: "fields" }, others)),
  };
}

/**
 * A field is labelled with its key, which is its name in the config file and the docs.
 * @param {Field} field
 */
function input({ key, kind, secret, required, example }) {
  const attributes = {
    name: `key.${key}`,
    required,
    placeholder: example,
    autocomplete: secret ? "new-password" : "off",
    spellcheck: "false",
  };
  const control = {
    text: () => h("input", { ...attributes, type: secret ? "password" : "text" }),
    number: () => h("input", attributes),
    list: () => h("input", { ...attributes, placeholder: t("channels.listHint") }),
    table: () => h("textarea", { ...attributes, rows: 2, placeholder: t("channels.tableHint") }),
    bool: () =>
      select({ "": t("channels.default"), true: t("yes"), false: t("no") }, signal(""), { name: attributes.name }),
  }[kind];
  return h("label", {}, h("code", {}, key), control());
}

/**
 * Leaves out what is blank, so that the server's default applies.
 * @param {Field[]} fields
 * @param {FormData} form
 */
export function keyValues(fields, form) {
  const filled = fields
    .map((field) => ({ ...field, text: String(form.get(`key.${field.key}`)).trim() }))
    .filter(({ text }) => text);
  return Object.fromEntries(filled.map(({ key, kind, text }) => [key, parse(kind, text)]));
}

/**
 * @param {Field["kind"]} kind
 * @param {string} text
 */
function parse(kind, text) {
  if (kind === "list") return text.split(/\s*[,，]\s*/).filter(Boolean);
  if (kind !== "table") return text;
  const pairs = text.split(/\s*\n\s*/).map((line) => line.split("="));
  return Object.fromEntries(pairs.map(([name, ...value]) => [name?.trim(), value.join("=").trim()]));
}

// The fields for a channel's keys. The server says which keys each type takes, and what to call them.

import { h } from "../lib/dom.js";
import { fromServer, t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { select } from "../shell/controls.js";

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {"text" | "number" | "bool" | "list" | "table"} kind
 * @property {string} label
 * @property {string} [help]
 * @property {string[]} [choices]
 * @property {string} [blank] is what a menu calls having no value.
 * @property {boolean} secret
 * @property {boolean} required
 * @property {boolean} main Most people need it.
 * @property {boolean} paired Pairing finds it out.
 * @property {boolean} generated The server can make it.
 * @property {string} [example]
 */

/** @typedef {{type: string, version: string, keys: Record<string, unknown>, secrets: string[]}} Stored */

/**
 * Returns the fields that matter or are set, and the rest folded away.
 * @param {Field[]} fields
 * @param {Stored} [stored] is the channel that is being edited.
 */
export function keyInputs(fields, stored) {
  /** @param {Field} field */
  const shown = ({ key, main }) => main || (stored && (key in stored.keys || stored.secrets.includes(key)));
  const others = fields.filter((field) => !shown(field)).map((field) => input({ ...field, required: false }));
  return {
    main: fields.filter(shown).map((field) => input(field, stored)),
    more: h("details", {}, h("summary", {}, t("channels.more")), h("div", { class: "fields" }, others)),
  };
}

/**
 * Beside its label, a field shows its key, by which errors and the docs name it.
 * @param {Field} field
 * @param {Stored} [stored]
 */
function input(field, stored) {
  const { key, label, help, required } = field;
  const saved = stored?.secrets.includes(key);
  const element = control(field, asText(stored?.keys[key]));
  element.name = `key.${key}`;
  element.required = required && !saved;
  if (saved) element.setAttribute("placeholder", t("channels.secret.kept"));
  if (help) element.setAttribute("aria-describedby", `help-${key}`);
  return h(
    "div",
    { class: "field" },
    h("label", {}, h("span", {}, fromServer(label), " ", h("code", { class: "fine" }, key)), element),
    help && h("p", { class: "fine", id: `help-${key}` }, fromServer(help)),
    saved &&
      !required &&
      h(
        "label",
        { class: "remove" },
        h("input", { type: "checkbox", name: `remove.${key}` }),
        t("channels.secret.remove"),
      ),
  );
}

/**
 * @param {Field} field
 * @param {string} value
 */
function control({ kind, choices, blank, secret, example }, value) {
  if (kind === "bool" || choices) {
    const labels = choices
      ? Object.fromEntries(choices.map((name) => [name, name]))
      : { true: t("yes"), false: t("no") };
    return select({ "": blank ?? t("channels.default"), ...(value && { [value]: value }), ...labels }, signal(value));
  }
  const attributes = { autocomplete: secret ? "new-password" : "off", spellcheck: "false" };
  if (kind === "table") return h("textarea", { ...attributes, rows: 2, placeholder: t("channels.tableHint") }, value);
  const placeholder = kind === "list" ? t("channels.listHint") : example;
  return h("input", { ...attributes, value, placeholder, type: secret ? "password" : "text" });
}

/**
 * Returns the keys that differ from those stored, with null for one that is to go.
 * A blank field is left out, so a saved secret stays and otherwise the server's default applies.
 * @param {Field[]} fields
 * @param {FormData} form
 * @param {Stored} [stored]
 */
export function changedKeys(fields, form, stored) {
  /** @type {Record<string, unknown>} */
  const changed = {};
  for (const { key, kind } of fields) {
    const text = String(form.get(`key.${key}`)).trim();
    if (text !== asText(stored?.keys[key])) changed[key] = text ? parse(kind, text) : null;
    else if (form.has(`remove.${key}`)) changed[key] = null;
  }
  return changed;
}

/** @param {unknown} value */
export function asText(value) {
  if (Array.isArray(value)) return value.join(", ");
  if (!value || typeof value !== "object") return String(value ?? "").trim();
  return Object.entries(value)
    .map((pair) => pair.join(" = "))
    .join("\n");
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

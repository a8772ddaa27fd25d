// The dialog that edits a person: when they are off, who covers for them and, for an operator, their role.

import { request, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dotted, roleName } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { select } from "../shell/controls.js";
import { dialogForm, openDialog } from "../shell/dialog.js";
import { toast } from "../shell/toasts.js";
import { isOperator, me } from "../state/access.js";

/** @import { Person } from "../types.js" */
/** @typedef {"role" | "quietHours" | "timeZone" | "cover" | "coverAfter"} Field */

/**
 * The names of those who may be sent questions.
 * @param {Person[]} people
 */
export const answerers = (people) => people.filter(({ role }) => role !== "auditor").map(({ name }) => name);

/**
 * @param {string[]} names
 * @param {string} none is the label of choosing nobody.
 * @param {string} chosen
 */
export const personMenu = (names, none, chosen) =>
  select(
    { "": none, ...Object.fromEntries([...names, chosen].filter(Boolean).map((name) => [name, name])) },
    signal(chosen),
  );

export const roleMenu = (chosen = "member") =>
  select(Object.fromEntries(["member", "operator", "auditor"].map((role) => [role, roleName(role)])), signal(chosen));

/**
 * @param {string} name
 * @param {string} label
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {string} help
 */
export function field(name, label, control, help) {
  control.name = name;
  control.setAttribute("aria-describedby", `help-${name}`);
  return h(
    "div",
    { class: "field" },
    h("label", {}, label, control),
    h("p", { class: "fine", id: `help-${name}` }, help),
  );
}

/**
 * When someone is off, and who gets their questions then.
 * @param {Person} person
 */
export const schedule = ({ quietHours, timeZone, cover, coverAfter }) =>
  dotted(
    quietHours && t("person.quiet", { hours: `${quietHours} ${timeZone ?? ""}`.trim() }),
    cover && t(coverAfter ? "person.coveredAfter" : "person.covered", { cover, after: coverAfter ?? "" }),
  );

/** @param {{notes?: string[]}} reply */
export function showNotes({ notes = [] }) {
  if (notes.length > 0) toast(notes.map((note) => fromServer(note)).join("\n"), { stays: true });
}

/**
 * @param {Person} person
 * @param {Person[]} people
 */
export const editPerson = (person, people) =>
  openDialog(t("channels.edit.title", { name: person.name }), (close) => {
    /** @type {(name: Field, control: HTMLInputElement | HTMLSelectElement) => Element} */
    const row = (name, control) => {
      control.disabled = Boolean(person.inFile?.includes(name));
      return field(name, t(`person.${name}`), control, t(control.disabled ? "channels.inFile" : `person.${name}.help`));
    };
    const text = (value = "") =>
      h("input", { value, autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
    const [hours, zone] = [text(person.quietHours), text(person.timeZone)];
    // Someone who gives their own hours for the first time means them by this device's clock.
    const assumeZone = () => {
      zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
    };
    if (person.name === me() && !person.quietHours) hours.addEventListener("input", assumeZone, { once: true });
    const colleagues = answerers(people).filter((name) => name !== person.name);

    /** @param {HTMLFormElement} form */
    const save = async (form) => {
      // Only what was changed here is sent, so someone else's change of the rest stays.
      const changed = [...new FormData(form)].filter(
        ([name, value]) => value !== (person[/** @type {Field} */ (name)] ?? ""),
      );
      if (changed.length > 0)
        showNotes(await request("PATCH", url`/api/people/${person.name}`, Object.fromEntries(changed)));
      close();
    };
    return dialogForm(
      [
        isOperator() && row("role", roleMenu(person.role)),
        person.role !== "auditor" && [
          row("quietHours", hours),
          row("timeZone", zone),
          row("cover", personMenu(colleagues, t("person.nobody"), person.cover ?? "")),
          row("coverAfter", text(person.coverAfter)),
        ],
      ],
      { save, close, action: () => t("save") },
    );
  });

// An operator's view of the team: its people and all the keys. With no people, it is only the way to add the first.

import { ApiError, post, request, url } from "../lib/api.js";
import { each, focus, h, keyed, when } from "../lib/dom.js";
import { dotted, roleName } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { button, problem, withCommands } from "../shell/controls.js";
import { confirmed, dialogForm, openDialog } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { checkAccess, hasPeople, needsKey } from "../state/access.js";
import { snippet } from "./agents.js";
import { followSetting } from "./follow.js";
import { followKeys, keySettings, shownOnce } from "./keys.js";
import { answerers, editPerson, field, roleMenu, schedule, showNotes } from "./person-form.js";
import { actions, group, rowButton } from "./rows.js";

/** @import { Person } from "../types.js" */
/** @typedef {{welcome: {text: string}, notes?: string[]}} Welcomed */

export const teamSettings = () => when(hasPeople.get, team, () => when(needsKey.get, alone, keyless));

/** Others need keys, and only a command can give the server its first. */
const keyless = () => group(t("team"), actions("", null, t("team.keyless")));

const alone = () => keySettings(t("team"), () => [], { storedOnly: true, more: addButton(checkAccess) });

function team() {
  /** @type {import("../lib/api.js").Resource<{people: Person[], warnings?: string[]}>} */
  const { data, error, reload } = followSetting("/api/people");
  const people = () => data.get()?.people ?? [];
  const list = followKeys();
  return [
    group(
      t("people"),
      each(
        h("ul", { class: "people" }),
        people,
        ({ name, source }) => `${name} ${source}`,
        (person) => row(person.get, people, list, reload),
      ),
      actions("", addButton(reload), t("people.help")),
      () => data.get()?.warnings?.map((warning) => problem(() => fromServer(warning))),
      problem(error.get),
    ),
    keySettings(t("key.all"), () => answerers(people()), { list }),
  ];
}

/**
 * @param {() => Person} person
 * @param {() => Person[]} people
 * @param {import("./keys.js").KeyList} keys
 * @param {() => void} changed
 */
function row(person, people, keys, changed) {
  const { name, source } = person();
  const pair = () =>
    post(url`/api/people/${name}/pairing`).then(
      (reply) => openDialog(t("people.pair"), (close) => welcome(name, reply, close)),
      toastError,
    );
  const remove = async () => {
    if (!(await confirmed(t("channels.remove.ask", { name }), t("people.remove.consequence"), t("channels.remove"))))
      return;
    await request("DELETE", url`/api/people/${name}`).then(showNotes, toastError);
    focus("[name=add-person]");
    changed();
  };
  const giveKey = () =>
    post("/api/keys", { name, kind: "person", owner: name })
      .then(
        ({ secret }) => openDialog(t("people.key"), (close) => welcome(name, { welcome: { text: secret } }, close)),
        toastError,
      )
      .then(keys.reload);
  const lockedOut = () => keys.data.get()?.keys.every(({ kind, owner }) => kind !== "person" || owner !== name);
  const unpaired = () => person().role !== "auditor" && !person().channels;
  return h(
    "li",
    { class: "setting" },
    h(
      "div",
      { class: "channel" },
      h("b", { dir: "auto" }, name),
      h("span", { class: "muted" }, () => roleName(person().role)),
      h("p", { class: "fine" }, () =>
        dotted(person().channels?.join(", "), schedule(person()), source === "file" && t("key.inFile")),
      ),
      h("p", { class: "fine" }, () => withCommands(fromServer(person().hint))),
    ),
    h(
      "div",
      { class: "actions" },
      when(unpaired, () => rowButton(t("people.pair"), name, pair)),
      when(lockedOut, () => rowButton(t("people.key"), name, giveKey)),
      rowButton(t("channels.edit"), name, () => editPerson(person(), people()).then(changed)),
      source === "store" && rowButton(t("channels.remove"), name, remove),
    ),
  );
}

/** @param {() => void} changed */
const addButton = (changed) => button(t("people.add"), () => addPerson().then(changed), { name: "add-person" });

const addPerson = () =>
  openDialog(t("people.add"), (close) => {
    const added = signal(/** @type {Welcomed | undefined} */ (undefined));
    const [name, role] = [
      h("input", { required: true, autofocus: true, autocomplete: "off", autocapitalize: "none" }),
      roleMenu(),
    ];
    const [used, returning] = [signal(false), h("input", { type: "checkbox", name: "returning" })];
    // Saying that one name is the same person says nothing of another.
    name.oninput = () => used.set(false);
    const save = () =>
      post("/api/people", {
        name: name.value.trim(),
        role: role.value,
        returning: used.peek() && returning.checked,
      }).then(added.set, (failure) => {
        if (!(failure instanceof ApiError && failure.code === "name-was-used")) throw failure;
        returning.checked = false;
        used.set(true);
        throw new Error(t("people.nameUsed"));
      });
    const form = () =>
      dialogForm(
        [
          field("name", t("channels.name"), name, t("people.name.help")),
          field("role", t("person.role"), role, t("person.role.help")),
          when(used.get, () => h("label", { class: "remove" }, returning, t("people.returning"))),
        ],
        { save, close, action: () => t("replies.add") },
      );
    return keyed(added.get, (reply) => (reply ? welcome(name.value.trim(), reply, close) : form()));
  });

/**
 * @param {string} name
 * @param {Welcomed} reply
 * @param {() => void} close
 */
const welcome = (name, { welcome: { text }, notes = [] }, close) =>
  shownOnce(close, [
    h("p", {}, t("people.forward", { name })),
    snippet(text),
    notes.map((note) => h("p", { class: "fine" }, withCommands(fromServer(note)))),
  ]);

// Keys, with revoking, and inviting a machine to get one.

import { post, request, url } from "../lib/api.js";
import { each, focus, h, keyed } from "../lib/dom.js";
import { dotted, moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { button, problem } from "../shell/controls.js";
import { confirmed, dialogForm, openDialog } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { checkAccess, me } from "../state/access.js";
import { otherOwner } from "../state/reach.js";
import { snippet } from "./agents.js";
import { followSetting } from "./follow.js";
import { field, personMenu } from "./person-form.js";
import { actions, group, rowButton } from "./rows.js";

/** @import { Key } from "../types.js" */
/** @typedef {{command: string, url: string, expiresAt: number, forward?: string}} Invite */
/** @typedef {import("../lib/api.js").Resource<{keys: Key[]}>} KeyList */

/** @returns {KeyList} */
export const followKeys = () => followSetting("/api/keys");

/**
 * @param {string} title
 * @param {() => string[]} owners are those for whom this person may invite a machine.
 * @param {{storedOnly?: boolean, more?: import("../lib/dom.js").Child, list?: KeyList}} [options] more goes beside the button that invites.
 */
export function keySettings(title, owners, { storedOnly, more, list = followKeys() } = {}) {
  const { data, error, reload } = list;
  /** @param {Key["source"]} wanted */
  const from = (wanted) => (data.get()?.keys ?? []).filter(({ source }) => source === wanted);
  const keys = () => [...from("store"), ...(storedOnly ? [] : from("file"))];
  return group(
    title,
    each(
      h("ul", { class: "key-list" }),
      keys,
      (key) => JSON.stringify(key),
      (key) => row(key.peek(), reload),
    ),
    actions("", [more, button(t("invite"), () => invite(owners()).then(reload), { name: "invite" })], t("invite.help")),
    problem(error.get),
  );
}

/**
 * @param {Key} key
 * @param {() => void} changed
 */
function row(key, changed) {
  const { name, kind, project, source, current, createdAt } = key;
  const revoke = async () => {
    const consequence = t(current ? "key.revoke.current" : "key.revoke.consequence");
    if (!(await confirmed(t("key.revoke.ask", { name }), consequence, t("grant.revoke")))) return;
    await request("DELETE", url`/api/keys/${name}`).catch(toastError);
    focus("[name=invite]");
    if (current) checkAccess();
    else changed();
  };
  const origin = source === "file" ? t("key.inFile") : moment(createdAt ?? 0);
  return h(
    "li",
    { class: "setting" },
    h(
      "div",
      { class: "channel" },
      h("b", { dir: "auto" }, name),
      current && h("span", { class: "chip" }, t("key.current")),
      h("p", { class: "fine" }, dotted(t(`keyKind.${kind}`), key.owner !== name && otherOwner(key), project, origin)),
    ),
    source === "store" && rowButton(t("grant.revoke"), name, revoke),
  );
}

/** @param {string[]} owners */
const invite = (owners) =>
  openDialog(t("invite"), (close) => {
    const made = signal(/** @type {Invite | undefined} */ (undefined));
    /** @param {HTMLFormElement} form */
    const save = async (form) => made.set(await post("/api/invites", Object.fromEntries(new FormData(form))));
    const form = () =>
      dialogForm(
        [
          field(
            "name",
            t("channels.name"),
            h("input", { autocomplete: "off", autocapitalize: "none", autofocus: true }),
            t("invite.name.help"),
          ),
          // A person's invitation is always someone's: with no owner, the server takes it for theirs.
          owners.length > 0 &&
            field(
              "owner",
              t("owner"),
              personMenu(
                owners.filter((name) => name !== me()),
                me() || t("person.nobody"),
                "",
              ),
              t("invite.owner.help"),
            ),
        ],
        { save, close, action: () => t("invite.make") },
      );
    return keyed(made.get, (invitation) => (invitation ? instructions(invitation, close) : form()));
  });

/**
 * @param {Invite} invite
 * @param {() => void} close
 */
const instructions = ({ command, url: address, expiresAt, forward }, close) =>
  shownOnce(close, [
    forward && [h("p", {}, t("invite.forward")), snippet(`ssh -N -L ${new URL(address).port}:${forward} SERVER`)],
    h("p", {}, t("invite.run")),
    snippet(command),
    h("p", { class: "fine" }, t("invite.expires", { time: moment(expiresAt) })),
  ]);

/**
 * Takes a form's place in its dialog, with secrets that cannot be had again.
 * @param {() => void} close
 * @param {import("../lib/dom.js").Child} content
 */
export function shownOnce(close, content) {
  const view = h(
    "div",
    { class: "fields once", tabindex: -1 },
    content,
    h("footer", {}, button(t("empty.done"), close)),
  );
  queueMicrotask(() => view.focus({ preventScroll: true }));
  return view;
}

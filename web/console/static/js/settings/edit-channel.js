// The dialog that edits a channel in place. Its secrets stay on the server.

import { ApiError, get, request, url } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { fromServer, t } from "../lib/language.js";
import { dialogForm, openDialog } from "../shell/dialog.js";
import { channelTypes, SERVICE_PATIENCE, secretMakers } from "./channel-form.js";
import { asText, changedKeys, keyInputs } from "./channel-keys.js";

/** @import { Field, Stored } from "./channel-keys.js" */

/** @param {string} name */
export async function editChannel(name) {
  const path = url`/api/channels/${name}`;
  /** @type {[Stored, import("./add-channel.js").ChannelType[]]} */
  let [stored, types] = await Promise.all([get(path), channelTypes()]);
  const fields = types.find(({ type }) => type === stored.type)?.fields ?? [];

  await openDialog(t("channels.edit.title", { name }), (close) => {
    /** @param {HTMLFormElement} form */
    const save = async (form) => {
      const body = { version: stored.version, keys: changedKeys(fields, new FormData(form), stored) };
      try {
        await request("PATCH", path, body, { patience: SERVICE_PATIENCE }).then(close);
      } catch (failure) {
        if (!(failure instanceof ApiError && failure.status === 409)) throw failure;
        const before = stored;
        stored = await get(path);
        throw new Error(t("channels.conflict", { keys: takeIn(form, fields, before, stored) }));
      }
    };
    const { main, more } = keyInputs(fields, stored);
    return dialogForm(
      [main, secretMakers(stored.type, fields), more, h("p", { class: "fine" }, t("channels.secrets.edit"))],
      { save, close, action: () => t("save") },
    );
  });
}

/**
 * Puts someone else's changes in the fields that this person has left alone, and lists them all.
 * @param {HTMLFormElement} form
 * @param {Field[]} fields
 * @param {Stored} before
 * @param {Stored} after
 */
function takeIn(form, fields, before, after) {
  const changes = [];
  for (const { key, label } of fields) {
    const [old, theirs] = [asText(before.keys[key]), asText(after.keys[key])];
    if (old === theirs) continue;
    changes.push(`${fromServer(label)} = ${theirs || t("channels.default")}`);
    const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(`key.${key}`));
    if (field instanceof HTMLSelectElement && ![...field.options].some(({ value }) => value === theirs))
      field.add(new Option(theirs, theirs));
    if (field.value.trim() === old) field.value = theirs;
  }
  return changes.join("; ") || t("channels.conflict.secret");
}

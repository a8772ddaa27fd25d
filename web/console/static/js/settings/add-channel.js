// The dialog that adds a channel, with the help that each type has.

import { request, url } from "../lib/api.js";
import { focus, h, keyed } from "../lib/dom.js";
import { language, t } from "../lib/language.js";
import { effect, signal } from "../lib/signal.js";
import { select } from "../shell/controls.js";
import { dialogForm, openDialog } from "../shell/dialog.js";
import { channelTypes, SERVICE_PATIENCE, secretMakers } from "./channel-form.js";
import { changedKeys, keyInputs } from "./channel-keys.js";
import { pairingView } from "./pairing.js";

/** @import { Field } from "./channel-keys.js" */

/**
 * @typedef {object} ChannelType
 * @property {string} type
 * @property {Field[]} fields
 * @property {string} [label]
 * @property {Record<string, string>} [help] By language.
 * @property {string} [appLink]
 * @property {Record<string, string>} [appLabel] By language.
 */

/** @param {import("../types.js").Channel[]} existing */
export async function addChannel(existing) {
  const types = await channelTypes();
  const [type, hasChat] = [signal(types[0].type), signal(false)];
  const pairing = signal(/** @type {import("./pairing.js").Pairing | undefined} */ (undefined));
  const chosen = (name = type.peek()) => types.find((known) => known.type === name) ?? types[0];
  // A channel pairs unless it has been told its chat.
  const pairs = () => chosen(type.get()).fields.some(({ paired }) => paired) && !hasChat.get();

  await openDialog(t("channels.add"), (close) => {
    const nameInput = h("input", { name: "name", autocomplete: "off", placeholder: type.get });
    const keys = () => changedKeys(chosen().fields, new FormData(form));
    const save = async () => {
      const [name, all] = [nameInput.value.trim() || type.peek(), { ...keys(), type: type.peek() }];
      // Pairing under a name in use would replace that channel, secrets and all.
      if (existing.some((channel) => channel.name === name)) throw new Error(t("channels.nameTaken"));
      const slow = { patience: SERVICE_PATIENCE };
      if (pairs()) pairing.set(await request("POST", url`/api/channels/${name}/pairing`, all, slow));
      else await request("POST", "/api/channels", { name, keys: all }, slow).then(close);
    };
    const typeInput = select(Object.fromEntries(types.map(({ type }) => [type, type])), type, {
      name: "type",
      autofocus: true,
    });
    /** @type {HTMLFormElement} */
    const form = dialogForm(
      [
        h("label", {}, t("channels.type"), typeInput),
        h("label", {}, t("channels.name"), nameInput),
        keyed(type.get, (name) => guided(chosen(name))),
        h("p", { class: "fine" }, t("channels.secrets")),
      ],
      { save, close, action: () => t(pairs() ? "pairing.start" : "save") },
    );
    form.oninput = () => hasChat.set(chosen().fields.some(({ key, paired }) => paired && key in keys()));
    typeInput.addEventListener("change", () => hasChat.set(false));
    effect(() => form.toggleAttribute("hidden", Boolean(pairing.get())));
    const back = () => {
      pairing.set(undefined);
      focus("dialog form .primary");
    };
    return [
      form,
      keyed(pairing.get, (started) => started && pairingView(started, chosen().label ?? type.peek(), close, back)),
    ];
  });
}

/** @param {Record<string, string>} texts */
const translated = (texts) => texts[language()] ?? texts.en;

/** @param {ChannelType} channelType */
function guided({ type, fields, help, appLink, appLabel }) {
  const { main, more } = keyInputs(fields);
  return [
    appLabel && h("a", { class: "button", href: appLink, target: "_blank", rel: "noreferrer" }, translated(appLabel)),
    help && h("p", { class: "muted" }, translated(help)),
    main,
    secretMakers(type, fields),
    more,
  ];
}

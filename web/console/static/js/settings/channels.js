// The server's channels: a test for each, and editing or removing those that were added here.

import { reason, request, url } from "../lib/api.js";
import { each, focus, h, keyed } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { button, problem } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { hasPeople } from "../state/access.js";
import { addChannel } from "./add-channel.js";
import { SERVICE_PATIENCE } from "./channel-form.js";
import { channelHealth, loadChannels } from "./channel-health.js";
import { editChannel } from "./edit-channel.js";
import { actions, group, rowButton } from "./rows.js";

/** @import { Channel } from "../types.js" */

export function channelSettings() {
  const { data, error, reload } = loadChannels();
  const channels = () => data.get()?.channels ?? [];
  return group(
    t("channels"),
    each(
      h("ul"),
      channels,
      ({ name, source }) => `${name} ${source}`,
      (channel) => row(channel.get, reload),
    ),
    actions(
      "",
      button(t("channels.add"), () => addChannel(channels()).then(reload, toastError), { name: "add-channel" }),
      () => t(channels().length > 0 ? help() : "channels.none"),
    ),
    problem(error.get),
  );
}

/**
 * @param {() => Channel} channel
 * @param {() => void} changed
 */
function row(channel, changed) {
  const { name, source } = channel();
  const [result, failure, testing] = [signal(""), signal(""), signal(false)];
  const test = async () => {
    if (testing.peek()) return;
    testing.set(true);
    failure.set("");
    result.set(t("channels.testing"));
    await request("POST", url`/api/channels/${name}/test`, {}, { patience: SERVICE_PATIENCE }).catch((error) =>
      failure.set(t("channels.testFailed", { reason: reason(error) })),
    );
    result.set(failure.peek() ? "" : t("channels.tested"));
    testing.set(false);
    changed();
  };
  const edit = async () => {
    await editChannel(name).catch(toastError);
    // What the last test showed may no longer hold.
    result.set("");
    failure.set("");
    changed();
  };
  const remove = async () => {
    if (!(await confirmed(t("channels.remove.ask", { name }), t("channels.remove.consequence"), t("channels.remove"))))
      return;
    await request("DELETE", url`/api/channels/${name}`).catch(toastError);
    focus("[name=add-channel]");
    changed();
  };
  return h(
    "li",
    { class: "setting" },
    h(
      "div",
      { class: "channel" },
      keyed(
        () => JSON.stringify(channel()),
        () => channelHealth(channel()),
      ),
      source === "file" && h("p", { class: "fine" }, t("channels.inFile")),
      h("p", { class: "fine", role: "status" }, result.get),
      problem(failure.get),
    ),
    h(
      "div",
      { class: "actions" },
      rowButton(t("channels.test"), name, test),
      source === "store" && [rowButton(t("channels.edit"), name, edit), rowButton(t("channels.remove"), name, remove)],
    ),
  );
}

const help = () => (hasPeople.get() ? "channels.help.team" : "channels.help");

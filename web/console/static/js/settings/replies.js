// Quick replies: editing them, and moving them between browsers as a JSON list of strings.

import { focus, h, keyed } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { effect, signal } from "../lib/signal.js";
import { button, fileButton, iconButton, problem } from "../shell/controls.js";
import { openDialog } from "../shell/dialog.js";
import { toast } from "../shell/toasts.js";
import { ownReplies, quickReplies } from "../state/preferences.js";
import { actions, group } from "./rows.js";

export function replySettings() {
  const error = signal("");
  const add = () => {
    ownReplies.set([...quickReplies(), ""]);
    focus(".reply-editor li:last-of-type textarea");
  };
  /** @param {File[]} files */
  const load = async ([file]) => {
    const replies = await parse(file);
    error.set(replies ? "" : t("replies.badFile"));
    if (!replies) return;
    const unique = [...new Set(replies)];
    const added = unique.filter((text) => !quickReplies().includes(text));
    await openDialog(t("replies.import"), (close) => {
      /**
       * @param {string[]} all
       * @param {string} done
       */
      const keep = (all, done) => () => {
        ownReplies.set(all);
        close();
        toast(done);
      };
      const counts = { count: unique.length, added: added.length, own: quickReplies().length };
      return [
        h("p", {}, t("replies.import.ask", counts)),
        h(
          "footer",
          {},
          button(t("replies.import.replace"), keep(unique, t("replies.replaced", counts))),
          button(t("replies.import.add"), keep([...quickReplies(), ...added], t("replies.imported", counts)), {
            class: "button primary",
            autofocus: true,
          }),
        ),
      ];
    });
  };
  return group(
    t("replies"),
    h(
      "ul",
      { class: "reply-editor" },
      keyed(
        () => quickReplies().length,
        () => quickReplies().map((_, i) => editor(i)),
      ),
    ),
    actions(
      "",
      [
        button(t("replies.add"), add, { name: "add-reply" }),
        button(t("replies.export"), save),
        fileButton(t("replies.import"), { name: "replies", accept: ".json" }, load),
      ],
      t("replies.help"),
    ),
    problem(error.get),
  );
}

/** @param {number} i */
function editor(i) {
  const input = () => ownReplies.set(quickReplies().with(i, box.value));
  const box = h("textarea", { rows: 1, dir: "auto", "aria-label": t("replies.nth", { n: i + 1 }), on: { input } });
  effect(() => {
    const text = quickReplies()[i] ?? "";
    if (box.value !== text) box.value = text;
  });
  const remove = () => {
    ownReplies.set(quickReplies().toSpliced(i, 1));
    focus("[name=add-reply]");
  };
  return h("li", {}, box, iconButton("close", t("replies.remove", { n: i + 1 }), remove));
}

function save() {
  const address = URL.createObjectURL(
    new Blob([JSON.stringify(quickReplies(), null, 2)], { type: "application/json" }),
  );
  h("a", { href: address, download: "askbridge-quick-replies.json" }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/**
 * @param {File | undefined} file
 * @returns {Promise<string[] | undefined>}
 */
async function parse(file) {
  const list = await file
    ?.text()
    .then(JSON.parse)
    .catch(() => undefined);
  return Array.isArray(list) && list.every((text) => typeof text === "string") ? list : undefined;
}

// Who has a wait besides its owner, and handing it to a colleague.

import { get, post, url } from "../lib/api.js";
import { h, when } from "../lib/dom.js";
import { dotted } from "../lib/format.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { button, select } from "../shell/controls.js";
import { dialogForm, openDialog } from "../shell/dialog.js";
import { toast, toastError } from "../shell/toasts.js";
import { hasPeople, me } from "../state/access.js";
import { mayHandOver, myShare } from "../state/reach.js";

/** @import { Share, Wait } from "../types.js" */

/**
 * @param {() => Wait} wait
 * @param {() => void} changed
 */
export function sharing(wait, changed) {
  const said = () => dotted(...(wait().shares ?? []).map((share) => describe(share, wait().owner)));
  const offer = () =>
    button(t("handOver"), () => handOver(wait().id).then(changed, toastError), { class: "button quiet small" });
  return when(
    () => hasPeople.get() && (said() || mayHandOver(wait())),
    () =>
      h(
        "div",
        { class: "sharing", "data-mine": () => Boolean(myShare(wait())) },
        h("p", { role: "status" }, said),
        when(() => mayHandOver(wait()), offer),
      ),
  );
}

/**
 * @param {Share} share
 * @param {string} [owner]
 */
function describe({ person, cover, by = "" }, owner = "") {
  if (person === me()) return cover ? t("share.cover.you", { owner }) : t("share.handed.you", { by });
  return t(cover ? "share.cover" : "share.handed", { person });
}

/** @param {string} id */
async function handOver(id) {
  /** @type {{colleagues: string[]}} */
  const { colleagues } = await get(url`/api/waits/${id}/colleagues`);
  await openDialog(t("handOver"), (close) => {
    if (colleagues.length === 0) return h("p", {}, t("handOver.nobody"));
    const to = signal("");
    const save = async () => {
      await post(url`/api/waits/${id}/hand-over`, { to: to.peek() });
      close();
      toast(t("share.handed", { person: to.peek() }));
    };
    const names = { "": t("handOver.choose"), ...Object.fromEntries(colleagues.map((name) => [name, name])) };
    return dialogForm(
      [
        h("label", {}, t("handOver.to"), select(names, to, { name: "to", required: true, autofocus: true })),
        h("p", { class: "fine" }, t("handOver.help")),
      ],
      { save, close, action: () => t("handOver") },
    );
  });
}

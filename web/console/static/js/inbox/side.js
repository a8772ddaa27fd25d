// The right pane: where this wait was sent, the turns before it, and its audit.

import { post, url } from "../lib/api.js";
import { each, h, keyed, when } from "../lib/dom.js";
import { ago, dotted, moment, outcome, summary, threadTitle } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { button, written } from "../shell/controls.js";
import { toastError } from "../shell/toasts.js";
import { mayAct } from "../state/access.js";
import { seesAgentOf } from "../state/reach.js";
import { sessionLink, waitLink } from "../state/route.js";
import { sessionName } from "../state/sessions.js";
import { now } from "../state/waits.js";
import { audit } from "./audit.js";

/** @import { Readable } from "../lib/signal.js" */
/** @import { Delivery, FullWait, Row } from "../types.js" */

/**
 * @param {() => FullWait} wait
 * @param {() => void} changed
 */
export function sidePane(wait, changed) {
  const { id, sessionId, credential, createdAt } = wait();
  const session = { sessionId, credential };
  /** @param {string} channel */
  const retry = (channel) => post(url`/api/waits/${id}/deliveries/${channel}/retry`).catch(toastError).then(changed);
  return h(
    "section",
    { class: "side", "aria-label": t("side") },
    h(
      "header",
      {},
      h("h2", {}, t("side.deliveries")),
      h("span", {}, () => t("side.asked", { when: ago(createdAt, now.get()) })),
    ),
    when(
      () => wait().deliveries.length > 0,
      () =>
        each(
          h("ul", { class: "deliveries" }),
          () => wait().deliveries,
          (d) => d.channel,
          (d) => delivery(d, retry),
        ),
      () => h("p", { class: "muted" }, t("side.noDeliveries")),
    ),
    h(
      "header",
      {},
      h("h2", { dir: "auto" }, threadTitle(wait()) || t("side.earlier")),
      h("a", { href: sessionLink(session), dir: "auto" }, () => sessionName(session) || t("side.timeline")),
    ),
    when(
      () => wait().earlier.length > 0,
      () =>
        each(
          h("ol", { class: "turns" }),
          () => wait().earlier,
          (turn) => turn.id + turn.status,
          (item) => turn(item.peek()),
        ),
      () => h("p", { class: "muted" }, t(noTurns(wait()))),
    ),
    mayAct() && audit(wait),
  );
}

/**
 * @param {Readable<Delivery>} item
 * @param {(channel: string) => void} retry
 */
function delivery(item, retry) {
  const { channel } = item.peek();
  const held = () => item.get().heldUntil ?? 0;
  const again = () =>
    button(t("delivery.retry"), () => retry(channel), {
      class: "button small",
      "aria-label": `${t("delivery.retry")}: ${channel}`,
    });
  return h(
    "li",
    {},
    h("b", {}, channel),
    h("span", { class: "state", "data-state": () => item.get().state }, () =>
      t(held() ? "delivery.held" : `delivery.${item.get().state}`),
    ),
    keyed(held, (until) => until > 0 && h("p", {}, t("delivery.until", { time: moment(until) }))),
    keyed(
      () => fromServer(item.get().error),
      (error) => error && [h("p", {}, error), mayAct() && again()],
    ),
  );
}

/** @param {Row} wait */
const turn = (wait) =>
  h(
    "li",
    { "data-status": wait.status },
    h("a", { href: waitLink(wait.id) }, written("title", summary(wait))),
    wait.userMessage && h("p", { class: "said", dir: "auto" }, wait.userMessage),
    h("p", { class: "fine" }, () => dotted(outcome(wait), ago(wait.resolvedAt || wait.createdAt, now.get()))),
  );

/**
 * Why no earlier turn shows. A colleague's may be there, and be theirs alone.
 * @param {FullWait} wait
 */
function noTurns(wait) {
  if (!seesAgentOf(wait)) return "side.private";
  return wait.thread ? "thread.first" : "side.first";
}

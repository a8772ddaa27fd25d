// How long a wait has left, what happens then, and the controls that change it.

import { post, url } from "../lib/api.js";
import { h, when } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { computed } from "../lib/signal.js";
import { coalesced } from "../lib/timing.js";
import { button } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { mayAct } from "../state/access.js";
import { now, serverTime } from "../state/waits.js";

/** @import { Wait } from "../types.js" */

/** The step by which a deadline moves, and how near it must be to look urgent. */
const STEP_SECONDS = 60;

/**
 * Which clock runs out first, and the milliseconds left on it.
 * @param {Wait} wait
 * @returns {{kind: "gone" | "stopped" | "running" | "round" | "overtime" | "frozen" | "none", left: number}}
 */
function clock({ expiresAt, frozenSeconds, interruptsAt, stoppedWaiting, inRounds, overtime }) {
  if (interruptsAt) return { kind: "gone", left: Math.min(interruptsAt, expiresAt || Infinity) - now.get() };
  if (stoppedWaiting) return { kind: "stopped", left: 0 };
  if (expiresAt && overtime) return { kind: "overtime", left: expiresAt - now.get() };
  if (expiresAt) return { kind: inRounds ? "round" : "running", left: expiresAt - now.get() };
  return frozenSeconds ? { kind: "frozen", left: frozenSeconds * 1000 } : { kind: "none", left: 0 };
}

/** @param {ReturnType<typeof clock>} clock */
const urgent = ({ kind, left }) =>
  kind === "gone" || ((kind === "running" || kind === "overtime") && left < STEP_SECONDS * 1000);

/** @param {() => Wait} wait */
export function shortCountdown(wait) {
  const time = computed(() => clock(wait()));
  return h("span", { class: "left", "data-urgent": () => urgent(time.get()) }, () => {
    const { kind, left } = time.get();
    return t(`countdown.${kind}.short`, { time: duration(left) });
  });
}

/**
 * @param {() => Wait} wait
 * @param {() => void} changed
 */
export function countdown(wait, changed) {
  const time = computed(() => clock(wait()));
  return h(
    "div",
    { class: "countdown", "data-urgent": () => urgent(time.get()) },
    when(
      () => time.get().kind === "frozen",
      () => icon("pause"),
      () => icon("history"),
    ),
    h(
      "p",
      { role: "timer" },
      h("b", {}, () => t(`countdown.${time.get().kind}`, { time: duration(time.get().left) })),
      " ",
      () => t(`countdown.${time.get().kind}.then`),
    ),
    mayAct() && controls(wait, changed),
  );
}

/**
 * @param {() => Wait} wait
 * @param {() => void} changed
 */
function controls(wait, changed) {
  const { id } = wait();
  /**
   * @param {string} action
   * @param {object} [body]
   */
  const act = (action, body) => post(url`/api/waits/${id}/${action}`, body).catch(toastError).then(changed);
  const cancel = async () =>
    (await confirmed(t("cancel.ask"), t("cancel.consequence"), t("cancel.confirm"))) && act("cancel");
  const frozen = () => Boolean(wait().frozenSeconds);
  const small = { class: "button quiet small" };
  return h(
    "div",
    { class: "actions" },
    // Extending a wait that has no deadline would give it one.
    when(
      () => wait().expiresAt || frozen(),
      () => [
        button(t("countdown.extend"), () => act("extend", { seconds: STEP_SECONDS }), small),
        button(
          () => t(frozen() ? "countdown.unfreeze" : "countdown.freeze"),
          () => act(frozen() ? "unfreeze" : "freeze"),
          small,
        ),
      ],
    ),
    button(t("cancel"), cancel, small),
  );
}

/**
 * Returns what to call at each keystroke, which keeps the deadline a minute away from someone who is typing.
 * @param {() => Wait} wait
 * @param {() => void} changed
 */
export function deadlineHolder(wait, changed) {
  let extendedTo = 0;
  return coalesced(1000, async () => {
    const { id, status, expiresAt } = wait();
    if (status !== "pending" || !expiresAt || Math.max(expiresAt, extendedTo) - serverTime() > STEP_SECONDS * 1000)
      return;
    // If this fails, the next keystroke tries again.
    const reply = await post(url`/api/waits/${id}/extend`, { seconds: STEP_SECONDS }).catch(() => undefined);
    extendedTo = reply?.newExpiresAt ?? 0;
    changed();
  });
}

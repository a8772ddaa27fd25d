// The server's default time-out, and the feedback tool's countdown.

import { post, reason, resource } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { t } from "../lib/language.js";
import { effect, signal } from "../lib/signal.js";
import { onServerEvent } from "../live/sync.js";
import { problem } from "../shell/controls.js";
import { toast } from "../shell/toasts.js";
import { actions, group, setting } from "./rows.js";

const YEAR_SECONDS = 365 * 24 * 3600;

export function timeoutSettings() {
  /** @type {import("../lib/api.js").Resource<{timeoutEnabled: boolean, defaultTimeoutSeconds: number, resubmitSeconds: number}>} */
  const current = resource(() => "/api/settings");
  onServerEvent(({ type }) => (type === "settings_updated" || type === "resync") && current.reload());
  const [timeout, resubmit] = [seconds("timeout", YEAR_SECONDS), seconds("resubmit", 3600)];
  const inForce = signal("");
  // A default value gives way to whatever the person has typed.
  effect(() => {
    const settings = current.data.get();
    if (!settings) return;
    const length = settings.timeoutEnabled ? settings.defaultTimeoutSeconds : 0;
    timeout.defaultValue = String(length);
    resubmit.defaultValue = String(settings.resubmitSeconds);
    inForce.set(t("timeouts.inForce", { time: length ? duration(length * 1000) : t("countdown.none.short") }));
  });

  const error = signal("");
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    error.set("");
    const length = timeout.valueAsNumber;
    const sent = [timeout, resubmit].map((field) => ({ field, value: field.value }));
    // Only what was typed here is sent, so someone else's change of the other value stays.
    post("/api/settings", {
      ...(edited(timeout) && { timeoutEnabled: length > 0, defaultTimeoutSeconds: length }),
      ...(edited(resubmit) && { resubmitSeconds: resubmit.valueAsNumber }),
    }).then(
      () => {
        toast(t("saved"));
        // A field that has been reset follows the server again.
        if (sent.every(({ field, value }) => field.value === value)) {
          for (const { field, value } of sent) field.defaultValue = value;
          timeout.form?.reset();
        }
        current.reload();
      },
      (failure) => error.set(reason(failure)),
    );
  };
  return group(
    t("timeouts"),
    h(
      "form",
      { on: { submit } },
      setting(t("timeouts.default"), timeout, [t("timeouts.default.help"), " ", inForce.get]),
      setting(t("timeouts.resubmit"), resubmit, t("timeouts.resubmit.help")),
      actions("", h("button", { class: "button", name: "save-timeouts" }, t("save")), t("timeouts.help")),
    ),
    problem(() => error.get() || current.error.get()),
  );
}

/**
 * @param {string} name
 * @param {number} max
 */
const seconds = (name, max) => h("input", { type: "number", name, min: 0, max, required: true });

/** @param {HTMLInputElement} field */
const edited = (field) => field.value !== field.defaultValue;

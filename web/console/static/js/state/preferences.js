// Choices that belong to this browser.

import { t } from "../lib/language.js";
import { stored } from "../lib/storage.js";

/** "auto", "light" or "dark". */
export const theme = stored("theme", "auto");
/** "enter", or "modifier" for Ctrl or Cmd with Enter. */
export const sendKey = stored("sendKey", "modifier");
export const notifications = stored("notifications", true);
export const muted = stored("muted", false);
export const volume = stored("volume", 0.6);
/** The name of the person's own sound file, if there is one. */
export const soundName = stored("soundName", "");

/** null until the person edits them, so that the defaults follow the language. */
export const ownReplies = stored("quickReplies", /** @type {string[] | null} */ (null));

export const quickReplies = () => ownReplies.get() ?? [t("replies.go"), t("replies.explain"), t("replies.tests")];

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export const sendKeyName = () => (sendKey.get() === "enter" ? "Enter" : `${MODIFIER}+Enter`);

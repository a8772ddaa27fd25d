import { focus, when } from "../lib/dom.js";
import { chosenLanguage, LANGUAGES, loadLanguage, t } from "../lib/language.js";
import { page } from "../pages/paged.js";
import { button, select } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { isOperator, needsKey, signOut } from "../state/access.js";
import { discardDrafts, drafts } from "../state/drafts.js";
import { MODIFIER, sendKey, theme } from "../state/preferences.js";
import { agentSettings } from "./agents.js";
import { alertSettings } from "./alerts.js";
import { channelSettings } from "./channels.js";
import { replySettings } from "./replies.js";
import { actions, group, setting } from "./rows.js";
import { timeoutSettings } from "./timeouts.js";

export const settingsPage = () =>
  page(
    t("view.settings"),
    browserSettings(),
    isOperator() && [channelSettings(), agentSettings(), timeoutSettings()],
    alertSettings(),
    isOperator() && replySettings(),
    when(needsKey.get, accessSettings),
  );

function browserSettings() {
  const themes = { auto: t("settings.auto"), light: t("settings.light"), dark: t("settings.dark") };
  const language = {
    peek: chosenLanguage.peek,
    /** @param {string} tag */
    async set(tag) {
      chosenLanguage.set(tag);
      await loadLanguage();
      focus("[name=language]"); // The page has been built afresh.
    },
  };
  return group(
    t("settings.browser"),
    setting(t("settings.theme"), select(themes, theme, { name: "theme" })),
    setting(t("settings.language"), select({ auto: t("settings.auto"), ...LANGUAGES }, language, { name: "language" })),
    isOperator() &&
      setting(
        t("settings.sendKey"),
        select({ modifier: `${MODIFIER}+Enter`, enter: "Enter" }, sendKey, { name: "sendKey" }),
        t("settings.sendKey.help"),
      ),
  );
}

const accessSettings = () =>
  group(
    t("access"),
    actions(
      t(isOperator() ? "access.operator" : "access.viewer"),
      button(t("access.signOut"), () => leave().catch(toastError)),
    ),
  );

/** Drafts would show to whoever has this browser next, so they go too. */
async function leave() {
  const count = drafts.peek().size;
  if (
    count > 0 &&
    !(await confirmed(t("access.signOut.ask"), t("access.signOut.drafts", { count }), t("access.signOut")))
  )
    return;
  await signOut(discardDrafts);
}

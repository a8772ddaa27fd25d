import { focus, when } from "../lib/dom.js";
import { roleName } from "../lib/format.js";
import { chosenLanguage, LANGUAGES, loadLanguage, t } from "../lib/language.js";
import { page } from "../pages/paged.js";
import { button, select } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { isAuditor, isOperator, mayAct, me, needsKey, role, signOut } from "../state/access.js";
import { discardDrafts, drafts } from "../state/drafts.js";
import { MODIFIER, sendKey, theme } from "../state/preferences.js";
import { agentSettings } from "./agents.js";
import { alertSettings } from "./alerts.js";
import { channelSettings } from "./channels.js";
import { teamSettings } from "./people.js";
import { replySettings } from "./replies.js";
import { actions, group, setting } from "./rows.js";
import { timeoutSettings } from "./timeouts.js";
import { ownSettings } from "./you.js";

export const settingsPage = () =>
  page(
    t("view.settings"),
    mayAct() && me() && ownSettings(),
    browserSettings(),
    isOperator() && [channelSettings(), agentSettings(), teamSettings(), timeoutSettings()],
    !isAuditor() && alertSettings(),
    mayAct() && replySettings(),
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
    mayAct() &&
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
      signedInAs(),
      button(t("access.signOut"), () => leave().catch(toastError)),
    ),
  );

function signedInAs() {
  if (me()) return t("access.as", { name: me(), role: roleName(role.peek()) });
  if (isAuditor()) return t("access.auditor");
  return t(isOperator() ? "access.operator" : "access.viewer");
}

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

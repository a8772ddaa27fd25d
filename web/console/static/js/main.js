import { append, focus, keyed } from "./lib/dom.js";
import { chosenLanguage, followLanguage, loadLanguage } from "./lib/language.js";
import { effect } from "./lib/signal.js";
import { app } from "./shell/app.js";
import { offlinePage, signInPage } from "./shell/gate.js";
import { registerWorker } from "./shell/install.js";
import { fitAboveKeyboard } from "./shell/room.js";
import { liveRegions } from "./shell/toasts.js";
import { checkAccess, role } from "./state/access.js";
import { theme } from "./state/preferences.js";

/** @type {Partial<Record<import("./state/access.js").Role, () => import("./lib/dom.js").Child>>} */
const GATES = { unknown: () => null, unreachable: offlinePage, nobody: signInPage };

effect(() => {
  document.documentElement.dataset.theme = theme.get();
});

append(document.body, [
  keyed(followLanguage, (tag) => {
    document.documentElement.lang = tag;
    return keyed(role.get, (current) => {
      document.title = "askbridge";
      return (GATES[current] ?? app)();
    });
  }),
  liveRegions,
]);

effect(() => role.get() === "nobody" && focus("#key"));

fitAboveKeyboard();
await loadLanguage();
effect(() => chosenLanguage.get() && loadLanguage());
await checkAccess();
registerWorker();

// Tells the person of a new wait or a notification, by title, sound and system notification.

import { dotted, summary } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { effect, lifetime, untracked } from "../lib/signal.js";
import { onChange, read, write } from "../lib/storage.js";
import { announce, toast } from "../shell/toasts.js";
import { me } from "../state/access.js";
import { agentOf } from "../state/agents.js";
import { muted, notifications } from "../state/preferences.js";
import { myShare, otherOwner } from "../state/reach.js";
import { waitLink } from "../state/route.js";
import { openWaits } from "../state/waits.js";
import { playSound, wakeAudio } from "./sound.js";
import { onServerEvent } from "./sync.js";

/** Of many tabs, only the one that was last used makes a noise. This key names it. */
const SPEAKER = "speaker";
const thisTab = Math.random();
const ICON = new URL("../../icons/icon-192.png", import.meta.url).href;
const SOUND_GAP = 2000;
let soundedAt = 0;

/** Alerts the person while the current effect lasts. */
export function watchForNews() {
  speakWhenUsed();
  /** @type {Set<string> | undefined} */
  let known;
  effect(() => {
    const waits = openWaits.get()?.filter(({ forOthers }) => !forOthers);
    if (!waits) return;
    document.title = waits.length > 0 ? `(${waits.length}) askbridge` : "askbridge";
    const fresh = waits.filter((wait) => known && !known.has(occasion(wait)));
    known = new Set(waits.map(occasion));
    untracked(() => tellOfWaits(fresh));
  });
  onServerEvent(({ type, waitId = "", title, project, owner, message = "", unlisted }) => {
    if (type !== "notification" || unlisted || (me() && otherOwner({ owner }))) return;
    const heading = dotted(project, title) || t("status.notified");
    const text = heading === "askbridge" ? fromServer(message) : message;
    toast(text, { heading, link: waitLink(waitId), stays: true, news: true });
    interrupt(heading, text, waitId);
  });
}

/**
 * A wait that they already had is news again when someone hands it to them.
 * @param {import("../types.js").Wait} wait
 */
const occasion = (wait) => dotted(wait.id, myShare(wait)?.by);

/** @param {import("../types.js").Wait[]} fresh oldest first */
function tellOfWaits(fresh) {
  const [newest, wait] = [fresh.at(-1), fresh.findLast(({ quiet }) => !quiet)];
  if (newest) announce(t("alert.newWait", { question: summary(newest) }));
  if (wait)
    interrupt(
      dotted(otherOwner(wait), wait.project, wait.branch, agentOf(wait)) || "askbridge",
      summary(wait),
      wait.id,
    );
}

/**
 * @param {string} title
 * @param {string} body
 * @param {string} id
 */
async function interrupt(title, body, id) {
  if ((read(SPEAKER) ?? thisTab) !== thisTab) return;
  if (!muted.peek() && Math.abs(Date.now() - soundedAt) > SOUND_GAP) {
    soundedAt = Date.now();
    playSound();
  }
  if (document.hasFocus() || !notifications.peek() || globalThis.Notification?.permission !== "granted") return;
  // Android shows a notification only through the service worker.
  const worker = await navigator.serviceWorker?.ready;
  worker?.showNotification(title, { body, tag: id, data: waitLink(id), silent: true, icon: ICON });
}

function speakWhenUsed() {
  const options = { signal: lifetime() };
  const used = () => {
    write(SPEAKER, thisTab);
    if (!muted.peek() && navigator.userActivation.isActive) wakeAudio();
  };
  write(SPEAKER, thisTab);
  addEventListener("click", used, options);
  addEventListener("keydown", used, options);
  addEventListener("pagehide", () => read(SPEAKER) === thisTab && write(SPEAKER, null), options);
}

onChange((key) => key === SPEAKER && read(SPEAKER) === null && write(SPEAKER, thisTab));

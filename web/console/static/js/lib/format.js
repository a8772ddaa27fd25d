// Times and waits in words.

import { isPhrase, language, t } from "./language.js";

/** @import { Wait } from "../types.js" */

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return t("time.days", { days: Math.floor(hours / 24) });
  if (hours > 0) return t("time.hours", { hours, minutes: minutes % 60 });
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * How long something has lasted, in its largest unit.
 * @param {number} milliseconds
 */
export function elapsed(milliseconds) {
  const seconds = Math.max(0, milliseconds / 1000);
  const units = /** @type {const} */ ([
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ]);
  const [unit, length] = units.find(([, length]) => seconds >= length) ?? ["second", 1];
  return Math.floor(seconds / length).toLocaleString(language(), { style: "unit", unit });
}

/**
 * @param {number} then
 * @param {number} now
 */
export function ago(then, now) {
  const minutes = Math.floor((now - then) / 60_000);
  if (minutes < 1) return t("time.now");
  const words = new Intl.RelativeTimeFormat(language());
  if (minutes < 60) return words.format(-minutes, "minute");
  if (minutes < 24 * 60) return words.format(-Math.floor(minutes / 60), "hour");
  return words.format(-Math.floor(minutes / (24 * 60)), "day");
}

/**
 * @param {number | string} time
 * @param {"short" | "medium"} [timeStyle] medium has seconds.
 */
export const moment = (time, timeStyle = "short") =>
  new Date(time).toLocaleString(language(), { dateStyle: "medium", timeStyle });

/**
 * Spells out the controls that reorder text, with which one label could be made to read as another.
 * @param {string} text
 */
export const literal = (text) =>
  text.replace(/[\u202a-\u202e\u2066-\u2069]/g, (c) => `‹U+${c.charCodeAt(0).toString(16).toUpperCase()}›`);

/**
 * A question as one line of plain text. Only fences, a heading's mark, and the marks
 * around code or bold words are left out: any other star or backtick may be part of a command.
 * @param {Pick<Wait, "question" | "context">} wait
 */
export function summary(wait) {
  const start = (wait.question || wait.context).slice(0, 300);
  return literal(
    start
      .replace(/^`{3,}\w*$|^#+ (?=.*\n)/gm, "")
      .replace(/(?<![^\s(])(?:`([^`]+)`|\*\*(\p{L}[^*]*(?<![\s/]))\*\*(?!\w))/gu, "$1$2")
      .replace(/\s+/g, " ")
      .trim(),
  );
}

/** @param {number} bytes */
export function fileSize(bytes) {
  const [size, unit] = bytes < 1 << 20 ? [Math.ceil(bytes / 1024), "KiB"] : [bytes / (1 << 20), "MiB"];
  return `${size.toLocaleString(language(), { maximumFractionDigits: 1 })} ${unit}`;
}

/**
 * How a wait stands, with who closed it and where.
 * @param {Wait} wait
 */
export function outcome({ status, by, via, atDesk, approved }) {
  if (atDesk) return t(`desk.${atDesk}`);
  const what = dotted(approved === false && t("no"), t(`status.${status}`));
  if (!via) return what;
  return by ? t("outcome.byVia", { what, by, via }) : t("outcome.via", { what, via });
}

/**
 * A type from a newer server, or from an import, keeps its own spelling.
 * @param {string} type
 */
export function eventName(type) {
  const phrase = `event.${type}`;
  return isPhrase(phrase) ? t(phrase) : type;
}

/** @param {string} [role] */
export function roleName(role = "") {
  const phrase = `role.${role}`;
  return isPhrase(phrase) ? t(phrase) : role;
}

/** @param {Wait} wait */
export const threadTitle = ({ thread }) => (thread ? literal(thread.title || t("thread")) : "");

/** @param {(string | false | undefined)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

// The question itself. This is the only place where the page takes HTML, and only
// what the server's Markdown renderer wrote.

import { h } from "../lib/dom.js";
import { literal, threadTitle } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { copyButton, written } from "../shell/controls.js";
import { mayAnswer } from "../state/reach.js";
import { storedFiles } from "./files.js";

/** @param {import("../types.js").FullWait} wait */
export function question(wait) {
  const { header, titleHtml, bodyHtml, options, status, thread, labels } = wait;
  const title = h("h1", { class: titleHtml ? "markdown" : "unseen", dir: "auto" }, t("question"));
  if (titleHtml) title.innerHTML = titleHtml;
  const answerable = mayAnswer(wait) && status === "pending";
  return [
    thread && h("p", { class: "thread", title: t("thread") }, icon("sessions"), written("", threadTitle(wait))),
    header && header !== thread?.title && h("p", { class: "chip topic", dir: "auto" }, literal(header)),
    title,
    labels && labelList(labels),
    rendered(bodyHtml),
    storedFiles(wait.attachments ?? [], "attachments"),
    options &&
      !answerable &&
      h(
        "ul",
        { class: "offered", "aria-label": t("answer.options") },
        options.map((label) => h("li", { dir: "auto" }, literal(label))),
      ),
  ];
}

/** @param {string} html is from the server's Markdown renderer. */
export function rendered(html) {
  const body = h("div", { class: "markdown", dir: "auto" });
  body.innerHTML = html;
  for (const code of body.querySelectorAll("pre")) {
    const frame = h("div", { class: "code" });
    code.replaceWith(frame);
    frame.append(
      code,
      copyButton(() => code.textContent.replace(/\n$/, "")),
    );
  }
  return body;
}

/** @param {Record<string, string>} labels */
const labelList = (labels) =>
  h(
    "dl",
    { class: "labels" },
    Object.entries(labels).map(([name, value]) =>
      h("div", {}, h("dt", { dir: "auto" }, literal(name)), h("dd", { dir: "auto" }, literal(value))),
    ),
  );

// Stored files: the agent's with its question, and the person's with an answer.

import { h } from "../lib/dom.js";
import { fileSize, literal } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { written } from "../shell/controls.js";

/** @import { StoredFile } from "../types.js" */

/**
 * An image opens at its full size, and any other file downloads.
 * @param {StoredFile[]} files
 * @param {"attachments" | "thumbnails"} look
 */
export function storedFiles(files, look) {
  /** @param {StoredFile} file */
  const link = (file) =>
    file.image
      ? h(
          "a",
          { href: file.url, target: "_blank", title: file.name },
          h("img", { src: file.url, alt: file.name || t("image"), loading: "lazy" }),
        )
      : h("a", { class: "file", href: file.url, download: file.name }, fileLabel(file));
  return files.length > 0 && h("div", { class: look }, files.map(link));
}

/** @param {{name?: string, size: number}} file */
export const fileLabel = ({ name = "", size }) => [
  icon("file"),
  h("span", {}, written("title", literal(name)), h("span", { class: "fine" }, fileSize(size))),
];

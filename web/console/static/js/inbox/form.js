// A form's questions, on one page. They are sent together.

import { h } from "../lib/dom.js";
import { dotted, literal } from "../lib/format.js";
import { t } from "../lib/language.js";
import { effect } from "../lib/signal.js";
import { written } from "../shell/controls.js";
import { draftOf, editDraft } from "../state/drafts.js";
import { mayAnswer } from "../state/reach.js";

/** @import { FormQuestion, FormReply, Wait } from "../types.js" */

/**
 * The answer to a question. One that has not been touched here follows what is answered in a chat.
 * @param {Wait} wait
 * @param {number} i
 * @returns {Required<FormReply>}
 */
function answerAt({ id, progress }, i) {
  return { message: "", options: [], attached: [], ...(draftOf(id).answers?.[i] ?? progress?.[i]) };
}

/** @param {Wait} wait */
export const answersOf = (wait) => (wait.questions ?? []).map((_, i) => answerAt(wait, i));

/**
 * Moves the focus to the first question with no answer, and says which that is. Returns "" if there is none.
 * @param {Wait} wait
 */
export function showUnanswered(wait) {
  const at = answersOf(wait).findIndex((a) => !a.message.trim() && a.options.length + a.attached.length === 0);
  const step = document.querySelectorAll(".step")[at];
  step?.scrollIntoView({ block: "nearest" });
  step?.querySelector("textarea")?.focus({ preventScroll: true });
  return at < 0 ? "" : t("form.unanswered", { n: at + 1 });
}

/**
 * An answered form shows its questions in its outcome, and here only to keep a draft in sight.
 * @param {() => Wait} wait
 * @param {() => void} typed
 */
export function formFields(wait, typed) {
  const hidden = () => wait().status === "answered" && !draftOf(wait().id).answers;
  const steps = wait().questions?.map((question, i) => step(wait, question, i));
  return steps && h("div", { class: "form", hidden, on: { input: typed } }, steps);
}

/**
 * @param {() => Wait} wait
 * @param {FormQuestion} question
 * @param {number} i
 */
function step(wait, { question, header, options = [], multiple }, i) {
  const answer = () => answerAt(wait(), i);
  const locked = () => !mayAnswer(wait()) || wait().status !== "pending";
  /** @param {FormReply} change */
  const edit = (change) => editAnswer(wait(), i, { message: answer().message, options: answer().options, ...change });

  /** @param {{label: string, description?: string}} option has no label if it stands for none of the others. */
  const choice = ({ label, description }) => {
    const change = () => {
      const others = multiple ? answer().options.filter((other) => other !== label) : [];
      edit({ options: input.checked && label ? [...others, label] : others });
    };
    const type = multiple ? "checkbox" : "radio";
    const input = h("input", { type, name: `step${i}`, disabled: locked, on: { change } });
    effect(() => {
      const { options: chosen, message } = answer();
      input.checked = label ? chosen.includes(label) : chosen.length === 0 && (input.checked || message !== "");
    });
    const about = description && written("fine", literal(description));
    return h(
      "label",
      { class: "choice" },
      input,
      h("span", { class: "label", dir: "auto" }, literal(label) || t("form.other"), about),
    );
  };

  const box = h("textarea", {
    rows: 1,
    dir: "auto",
    readonly: locked,
    "aria-labelledby": `step${i}`,
    placeholder: t(options.length > 0 ? "form.ownWords" : "form.hint"),
    on: { input: () => edit({ message: box.value }) },
  });
  effect(() => {
    // Setting the same value would still end a composition and move the caret.
    const { message } = answer();
    if (box.value !== message) box.value = message;
  });

  const place = t("form.step", { n: i + 1, count: wait().questions?.length ?? 0 });
  return h(
    "fieldset",
    { class: "step" },
    h(
      "legend",
      {},
      written("fine", dotted(header && literal(header), place, multiple && t("form.chooseAny"))),
      h("b", { id: `step${i}`, dir: "auto" }, literal(question)),
    ),
    options.map(choice),
    options.length > 0 && !multiple && choice({ label: "" }),
    box,
    () => answer().attached.length > 0 && written("fine", t("form.attached", { names: answer().attached.join(", ") })),
  );
}

/**
 * The draft's text is kept as the answers would read, for whatever shows or copies a draft.
 * @param {Wait} wait
 * @param {number} at
 * @param {FormReply} answer
 */
function editAnswer(wait, at, answer) {
  const answers = { ...draftOf(wait.id).answers, [at]: answer };
  const parts = answersOf(wait).map((before, i) => {
    const { options = [], message } = answers[i] ?? before;
    return [`${i + 1}. ${wait.questions?.[i]?.question}`, options.join(", "), message].filter(Boolean).join("\n");
  });
  editDraft(wait, { answers, text: parts.join("\n\n") });
}

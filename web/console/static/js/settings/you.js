// A person's own settings: their quiet hours and cover and, for a member, their machines.

import { post } from "../lib/api.js";
import { h, when } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { problem } from "../shell/controls.js";
import { toastError } from "../shell/toasts.js";
import { isOperator, me } from "../state/access.js";
import { followSetting } from "./follow.js";
import { keySettings } from "./keys.js";
import { editPerson, schedule } from "./person-form.js";
import { actions, group, rowButton, setting, toggle } from "./rows.js";

/** @import { Resource } from "../lib/api.js" */
/** @import { Person } from "../types.js" */

export function ownSettings() {
  /** @type {Resource<{people: Person[]}>} */
  const team = followSetting("/api/people");
  /** @type {Resource<{on: boolean}>} */
  const cover = followSetting("/api/cover");
  const people = () => team.data.get()?.people ?? [];
  const self = () => people().find(({ name }) => name === me());
  const covered = {
    get: () => Boolean(cover.data.get()?.on),
    /** @param {boolean} on */
    set: (on) => post("/api/cover", { on }).catch(toastError).then(cover.reload),
  };
  /** @param {() => Person} person */
  const rows = (person) => [
    actions(t("you.channels"), null, () => person().channels?.join(", ") ?? t("you.noChannel")),
    actions(
      t("you.schedule"),
      rowButton(t("channels.edit"), t("you.schedule"), () => editPerson(person(), people()).then(team.reload)),
      () => schedule(person()) || t("you.schedule.none"),
    ),
    when(
      () => person().cover,
      () =>
        setting(t("you.cover"), toggle(covered, "covered"), () => t("you.cover.help", { cover: person().cover ?? "" })),
    ),
  ];
  return [
    group(
      t("you", { name: me() }),
      when(self, () =>
        h(
          "div",
          {},
          rows(() => self() ?? { name: me() }),
        ),
      ),
      problem(team.error.get),
    ),
    // An operator finds their own among everyone's keys.
    !isOperator() && keySettings(t("you.keys"), () => []),
  ];
}

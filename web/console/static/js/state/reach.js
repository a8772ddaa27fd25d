// How the person who is signed in stands to a wait. The server decides; this only keeps the page from offering what it would refuse.

import { mayAct, me, role } from "./access.js";

/** @import { Wait } from "../types.js" */

/**
 * A shared key is still offered the box, since the refusal tells it to sign in as a person.
 * @param {Wait} wait
 */
export const mayAnswer = ({ approvals }) => mayAct() && (!me() || !approvals || approvals.approvers.includes(me()));

/** @param {Wait} wait */
export const mayHandOver = ({ approvals }) => mayAct() && (!approvals || approvals.approvers.includes(me()));

/**
 * The owner's name, if it is a colleague's.
 * @param {{owner?: string}} owned
 */
export const otherOwner = ({ owner = "" }) => (owner === me() ? "" : owner);

/**
 * A member who has a colleague's wait has that wait alone, and can neither message its agent nor give it a grant.
 * @param {Wait} wait
 */
export const seesAgentOf = (wait) => role.peek() !== "member" || !otherOwner(wait);

/**
 * A member's Cancel all leaves the waits that they only approve or cover.
 * @param {Wait} wait
 */
export const inCancelAll = ({ owner, approvals }) => role.peek() !== "member" || (owner ? owner === me() : !approvals);

/**
 * Why they were given the wait, if they were.
 * @param {Wait} wait
 */
export const myShare = ({ shares }) => shares?.find(({ person }) => person === me());

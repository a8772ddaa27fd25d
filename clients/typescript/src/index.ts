export { Client } from "./client.js";
export { AskbridgeError, Canceled, Expired, Interrupted, Refused, Unreachable } from "./errors.js";
export type * from "./types.js";

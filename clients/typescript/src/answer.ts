import { receivedFile, type StoredFile } from "./download.js";
import { AskbridgeError, Canceled, Expired, Interrupted } from "./errors.js";
import type { Server } from "./server.js";
import type { Answer } from "./types.js";

/** How a wait stands, as the server says it. */
export interface Result {
  status: string;
  waitId: string;
  answer: string;
  selected: string[];
  note?: string;
  approved?: boolean;
  answers?: { question: string; answer: string; selected: string[]; attached?: string[] }[];
  images: { name?: string; mimeType: string; data: string }[];
  files?: StoredFile[];
  by: string;
  via: string;
  answeredAt: number;
}

/** Returns the answer in a closed wait's result, or throws how it ended without one. */
export function readAnswer(server: Server, result: Result): Answer {
  const { status, waitId, selected, approved, by, via, note = "", answers = [], files = [] } = result;
  if (status === "expired") throw new Expired("nobody answered before the deadline");
  if (status === "canceled") throw new Canceled("the wait was canceled");
  if (status === "interrupted") throw new Interrupted("the wait was interrupted; ask again");
  if (status !== "answered") {
    throw new AskbridgeError(`the server gave the unknown status ${status}; check the address, or update this client`);
  }
  return {
    waitId,
    text: result.answer,
    selected,
    note,
    approved,
    answers: answers.map((answer) => ({ ...answer, attached: answer.attached ?? [] })),
    images: result.images.map(({ name = "", mimeType, data }) => ({
      name,
      mimeType,
      data: Buffer.from(data, "base64"),
    })),
    files: files.map((file) => receivedFile(server, waitId, file)),
    by,
    via,
    answeredAt: new Date(result.answeredAt),
  };
}

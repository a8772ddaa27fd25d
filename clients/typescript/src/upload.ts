import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { AskbridgeError } from "./errors.js";
import type { Attachment } from "./types.js";

type Chunks = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

/** A request's body, which can be sent any number of times. */
export interface Body {
  type: string;
  chunks(): Chunks;
}

export function json(fields: object): Body {
  const text = JSON.stringify(fields);
  return { type: "application/json", chunks: () => [text] };
}

/** Returns the fields as JSON, or with any files as a multipart form that streams them. */
export async function withFiles(fields: object, attachments: readonly Attachment[] = []): Promise<Body> {
  if (!Array.isArray(attachments)) throw new AskbridgeError("attachments must be an array");
  if (attachments.length === 0) return json(fields);
  const text = JSON.stringify(fields);
  const files = await Promise.all(attachments.map(source));
  const boundary = randomUUID();
  const part = `--${boundary}\r\nContent-Disposition: form-data; name=`;
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    async *chunks() {
      yield `${part}"json"\r\n\r\n${text}\r\n`;
      for (const file of files) {
        const name = Buffer.from(file.name).toString("hex").replace(/../g, "%$&");
        yield `${part}"attachments"; filename*=UTF-8''${name}\r\n\r\n`;
        yield* file.chunks();
        yield "\r\n";
      }
      yield `--${boundary}--\r\n`;
    },
  };
}

async function source(file: Attachment): Promise<{ name: string; chunks(): Chunks }> {
  if (typeof file !== "string") {
    if (!file.name || file.data == null) throw new AskbridgeError("an attachment must be a path, or { name, data }");
    return { name: file.name, chunks: () => [file.data] };
  }
  const fail = (cause: unknown): never => {
    throw new AskbridgeError(`cannot attach ${file}: ${cause instanceof Error ? cause.message : cause}`);
  };
  const path = resolve(file);
  const info = await stat(path).catch(fail);
  if (!info.isFile()) fail("it is not a regular file");
  if (info.size === 0) fail("it is empty");
  return {
    name: basename(path),
    async *chunks() {
      try {
        // The size is fixed, so a log that is still growing is the same file in each attempt.
        yield* createReadStream(path, { end: info.size - 1 });
      } catch (cause) {
        fail(cause);
      }
    },
  };
}

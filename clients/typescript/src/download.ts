import { randomUUID } from "node:crypto";
import { rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Unreachable } from "./errors.js";
import { LATE_MS, RETRY_PAUSE_MS, type Server } from "./server.js";
import type { ReceivedFile } from "./types.js";

/** A file as the server lists it. */
export type StoredFile = Pick<ReceivedFile, "name" | "type" | "size" | "text"> & { id: string };

export function receivedFile(server: Server, waitId: string, { id, name, type, size, text }: StoredFile): ReceivedFile {
  const chunks = () => download(server, `/api/waits/${waitId}/files/${id}`, size);
  async function save(path: string) {
    const draft = join(dirname(path), `.askbridge-${randomUUID()}`);
    try {
      await writeFile(draft, chunks(), { flag: "wx" });
      await rename(draft, path);
    } finally {
      await rm(draft, { force: true });
    }
  }
  return { name, type, size, text, chunks, save, read: () => buffer(chunks()) };
}

/** Streams a file. After a break it starts again, and skips the bytes that it has already given. */
async function* download(server: Server, path: string, size: number): AsyncGenerator<Uint8Array> {
  let given = 0;
  for (let giveUp: number | undefined; given < size; ) {
    let read = 0;
    try {
      for await (const chunk of server.stream(path, {})) {
        read += chunk.length;
        if (read <= given) continue;
        yield chunk.subarray(given - read);
        [given, giveUp] = [read, undefined];
      }
      if (given < size) throw new Unreachable("the file was cut short");
    } catch (error) {
      giveUp ??= performance.now() + LATE_MS;
      if (!(error instanceof Unreachable) || performance.now() >= giveUp) throw error;
      await sleep(RETRY_PAUSE_MS);
    }
  }
}

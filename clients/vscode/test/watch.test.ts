import assert from "node:assert/strict";
import { EventEmitter, on } from "node:events";
import { type TestContext, test } from "node:test";
import { Server } from "../src/server";
import { type State, summary, watch } from "../src/watch";
import { KEY, Rig } from "./rig";

/** Watches a new server. `until` reads states up to the first that fits, and `fresh` gathers the new waits. */
async function follow(t: TestContext, key: string | ((rig: Rig) => Promise<string>)) {
  const [rig, stop, reports] = [new Rig(), new AbortController(), new EventEmitter()];
  await rig.start();
  const secret = typeof key === "string" ? key : await key(rig);
  const states = on(reports, "state");
  const watching = watch(new Server(`${rig.url}/`, secret), stop.signal, (state) => reports.emit("state", state));
  t.after(async () => {
    stop.abort();
    await watching;
    await rig.close();
  });
  const fresh: string[] = [];
  async function until(kind: State["kind"], count?: number): Promise<State> {
    for (;;) {
      const state: State = (await states.next()).value[0];
      if (state.kind === "connected") fresh.push(...state.fresh.map(({ id }) => id));
      if (state.kind === kind && (state.kind !== "connected" || state.waits.length === count)) return state;
    }
  }
  return { rig, until, fresh, secret };
}

test("counts the waits and tells of each once, across a crash", { timeout: 60_000 }, async (t) => {
  const { rig, until, fresh } = await follow(t, KEY);
  await until("connected", 0);
  const first = await rig.ask("One?");
  await until("connected", 1);
  await rig.kill();
  await until("unreachable");
  await rig.start();
  const second = await rig.ask("Two?");
  await until("connected", 2);
  await rig.api(`/api/waits/${first}/cancel`, {});
  await until("connected", 1);
  assert.deepEqual(fresh, [first, second]);
});

for (const role of ["member", "operator"]) {
  test(`counts only what concerns a person who is ${role}`, { timeout: 60_000 }, async (t) => {
    const { rig, until, fresh, secret } = await follow(t, (rig) => rig.addPerson("ann", role));
    await rig.ask("For bob?", await rig.addPerson("bob", "member"));
    const own = await rig.ask("For ann?", secret);
    await until("connected", 1);
    assert.deepEqual(fresh, [own]);
  });
}

test("tells a refused key from an absent server, without quoting it", { timeout: 60_000 }, async (t) => {
  const { until } = await follow(t, "wrong-secret");
  assert.doesNotMatch(JSON.stringify(await until("unauthorized")), /wrong-secret/);
});

test("refuses an address that is not plain http or https", () => {
  for (const address of ["", "localhost:3737", "file:///tmp", "http://me:secret@127.0.0.1"]) {
    assert.throws(() => new Server(address, ""), address);
  }
});

test("an agent's text makes no link in a notification", () => {
  const wait = { id: "w", project: "shop", context: "See\n[this](command:workbench.action.quit)\u202e" };
  assert.equal(summary(wait), "shop: See [this] (command:workbench.action.quit)");
});

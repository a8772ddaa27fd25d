// Connects opencode's sessions to askbridge. `askbridge setup client opencode --hooks` writes this file, over any edit.
//
// Each event gets one `askbridge hook` process, and three lines of JSON at most. The event goes in, and a decision
// may come out. A last line says whether opencode took it, or what became of the prompt at the terminal.
// Each session also has one process that listens, whose decision is a message or an interrupt.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const command = ["askbridge", "hook", "opencode"];

export const Askbridge = async ({ client, directory }) => {
  /** For each prompt that is showing, the function that ends it. */
  const showing = new Map();
  /** For each busy session, the arguments of its tool calls. */
  const calls = new Map();
  /** For each session, the ids of the requests that it has made in this turn. */
  const requests = new Map();
  /** For each permission that opencode still waits for, its session, and any Deny that is being held back. */
  const permissions = new Map();
  /** For each session, the one that its user talks to: itself, unless it is a subagent's. */
  const agents = new Map();
  /** The sessions that have a listener. */
  const listening = new Set();
  /** The texts that are being added to a session, and need no reply. */
  const silent = new Set();

  const agentOf = (id) => {
    if (!agents.has(id)) {
      const parent = client.session.get({ path: { id } }).then(({ data }) => data?.parentID);
      agents.set(
        id,
        parent.then((parentID) => (parentID ? agentOf(parentID) : id)).catch(() => id),
      );
    }
    return agents.get(id);
  };

  const lastOf = async (id, role) => {
    const { data } = await client.session.messages({ path: { id }, throwOnError: true });
    return data.findLast((message) => message.info.role === role);
  };

  // A message that named no agent would move the session to the default one, and out of plan mode.
  const say = async (id, text, noReply) => {
    const { agent, model } = (await lastOf(id, "user")).info;
    const body = { agent, model, variant: model?.variant, noReply, parts: [{ type: "text", text }] };
    if (noReply) silent.add(text);
    await client.session[noReply ? "prompt" : "promptAsync"]({ path: { id }, body, throwOnError: true });
  };

  // The client that a plugin is given has no method for these two routes.
  const post = (kind, id, body) => client._client.post({ url: `/${kind}/${id}/reply`, body, throwOnError: true });

  /** Removes and returns the permissions that a session waits for. */
  const takePermissions = (session) =>
    [...permissions].filter(([id, { sessionID }]) => sessionID === session && permissions.delete(id));

  // One Deny refuses all that a session waits for, so it is held back until the rest have their answers.
  const sendDenials = (session) => {
    if ([...permissions.values()].some(({ sessionID, denial }) => sessionID === session && !denial)) return;
    const held = takePermissions(session);
    if (held.length === 0) return;
    const message = [...new Set(held.map(([, { denial }]) => denial.message))].join("\n\n");
    const sent = post("permission", held[0][0], { reply: "reject", message });
    for (const [, { denial }] of held) sent.then(denial.resolve, denial.reject);
  };

  const dropPermissions = (session) => {
    for (const [id, { denial }] of takePermissions(session)) {
      denial?.reject(new Error("the prompt is no longer showing"));
      end(id, "continued");
    }
  };

  const apply = async ({ type, properties: { id, sessionID } }, decision) => {
    if (decision.abort) await client.session.abort({ path: { id: sessionID }, throwOnError: true });
    if (decision.say) await say(sessionID, decision.say, Boolean(decision.reply || decision.abort));
    if (decision.reply?.reply === "reject" && permissions.has(id)) {
      await new Promise((resolve, reject) => {
        permissions.get(id).denial = { message: decision.reply.message, resolve, reject };
        sendDenials(sessionID);
      });
    } else if (decision.reply) await post(type.split(".")[0], id, decision.reply);
  };

  /** Runs a hook for an event. The promise says, once the hook has ended, whether it gave a decision. */
  const run = (id, event, details = {}, flags = []) => {
    const origin = { directory, at: Date.now(), pid: process.pid };
    // Detached, it lives to close its card when opencode or its terminal is killed.
    const options = { stdio: ["pipe", "pipe", "ignore"], detached: true, windowsHide: true };
    const hook = spawn(command[0], [...command.slice(1), ...flags], options);
    const started = Promise.all([agentOf(event.properties.sessionID), Promise.resolve(details).catch(() => ({}))]).then(
      ([agent, more]) => hook.stdin.write(`${JSON.stringify({ ...event, ...origin, agent, ...more })}\n`),
    );
    const finish = (last) => started.then(() => hook.stdin.end(`${JSON.stringify(last)}\n`));
    const forget = () => showing.get(id) === finish && showing.delete(id);
    showing.set(id, finish);
    let decided = false;
    createInterface({ input: hook.stdout }).once("line", async (line) => {
      if (!forget()) return;
      decided = true;
      try {
        await apply(event, JSON.parse(line));
        finish({});
      } catch (error) {
        finish({ error: `opencode refused it: ${error?.message ?? JSON.stringify(error)}` });
      }
    });
    // If askbridge is missing or fails, the terminal's own prompt is still there.
    hook.stdin.on("error", forget);
    return new Promise((ended) => hook.on("error", ended).on("close", ended)).then(forget).then(() => decided);
  };

  const offer = (id, event, details) => void (showing.has(id) || run(id, event, details));

  const report = (type, sessionID, details) => run(Symbol(), { type, properties: { sessionID } }, details);

  const listen = async (sessionID) => {
    if ((await agentOf(sessionID)) !== sessionID || listening.has(sessionID)) return;
    listening.add(sessionID);
    while (await run(Symbol(), { type: "listen", properties: { sessionID } }, {}, ["--listen"]));
    listening.delete(sessionID);
  };

  const end = (id, outcome) => {
    showing.get(id)?.({ outcome });
    showing.delete(id);
  };

  const textOf = (parts) =>
    parts
      .filter((part) => part.type === "text" && !part.synthetic)
      .map((part) => part.text)
      .join("\n\n");

  const describeIdle = async (id) => {
    const last = await lastOf(id, "assistant");
    return { lastMessage: textOf(last?.parts ?? []) || last?.info.error?.data?.message };
  };

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const task = textOf(parts);
      // What needs no reply begins no turn.
      if (!silent.delete(task)) report("chat.message", sessionID, { task });
      listen(sessionID);
    },
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      calls.set(sessionID, { ...calls.get(sessionID), [callID]: args });
      // The call itself does not say which session makes it.
      if (tool.startsWith("askbridge_")) await report("tool.execute.before", sessionID, { arguments: args });
    },
    event: async ({ event }) => {
      const { id, sessionID, requestID, reply, status, tool, info } = event.properties;
      if (/^(permission|question)\.(replied|rejected)$/.test(event.type)) report(event.type, sessionID);
      switch (event.type) {
        case "permission.asked":
        case "question.asked":
          if (event.type === "permission.asked") permissions.set(id, { sessionID });
          requests.set(sessionID, [...(requests.get(sessionID) ?? []), id]);
          return offer(id, event, { arguments: calls.get(sessionID)?.[tool?.callID] });
        case "permission.replied":
          permissions.get(requestID)?.denial?.reject(new Error("it was answered at the desk"));
          permissions.delete(requestID);
          end(requestID, reply === "reject" ? "denied" : "allowed");
          // After a Deny at the desk opencode drops the others, which nobody has answered.
          return reply === "reject" ? dropPermissions(sessionID) : sendDenials(sessionID);
        case "question.replied":
        case "question.rejected":
          return end(requestID, "answered");
        case "session.idle":
          // An interrupted turn drops its requests without an event.
          for (const request of requests.get(sessionID) ?? []) end(request, "continued");
          dropPermissions(sessionID);
          requests.delete(sessionID);
          calls.delete(sessionID);
          return offer(sessionID, event, describeIdle(sessionID));
        case "session.status":
          return status.type === "idle" ? undefined : end(sessionID, "continued");
        case "session.deleted":
          if (agents.has(info.id)) report(event.type, info.id);
          return end(info.id, "gone");
      }
    },
  };
};

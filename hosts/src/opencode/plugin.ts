// Written by `harness install`, which replaces it. It starts the hooks and the server that ../harness.json names.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Hooks, PluginInput } from "@opencode-ai/plugin";

interface Wiring {
  hooks?: Record<string, { hooks: { command: string; timeout: number }[] }[]>;
  mcpServers?: Record<string, { command: string; args: string[] }>;
}

interface Reply {
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: { permissionDecisionReason?: string; additionalContext?: string };
}

/** `opencode run` ends as soon as its session is idle, and shows no toast. */
const isOneRun = process.argv.includes("run") && !process.argv.some((word) => ["-i", "--interactive"].includes(word));

/** `opencode run` puts quotes around each argument that has a space in it. */
function asTyped(prompt: string): string {
  const typed = (text: string, word: string) => text.replace(`"${word.replaceAll('"', '\\"')}"`, () => word);
  return process.argv.filter((word) => word.includes(" ")).reduce(typed, prompt);
}

function readWiring(): Wiring {
  return JSON.parse(readFileSync(new URL("../harness.json", import.meta.url), "utf8")) as Wiring;
}

/** A hook that fails is silent, as in every other host. */
function run(command: string, seconds: number, payload: object): Promise<Reply> {
  return new Promise<Reply>((resolve, reject) => {
    const child = spawn("/bin/sh", ["-c", command], { stdio: ["pipe", "pipe", "ignore"], timeout: seconds * 1000 });
    const chunks: Buffer[] = [];
    child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
    child.stdin.on("error", reject).end(JSON.stringify(payload));
    child.on("error", reject).on("close", () => resolve(new Response(Buffer.concat(chunks)).json() as Promise<Reply>));
  }).catch(() => ({}));
}

export async function Harness({ client, directory }: PluginInput): Promise<Hooks> {
  const wiring = readWiring();
  let servers: string[] = [];
  /** By session: the one that it is a subagent of, what it was told at its start, and its latest words. */
  const parents = new Map<string, string>();
  const briefings = new Map<string, string>();
  const messages = new Map<string, string>();
  /** By session: the agent and the model that it was last prompted with. */
  const choices = new Map<string, object>();
  /** The sessions in which an objection has stood since their last prompt. */
  const sentBack = new Set<string>();
  let lastStop: Promise<unknown> = Promise.resolve();

  async function send(event: string, session: string, fields: object): Promise<Reply> {
    const hook = wiring.hooks?.[event]?.[0]?.hooks[0];
    if (!hook) return {};
    const parent = parents.get(session);
    const who = { session_id: parent ?? session, agent_id: parent && session };
    const reply = await run(hook.command, hook.timeout, { hook_event_name: event, cwd: directory, ...who, ...fields });
    if (reply.systemMessage && isOneRun) {
      console.error(reply.systemMessage);
    } else if (reply.systemMessage) {
      client.tui.showToast({ body: { message: reply.systemMessage, variant: "warning" } }).catch(() => {});
    }
    return reply;
  }

  async function context(event: string, session: string, fields: object): Promise<string> {
    return (await send(event, session, fields)).hookSpecificOutput?.additionalContext ?? "";
  }

  async function stop(session: string): Promise<string | undefined> {
    const message = messages.get(session);
    messages.delete(session);
    return (await send("Stop", session, { last_assistant_message: message })).reason;
  }

  /** With `noReply`, it waits in the running session, which then does not go idle. */
  async function object(session: string, text: string, noReply: boolean): Promise<void> {
    const parts = [{ type: "text" as const, text, synthetic: noReply, metadata: { isDrafted: noReply } }];
    await client.session.prompt({ path: { id: session }, body: { ...choices.get(session), noReply, parts } });
  }

  async function endTurn(session: string): Promise<void> {
    const reason = await stop(session);
    if (!reason || parents.has(session)) return;
    if (isOneRun) console.error(reason);
    else await object(session, reason, false);
  }

  /** A server's tool is `SERVER_TOOL` here. */
  function call(tool: string, id: string, input: unknown): object {
    const server = servers.find((name) => tool.startsWith(`${name}_`));
    const name = server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool;
    return { tool_name: name, tool_use_id: id, tool_input: input };
  }

  return {
    async config(config) {
      for (const [name, { command, args }] of Object.entries(wiring.mcpServers ?? {})) {
        config.mcp = { [name]: { type: "local", command: [command, ...args] }, ...config.mcp };
      }
      servers = Object.keys(config.mcp ?? {}).toSorted((one, other) => other.length - one.length);
    },

    async "chat.message"({ sessionID, agent, model, variant }, { parts }) {
      choices.set(sessionID, { agent, model, variant });
      if (!briefings.has(sessionID)) {
        briefings.set(sessionID, await context(parents.has(sessionID) ? "SubagentStart" : "SessionStart", sessionID, {}));
      }
      const typed = parts.filter((part) => part.type === "text").filter((part) => !part.synthetic);
      const first = typed[0];
      if (!first) return;
      sentBack.delete(sessionID);
      const prompt = asTyped(typed.map((part) => part.text).join("\n"));
      const said = await context("UserPromptSubmit", sessionID, { prompt });
      if (said) parts.push({ ...first, id: `${first.id}h`, text: said, synthetic: true });
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const briefing = briefings.get(sessionID ?? "");
      if (briefing) system.push(briefing);
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const reply = await send("PreToolUse", sessionID, call(tool, callID, args));
      const denial = reply.hookSpecificOutput?.permissionDecisionReason;
      if (denial) throw new Error(denial);
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const { content } = result as { content?: object[] };
      const response = { output: result.output, exit: result.metadata?.exit, content };
      const said = await context("PostToolUse", sessionID, { ...call(tool, callID, args), tool_response: response });
      if (said && content) content.push({ type: "text", text: said });
      else if (said) result.output += `\n\n${said}`;
    },

    // No hook can hold a session that has ended its turn. This one can, but does not know if a call will follow.
    async "experimental.text.complete"({ sessionID }, { text }) {
      messages.set(sessionID, text);
      if (!isOneRun || parents.has(sessionID) || sentBack.has(sessionID)) return;
      const { reason } = await send("Stop", sessionID, { last_assistant_message: text, harness_draft: true });
      if (reason) await object(sessionID, reason, true);
    },

    // So the model sees such an objection only if the words did end its turn.
    async "experimental.chat.messages.transform"(_, { messages: history }) {
      const isDrafted = (at: number) => history[at]?.parts.some((it) => it.type === "text" && it.metadata?.isDrafted);
      for (let at = history.length - 1; at > 0; at--) {
        const before = history[at - 1];
        const hasGoneOn = before?.info.summary === true || before?.parts.some((part) => part.type === "tool");
        if (isDrafted(at) && (hasGoneOn || isDrafted(at - 1))) history.splice(at, 1);
      }
      const part = history.at(-1)?.parts[0];
      if (part?.type === "text" && part.metadata?.isDrafted && !sentBack.has(part.sessionID)) {
        sentBack.add(part.sessionID);
        part.text = (await stop(part.sessionID)) ?? part.text;
      }
    },

    async event({ event }) {
      if (event.type === "session.created" && event.properties.info.parentID) {
        const { id, parentID } = event.properties.info;
        parents.set(id, parents.get(parentID) ?? parentID);
      } else if (event.type === "session.deleted") {
        if (!parents.has(event.properties.info.id)) await send("SessionEnd", event.properties.info.id, {});
      } else if (event.type === "session.idle") {
        lastStop = endTurn(event.properties.sessionID);
        await lastStop;
      }
    },

    async dispose() {
      if (!isOneRun) return;
      await lastStop;
      for (const session of briefings.keys()) {
        if (!parents.has(session)) await send("SessionEnd", session, {});
      }
    },
  };
}

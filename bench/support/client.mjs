// An MCP client that times its calls.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

/**
 * @typedef {{text: string, ms: number, isError: boolean, content: {type: string, text?: string}[]}} Reply
 * @typedef {(tool: string, input?: Record<string, unknown>) => Promise<Reply>} Call
 * @typedef {Awaited<ReturnType<typeof start>>} Server
 */

const PATIENCE_MS = 180_000;

/**
 * Runs `work` with a folder that is removed afterwards.
 * @type {<T>(work: (folder: string) => Promise<T>) => Promise<T>}
 */
export async function inFolder(work) {
  const folder = newFolder();
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}

const newFolder = () => fs.mkdtempSync(path.join(os.tmpdir(), 'pith-bench-'));
const remove = (/** @type {string} */ folder) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

/**
 * Connects a client. `attempt` gives any reply; `call` throws on a failed one, so that no failure is timed.
 * @param {import('@modelcontextprotocol/sdk/shared/transport.js').Transport} transport
 */
export async function connect(transport, client = new Client({ name: 'bench', version: '1' })) {
  await client.connect(transport);
  /** @type {Call} */
  async function attempt(name, input = {}) {
    const began = performance.now();
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: PATIENCE_MS });
    const ms = performance.now() - began;
    const content = /** @type {Reply['content']} */ (result.content);
    return { text: content.flatMap((part) => part.text ?? []).join('\n'), ms, isError: !!result.isError, content };
  }
  /** @type {Call} */
  async function call(name, input) {
    const reply = await attempt(name, input);
    if (reply.isError) throw new Error(`${name} failed: ${reply.text.slice(0, 400)}`);
    return reply;
  }
  return { client, attempt, call };
}

/**
 * Starts a server on stdio, in a folder of its own.
 * @param {string[]} commandLine
 * @param {{env?: Record<string, string>, client?: Client}} [options]
 */
export async function start([command, ...args], { env, client } = {}) {
  const cwd = newFolder();
  const began = performance.now();
  const transport = new StdioClientTransport({ command, args, cwd, env, stderr: 'ignore', maxBufferSize: 1 << 28 });
  const connection = await connect(transport, client);
  const { tools } = await connection.client.listTools();
  const close = () => connection.client.close().finally(() => remove(cwd));
  return { ...connection, tools, cwd, close, pid: transport.pid ?? 0, readyMs: performance.now() - began };
}

/**
 * Runs `work` with a server that is closed afterwards.
 * @type {<T>(commandLine: string[], work: (server: Server) => Promise<T>) => Promise<T>}
 */
export async function withServer(commandLine, work) {
  const server = await start(commandLine);
  try {
    return await work(server);
  } finally {
    await server.close();
  }
}

/**
 * The ref that follows `words` on a line, in pith's notation or Playwright's.
 * @type {(text: string, words: string) => string}
 */
export function refOf(text, words) {
  for (const rest of text.split(words).slice(1)) {
    const found = rest.split('\n', 1)[0].match(/\[(?:ref=)?((?:f\d+)?e\d+)\]/);
    if (found) return found[1];
  }
  throw new Error(`no ref for ${words} in: ${text.slice(0, 600)}`);
}

/**
 * Gives the reply back if it shows `words`.
 * @type {<T extends {text: string}>(reply: T, words: string) => T}
 */
export function showing(reply, words) {
  if (!reply.text.includes(words)) throw new Error(`the reply lacks "${words}": ${reply.text.slice(0, 600)}`);
  return reply;
}

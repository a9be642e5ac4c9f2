import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ListRootsRequestSchema, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { inFolder, start } from '../../bench/support/client.mjs';
import { findPith, root } from '../../bench/support/programs.mjs';

const pith = findPith('debug');
const mock = [process.execPath, path.join(root, 'tests/proxy/mock.mjs')];

async function proxy(t, flags = [], options = {}) {
  const server = await start([pith, '--proxy', ...flags, '--', ...mock], options);
  t.after(server.close);
  return { ...server, ask: async (tool, input) => JSON.parse((await server.call(tool, input)).text) };
}

test('return_snapshot is added to actions and removed from their calls', async (t) => {
  const { tools, ask } = await proxy(t);
  assert.deepEqual(tools.filter((tool) => tool.inputSchema.properties?.return_snapshot).map((tool) => tool.name), ['browser_click']);
  assert.deepEqual(await ask('browser_click', { target: 'e1', return_snapshot: false }), { target: 'e1' });
});

test('images pass whole, text is capped at a line end, and stray output is no message', async (t) => {
  const { call, ask } = await proxy(t, ['--max-snapshot-size', '100']);
  assert.equal((await call('image')).content[0].data.length, 400_000);
  assert.equal((await call('long')).text, `${'a line of text\n'.repeat(6)}[TRUNCATED: Response exceeded 100 bytes (150000 total)]`);
  assert.equal(await ask('noise'), 'after the noise');
});

test('roots, list changes, progress and cancellation are relayed', async (t) => {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  const roots = { roots: [{ uri: 'file:///project' }] };
  client.setRequestHandler(ListRootsRequestSchema, () => roots);
  const changed = new Promise((done) => client.setNotificationHandler(ToolListChangedNotificationSchema, done));
  const { ask } = await proxy(t, [], { client });
  assert.deepEqual(await ask('roots'), roots);
  await Promise.all([ask('change'), changed]);
  const stop = new AbortController();
  const onprogress = ({ progress }) => stop.abort(`progress ${progress}`);
  await assert.rejects(client.callTool({ name: 'wait' }, undefined, { signal: stop.signal, onprogress }), /progress 7/);
  assert.equal((await ask('about')).cancelled, 1);
});

test('the variable starts npx, with our block list and the flags that are not ours', () => inFolder(async (folder) => {
  fs.writeFileSync(path.join(folder, 'npx'), `#!/bin/sh\nexec ${mock.map((part) => `'${part}'`).join(' ')} "$@"\n`, { mode: 0o755 });
  const { call, close } = await start([pith, '--browser', 'webkit', '--budget=500'], { env: { PATH: folder, PLAYWRIGHT_MCP_PROXY: '1' } });
  const { argv } = JSON.parse((await call('about').finally(close)).text);
  assert.deepEqual(argv.slice(0, -1), ['@playwright/mcp', '--browser', 'webkit', '--blocked-origins']);
  assert.ok(argv.at(-1).split(';').includes('{,*.}doubleclick.net{,:*}'));
}));

test('when the server dies, pending calls get the end of its stderr and the next call starts it again', async (t) => {
  const { attempt, ask } = await proxy(t);
  const { text, isError } = await attempt('die');
  assert.ok(isError && text.length < 2000);
  assert.match(text, /exit status: 3[^]*out of memory$/);
  assert.equal((await ask('about')).client, 'bench');
});

test('a missing server is named', async () => {
  await assert.rejects(start([pith, '--proxy', '--', 'no-such-server']), /no-such-server: no such program.*Install Node/);
});

/** The proxy without a client library. */
function raw(t) {
  const child = spawn(pith, ['--proxy', '--', ...mock], { stdio: ['pipe', 'pipe', 'ignore'] });
  t.after(() => child.kill());
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function say(line) {
    child.stdin.write(`${line}\n`);
    return JSON.parse((await lines.next()).value);
  }
  return { child, say, call: (params) => say(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })) };
}

test('a broken line gets an error, and a request without a handshake a result of its revision', async (t) => {
  const { say, call } = raw(t);
  assert.equal((await say('{"id": ')).error.code, -32700);
  const _meta = { 'io.modelcontextprotocol/protocolVersion': '2026-07-28', 'io.modelcontextprotocol/clientCapabilities': {} };
  assert.equal((await call({ name: 'about', _meta })).result.resultType, 'complete');
});

const running = (pid) => execFileSync('ps', ['-A', '-o', 'pid=,stat=']).toString().match(new RegExp(`^ *${pid} +[^Z ]`, 'm'));

for (const end of ['end of input', 'SIGTERM', 'SIGKILL']) {
  test(`no process outlives ${end}`, async (t) => {
    const { child, call } = raw(t);
    const pids = JSON.parse((await call({ name: 'stick' })).result.content[0].text);
    assert.ok(pids.every(running));
    if (end.startsWith('SIG')) child.kill(end);
    else child.stdin.end();
    await once(child, 'exit');
    for (let tries = 0; tries < 100 && pids.some(running); tries++) await sleep(100);
    assert.deepEqual(pids.filter(running), []);
  });
}

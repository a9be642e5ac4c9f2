// The proxy between a client and a server of which one stops reading.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { findPith } from '../../bench/support/programs.mjs';

const MEGABYTE = 1 << 20;
/** How many messages of a megabyte a flood has: several times what the proxy may hold. */
const FLOOD = 100;

/** A server that sends a flood of notifications as fast as they are taken, and counts them on stderr. */
const TALKATIVE = `
  const line = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/message', params: { data: 'x'.repeat(${MEGABYTE}) } });
  const send = (sent) => sent < ${FLOOD} && process.stdout.write(line + '\\n', () => (console.error(sent + 1), setImmediate(send, sent + 1)));
  send(0);
  process.stdin.resume();`;
const DEAF = 'setTimeout(() => {}, 60000)';

function proxy(t, server) {
  // The second `--` keeps Node from reading the flags that the proxy adds.
  const child = spawn(findPith('debug'), ['--proxy', '--', process.execPath, '-e', server, '--']);
  child.stdin.on('error', () => {});
  t.after(() => child.kill());
  return child;
}

/** The value of a count once it has reached `least` and then stopped growing. */
async function settled(count, least) {
  for (let seconds = 0; seconds < 120; seconds++) {
    const before = count();
    await sleep(1000);
    if (before >= least && count() === before) return before;
  }
  assert.fail(`the count is ${count()}, and never settled at ${least} or more`);
}

/** A proxy whose client has read nothing, once its server can send no more. */
async function behindOnReading(t) {
  const child = proxy(t, TALKATIVE);
  let sent = 0;
  readline.createInterface({ input: child.stderr }).on('line', (line) => (sent = Number(line)));
  assert.ok((await settled(() => sent, 15)) < 20, `the proxy took ${sent} MB`);
  return child;
}

test('the server waits for a client that stops reading, and nothing is lost', async (t) => {
  const child = await behindOnReading(t);
  let received = 0;
  for await (const line of readline.createInterface({ input: child.stdout })) {
    assert.equal(JSON.parse(line).params.data.length, MEGABYTE);
    if (++received === FLOOD) break;
  }
  assert.equal(received, FLOOD);
});

test('a client that stops reading can still end the proxy', async (t) => {
  const child = await behindOnReading(t);
  child.stdin.end();
  const [, signal] = await once(child, 'exit');
  assert.equal(signal, null);
  child.stdout.destroy();
});

test('the client waits for a server that stops reading, and a signal is still heard', async (t) => {
  const child = proxy(t, DEAF);
  const line = `${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/x', params: { data: 'x'.repeat(MEGABYTE) } })}\n`;
  let sent = 0;
  const send = () => sent < FLOOD && child.stdin.write(line, (error) => error || (sent++, send()));
  send();
  assert.ok((await settled(() => sent, 31)) < 36, `the proxy took ${sent} MB`);
  child.kill('SIGTERM');
  const [, signal] = await once(child, 'exit');
  assert.equal(signal, null);
});

test('requests past the limit of those that wait are refused', async (t) => {
  const child = proxy(t, DEAF);
  for (let id = 0; id <= 1024; id++) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'work' } })}\n`);
  }
  const [line] = await once(readline.createInterface({ input: child.stdout }), 'line');
  const { id, result } = JSON.parse(line);
  assert.deepEqual([id, result.isError], [1024, true]);
  assert.match(result.content[0].text, /Not run: 1024 requests/);
});

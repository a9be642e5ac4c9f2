// The official TypeScript client, over both transports.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { connect, inFolder, refOf, start, withServer } from '../../bench/support/client.mjs';
import { small } from '../../bench/support/pages.mjs';
import { serve } from '../../bench/support/site.mjs';
import { listening, pith } from './listen.mjs';

const site = await serve({
  '/': small,
  '/visit': '<body><script>document.write(`Visitor ${localStorage.who ??= location.search.slice(1)} here`)</script>',
  '/work': `<a href="/" target="_blank">Open</a> <a id="save" download="a.txt" href="data:,x"></a>
    <script>new BroadcastChannel('cue').onmessage = () => { save.click(); open('/visit?popup'); }</script>`,
  '/upload': '<label>Photo <input type="file" onchange="out.textContent = `Got ${files[0].name}`"></label><p id="out">',
});

const over = (url, options) => connect(new StreamableHTTPClientTransport(url, options));
const visit = async ({ call }, who) => (await call('browser_navigate', { url: site.url(`/visit?${who}`) })).text;

async function clicksAndCancels({ client, call, attempt }) {
  assert.equal(client.getServerVersion().name, 'pith');
  const target = refOf((await call('browser_navigate', { url: site.url('/') })).text, 'Count one');
  assert.match((await call('browser_click', { target })).text, /Counted 1 times/);
  assert.equal((await attempt('browser_click', { target: 'e99999' })).isError, true);
  await assert.rejects(attempt('no_such_tool'), { code: -32602 });
  const waiting = { name: 'browser_wait_for', arguments: { text: 'Never' } };
  await assert.rejects(client.callTool(waiting, undefined, { signal: AbortSignal.timeout(200) }));
  assert.match((await call('browser_click', { target })).text, /Counted 2 times/);
}

test('stdio', () => withServer(pith, clicksAndCancels));

test('HTTP with a token', () => listening(['--auth-token', 'sesame'], async (url) => {
  await assert.rejects(over(url), { code: 401 });
  const connection = await over(url, { requestInit: { headers: { authorization: 'Bearer sesame' } } });
  await clicksAndCancels(connection).finally(() => connection.client.close());
}));

test('HTTP clients are apart, under the cap', () => listening(['--max-clients', '2'], async (url) => {
  const [ann, bob, cyd] = [await over(url), await over(url), await over(url)];
  try {
    await Promise.all([visit(ann, 'ann'), visit(bob, 'bob')]);
    assert.match(await visit(ann, 'again'), /Visitor ann here/);
    assert.match(await visit(bob, 'again'), /Visitor bob here/);
    await assert.rejects(visit(cyd, 'cyd'), /limit of 2 clients/);
    await ann.client.transport.terminateSession();
    assert.match(await visit(cyd, 'cyd'), /Visitor cyd here/);
    await bob.call('browser_close');
    const dee = await over(url);
    assert.match(await visit(dee, 'dee').finally(() => dee.client.close()), /Visitor dee here/);
  } finally {
    await Promise.all([ann, bob, cyd].map(({ client }) => client.close()));
  }
}));

test('HTTP clients can share a context', () => listening(['--shared-browser-context'], async (url) => {
  for (const who of ['ann', 'bob']) {
    const connection = await over(url);
    assert.match(await visit(connection, who).finally(() => connection.client.close()), /Visitor ann here/);
  }
}));

test('HTTP clients that share a context keep their own tabs, popups and downloads', () => listening(['--shared-browser-context'], async (url) => {
  const [ann, bob] = [await over(url), await over(url)];
  const tabsOf = async ({ call }) => (await call('browser_tabs', { action: 'list' })).text;
  try {
    await visit(bob, 'bob');
    await ann.call('browser_navigate', { url: site.url('/work') });
    await bob.call('browser_evaluate', { function: "() => new BroadcastChannel('cue').postMessage(1)" });
    for (let tries = 0; tries < 1000 && !site.requests.includes('/visit?popup'); tries++) await sleep(20);
    assert.doesNotMatch(await visit(bob, 'again'), /download|tab/);
    assert.match(await tabsOf(bob), /^tab 0 \(current\).*again>$/);
    assert.match(await tabsOf(ann), /tab 1: .*popup>/);
    assert.ok((await ann.call('browser_click', { target: 'Open' })).text.includes('Count one'));
    assert.ok((await bob.call('browser_take_screenshot')).content.some(({ type }) => type === 'image'));
    await ann.call('browser_close');
    assert.match((await bob.call('browser_snapshot')).text, /Visitor bob here/);

    // One that connects anew goes on where it stopped.
    await bob.client.transport.terminateSession();
    const discover = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'server/discover' });
    const headers = { 'content-type': 'application/json', accept: 'application/json' };
    assert.equal((await fetch(url, { method: 'POST', headers, body: discover })).status, 200);
    const again = await over(url);
    assert.match(await tabsOf(again).finally(() => again.client.close()), /again>$/);
  } finally {
    await Promise.all([ann, bob].map(({ client }) => client.close()));
  }
}));

test("uploads come from the client's roots and nowhere else", () => inFolder(async (folder) => {
  const [inside, outside] = [path.join(folder, 'root', 'cat.txt'), path.join(folder, 'dog.txt')];
  fs.mkdirSync(path.dirname(inside));
  for (const file of [inside, outside]) fs.writeFileSync(file, 'a picture');
  const client = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(path.dirname(inside)).href }] }));
  const { call, attempt, close } = await start(pith, { client });
  try {
    await call('browser_navigate', { url: site.url('/upload') });
    await call('browser_click', { target: 'input' });
    assert.equal((await attempt('browser_file_upload', { paths: [outside] })).isError, true);
    assert.match((await call('browser_file_upload', { paths: [inside] })).text, /Got cat\.txt/);
  } finally {
    await close();
  }
}));

// Who gets a live view: its guards, and `pith watch`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import http from 'node:http';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { inFolder, start, withServer } from '../../bench/support/client.mjs';
import { addressIn, openView } from '../../bench/support/person.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith, programs } from '../clients/listen.mjs';
import { GROUNDS, pages, row } from './bank.mjs';

const site = await serve(pages, '');
const UPGRADE = { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-version': '13', 'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==' };

const statusOf = (url, headers) => new Promise((resolve, reject) => {
  const answered = (response) => (response.socket.destroy(), resolve(response.statusCode));
  http.get(url, { headers, agent: false }, answered).on('upgrade', answered).on('error', reject);
});

test('the view needs its token, its own Host and its own Origin', () => withServer(pith, async ({ call }) => {
  const address = addressIn(await call('browser_handover', { reason: 'Sign in' }));
  const { origin, port } = new URL(address);
  for (const [path, usual, status] of [['', {}, 200], ['/view.js', {}, 200], ['/socket', UPGRADE, 101]]) {
    assert.equal(await statusOf(address + path, { ...usual, origin }), status);
    for (const start of [origin, address.slice(0, -1), `${origin}/${'0'.repeat(32)}`]) assert.equal(await statusOf(start + path, usual), 403);
    for (const foreign of [{ host: `shop.test:${port}` }, { origin: 'http://shop.test' }, { origin: site.url('') }, { origin: 'null' }]) {
      assert.equal(await statusOf(address + path, { ...usual, ...foreign }), 403, JSON.stringify(foreign));
    }
  }
}));

test('pith watch finds shell sessions and servers, and its view lasts as long as their browser', (t) => inFolder(async (cwd) => {
  const own = { XDG_RUNTIME_DIR: cwd, PLAYWRIGHT_MCP_DATA_DIR: cwd };
  const shell = (...args) => spawnSync(pith[0], args, { cwd, env: { ...process.env, ...own }, encoding: 'utf8' });
  const browser = await chromium.launch({ executablePath: programs.browser });
  t.after(() => browser.close());
  assert.match(shell('watch').stderr, /no session has a browser open/);

  const server = await start(pith, { env: own });
  try {
    await server.call('browser_navigate', { url: site.url('/') });
    const address = shell('watch').stdout.trim();
    const person = await openView(browser, address);
    await person.sees(GROUNDS.signIn);
    await person.click(...row(0));
    await person.page.keyboard.type('sam');
    await person.click(...row(1));
    await person.page.keyboard.type('swordfish-9\n');
    await person.sees(GROUNDS.code);
    await server.call('browser_tabs', { action: 'new', url: site.url('/popup') });
    await person.sees(GROUNDS.popup);
    await server.call('browser_tabs', { action: 'close' });
    assert.match((await server.call('browser_navigate', { url: site.url('/home') })).text, /sam with <secret>password/);

    await server.call('browser_handover', { reason: 'Check the balance' });
    await person.press('Done');
    assert.match((await server.call('browser_wait_for')).text, /pressed Done/);
    assert.equal(shell('watch').stdout.trim(), address);

    assert.equal(shell('open', `data:text/html,${encodeURIComponent(pages['/code'])}`, '--session', 'mine', ...pith.slice(1)).status, 0);
    const several = shell('watch');
    assert.equal(several.status, 2);
    assert.match(several.stderr, new RegExp(`mcp-${server.pid}[^]*mine`));
    assert.match(shell('watch', '--session', 'yours').stderr, /session yours has no browser open/);
    await (await openView(browser, shell('watch', '--session', 'mine').stdout.trim())).sees(GROUNDS.code);

    await server.call('browser_close');
    await person.page.getByText('The browser is closed').waitFor();
    await assert.rejects(fetch(address));
  } finally {
    shell('close', '--session', 'mine');
    await server.close();
  }
}));

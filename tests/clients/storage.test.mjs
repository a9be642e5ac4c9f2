// A storage state passes from Playwright to pith and back.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { inFolder, withServer } from '../../bench/support/client.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith, programs } from './listen.mjs';

const site = await serve({ '/': '<body><script>document.write(`Has ${document.cookie} and ${localStorage.cart}`)</script>' });
const byName = (list) => list.toSorted((a, b) => a.name.localeCompare(b.name));

test('cookies and local storage keep every attribute', (t) => inFolder(async (folder) => {
  const browser = await chromium.launch({ executablePath: programs.browser });
  t.after(() => browser.close());
  const first = await browser.newContext();
  const expires = Math.floor(Date.now() / 1000) + 86_400;
  await first.addCookies([
    { name: 'who', value: 'sam', url: site.url('/') },
    { name: 'token', value: 'a%20b', domain: '.shop.test', path: '/app', expires, httpOnly: true, secure: true, sameSite: 'Strict' },
  ]);
  const page = await first.newPage();
  await page.goto(site.url('/'));
  await page.evaluate(() => localStorage.setItem('cart', 'théière 🫖'));
  const file = path.join(folder, 'state.json');
  const before = await first.storageState({ path: file });

  await withServer([...pith, '--caps', 'storage', '--storage-state', file], async ({ call, cwd }) => {
    assert.match((await call('browser_navigate', { url: site.url('/') })).text, /Has who=sam and théière 🫖/);
    await call('browser_evaluate', { function: '() => localStorage.setItem("seen", "by pith")' });
    await call('browser_storage_state', { filename: 'ours.json' });
    const ours = path.join(cwd, 'ours.json');
    assert.equal(fs.statSync(ours).mode & 0o077, 0);
    const after = await (await browser.newContext({ storageState: ours })).storageState();
    assert.deepEqual(byName(after.cookies), byName(before.cookies));
    assert.deepEqual(after.origins.map(({ origin, localStorage }) => [origin, byName(localStorage)]), [
      [site.url(''), [{ name: 'cart', value: 'théière 🫖' }, { name: 'seen', value: 'by pith' }]],
    ]);
  });
}));

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withServer } from '../../bench/support/client.mjs';
import { commands, findBrowser, findPith } from '../../bench/support/programs.mjs';

const { pith } = commands({ pith: findPith('debug'), browser: findBrowser() });

// These need no network, so they are the likeliest to overtake the setup of a new tab.
for (const url of ['about:blank', 'data:text/html,hello']) {
  test(`the first page of a session can be ${url}`, async () => {
    for (let start = 0; start < 3; start++) {
      const { text } = await withServer(pith, ({ call }) => call('browser_navigate', { url }));
      assert.ok(text.startsWith(`page: <${url}>`), text);
    }
  });
}

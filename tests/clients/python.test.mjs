// The official Python client, in both eras of the protocol and over both transports.
import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { inFolder } from '../../bench/support/client.mjs';
import { small } from '../../bench/support/pages.mjs';
import { serve } from '../../bench/support/site.mjs';
import { listening, pith } from './listen.mjs';

const python = process.env.PYTHON ?? 'python3';
if (spawnSync(python, ['-c', 'from mcp import Client']).status !== 0) {
  throw new Error(`${python} lacks the MCP client: pip install -r tests/clients/requirements.txt, or set PYTHON`);
}
const script = fileURLToPath(new URL('visit.py', import.meta.url));
const site = await serve({ '/': small });

const visit = (mode, server, expected) => inFolder(async (cwd) => {
  const { stdout } = await promisify(execFile)(python, [script, mode, site.url('/'), ...server], { cwd });
  const { tools, last, ...seen } = JSON.parse(stdout);
  assert.ok(tools.includes('browser_click'));
  assert.match(last, /Counted 2 times/);
  assert.deepEqual(seen, expected);
});

for (const [mode, revision] of [['legacy', '2025-11-25'], ['auto', '2026-07-28']]) {
  test(`${revision} over stdio`, () => visit(mode, pith, { revision, handle: false }));
  test(`${revision} over HTTP`, () => listening([], (url) => visit(mode, [url.href], { revision, handle: mode === 'auto' })));
}

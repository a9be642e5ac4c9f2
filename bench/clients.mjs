import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { connect, inFolder, showing } from './support/client.mjs';
import { peakMegabytes } from './support/measure.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'Twenty clients at once on one HTTP server';

const CLIENTS = 20;
const PAGE = '<body><script>document.write(`Visitor ${(localStorage.visitor ??= location.search.slice(1))}.`)</script>';

/** @type {(url: URL, child: import('node:child_process').ChildProcess) => Promise<void>} */
async function listening(url, child) {
  for (let tries = 0; tries < 300 && child.exitCode === null; tries++) {
    if (await fetch(url, { method: 'HEAD' }).catch(() => false)) return;
    await sleep(50);
  }
  throw new Error(`${child.spawnfile} did not listen at ${url}`);
}

/** @type {(commandLine: string[], page: string, cwd: string) => Promise<number[]>} */
async function crowd([command, ...args], page, cwd) {
  const spare = await serve({});
  await spare.close();
  const url = new URL(`http://localhost:${spare.port}/mcp`);
  const child = spawn(command, [...args, '--port', url.port], { cwd, stdio: 'ignore' });
  const exited = once(child, 'exit');
  /** @type {{close(): Promise<void>}[]} */
  const clients = [];
  try {
    await listening(url, child);
    const began = performance.now();
    await Promise.all(Array.from({ length: CLIENTS }, async (_, visitor) => {
      const { call, client } = await connect(new StreamableHTTPClientTransport(url));
      clients.push(client);
      await call('browser_navigate', { url: `${page}?${visitor}` });
      await call('browser_navigate', { url: `${page}?again` });
      showing(await call('browser_snapshot'), `Visitor ${visitor}.`);
    }));
    return [performance.now() - began, peakMegabytes(child.pid ?? 0)];
  } finally {
    await Promise.all(clients.map((client) => client.close()));
    child.kill();
    await exited;
  }
}

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const site = await serve({ '/': PAGE });
  const { pith, playwright } = commands(bench);
  const rows = [];
  for (const [name, command] of Object.entries({ pith, 'Playwright MCP': playwright })) {
    rows.push([name, ...(await inFolder((cwd) => crowd(command, site.url('/'), cwd)))]);
  }
  return [{
    title: 'Twenty clients on one server',
    method: 'Each connects over HTTP, opens two pages and looks; each must see its own storage. One run, the browser\'s start included.',
    columns: ['Server', 'All done, ms', 'Server\'s peak, MB'],
    rows,
  }];
}

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { showing, start, withServer } from './support/client.mjs';
import { descendantsMegabytes, median, repeat, tokens } from './support/measure.mjs';
import { article, small } from './support/pages.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'Firefox beside Chromium, and the memory of a WebDriver session';

const SESSIONS = 4;

/** @type {(command: string[], url: (path: string) => string) => Promise<number[]>} */
const visit = (command, url) => withServer(command, async ({ call, pid }) => {
  const first = await call('browser_navigate', { url: url('/') });
  const click = showing(await call('browser_click', { target: 'Count one' }), 'Counted 1');
  const view = await call('browser_navigate', { url: url('/article') });
  return [first.ms, click.ms, view.ms, tokens(view.text), descendantsMegabytes(pid)];
});

/** The endpoint's memory as each further session opens the page. @type {(pith: string, url: string) => Promise<number[][]>} */
async function sessions(pith, url) {
  const driver = spawn('chromedriver', ['--port=0'], { stdio: ['ignore', 'pipe', 'ignore'] }).on('error', () => {});
  /** @type {import('./support/client.mjs').Server[]} */
  const servers = [];
  try {
    let port;
    for await (const line of createInterface(driver.stdout)) if ((port = line.match(/successfully on port (\d+)/)?.[1])) break;
    if (!port) throw new Error('chromedriver did not start (apt install chromium-driver)');
    const command = [pith, '--no-sandbox', '--webdriver', `http://127.0.0.1:${port}`];
    return await repeat(SESSIONS, async (at) => {
      servers.push(await start(command));
      const { ms } = await servers[at].call('browser_navigate', { url });
      return [at + 1, descendantsMegabytes(driver.pid ?? 0), ms];
    });
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    driver.kill();
  }
}

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const site = await serve({ '/': small, '/article': article });
  const rows = [];
  for (const [name, command] of Object.entries({ Chromium: commands(bench).pith, Firefox: [bench.pith, '--isolated', '--browser', 'firefox', '--cdp-timeout', '100000'] })) {
    const rounds = await repeat(bench.rounds, () => visit(command, site.url));
    rows.push([name, ...rounds[0].map((_, column) => median(rounds.map((round) => round[column])))]);
  }
  return [{
    title: 'Firefox beside Chromium',
    method: 'The first page includes the browser\'s start. Memory is the proportional set size of the browser\'s processes.',
    columns: ['Browser', 'First page, ms', 'Click, ms', 'Article, ms', 'Its view, tokens', 'Browser, MB'],
    rows,
  }, {
    title: 'Sessions of one chromedriver',
    method: 'Each has the article open. One run.',
    columns: ['Sessions', 'All browsers, MB', 'Last one\'s first page, ms'],
    rows: await sessions(bench.pith, site.url('/article')),
  }];
}

import fs from 'node:fs';
import path from 'node:path';
import { inFolder, refOf, withServer } from './support/client.mjs';
import { median, peakMegabytes, repeat } from './support/measure.mjs';
import { article, signIn } from './support/pages.mjs';
import { commands, root } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'The time and memory that the proxy adds';

const CALLS = 41;

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const site = await serve({ ...signIn, '/article': article });
  const recorded = await withServer(commands(bench).playwright, async ({ call }) => {
    /** @param {string} page */
    const look = (page) => call('browser_navigate', { url: site.url(page) }).then(() => call('browser_snapshot'));
    const [form, long] = [await look('/login'), await look('/article')];
    const click = await call('browser_click', { target: refOf(long.text, 'Count one') });
    return [
      { name: 'a click', tool: 'browser_click', text: click.text },
      { name: 'a look at the sign-in form', tool: 'browser_navigate', text: form.text },
      { name: 'a look at the article', tool: 'browser_snapshot', text: long.text },
    ];
  });
  /** @param {import('./support/client.mjs').Server} server */
  async function measure({ call, pid }) {
    const ms = await repeat(recorded.length, async (index) => median(await repeat(CALLS, async () => (await call(recorded[index].tool)).ms)));
    return { ms, megabytes: peakMegabytes(pid) };
  }
  const [direct, proxied] = await inFolder(async (folder) => {
    const file = path.join(folder, 'replies.json');
    fs.writeFileSync(file, JSON.stringify(Object.fromEntries(recorded.map(({ tool, text }) => [tool, text]))));
    const replay = [process.execPath, path.join(root, 'bench/support/replay.mjs'), file];
    return [await withServer(replay, measure), await withServer([bench.pith, '--proxy', '--', ...replay], measure)];
  });
  return [{
    title: 'What the proxy adds',
    method: `Replies recorded from Playwright MCP 0.0.86 and played back by a server that answers at once; medians of ${CALLS} calls.`,
    columns: ['Reply', 'Bytes', 'Direct, ms', 'Through the proxy, ms', 'Added'],
    rows: [
      ...recorded.map(({ name, text }, i) => [name, Buffer.byteLength(text), direct.ms[i], proxied.ms[i], proxied.ms[i] - direct.ms[i]]),
      ['the proxy\'s peak, MB', '', '', '', proxied.megabytes],
    ],
  }];
}

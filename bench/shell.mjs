import { inFolder, showing, withServer } from './support/client.mjs';
import { median, repeat, run } from './support/measure.mjs';
import { small } from './support/pages.mjs';
import { commands } from './support/programs.mjs';

export const about = 'What a shell command adds to the time of its tool';

const CALLS = 21;

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const url = `data:text/html,${encodeURIComponent(small)}`;
  /** @type {(look: () => {text: string, ms: number} | Promise<{text: string, ms: number}>) => Promise<number>} */
  const time = async (look) => median(await repeat(CALLS, async () => showing(await look(), 'Count one').ms));
  const tool = await withServer(commands(bench).pith, async ({ call }) => {
    await call('browser_navigate', { url });
    return time(() => call('browser_snapshot'));
  });
  const command = await inFolder(async (cwd) => {
    const env = { ...process.env, PLAYWRIGHT_MCP_EXECUTABLE_PATH: bench.browser, PLAYWRIGHT_MCP_ISOLATED: '1' };
    /** @param {string[]} args */
    const pith = (...args) => run([bench.pith, ...args, '--session', `bench-${process.pid}`], { cwd, env });
    pith('open', url);
    return time(() => pith('snapshot')).finally(() => pith('close'));
  });
  return [{
    title: 'A shell command',
    method: `A look at a small page, as the whole process \`pith snapshot\` and as a call over MCP; medians of ${CALLS}.`,
    columns: ['Step', 'Over MCP, ms', 'From a shell, ms', 'Added'],
    rows: [['snapshot', tool, command, command - tool]],
  }];
}

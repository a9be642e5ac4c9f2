import { withServer } from './support/client.mjs';
import { median, peakMegabytes, repeat, tokens } from './support/measure.mjs';
import { article, rows, savedPages, signIn } from './support/pages.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'Tokens and time of one look at a page, and the memory of the server';

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const generated = [['sign-in form', signIn['/login']], ['article', article], ['500 rows', rows(500)]];
  const pages = [...generated, ...(bench.pages ? savedPages(bench.pages) : [])];
  const site = await serve(Object.fromEntries(pages.map(([, html], index) => [`/${index}`, html])));
  /** @param {import('./support/client.mjs').Server} server */
  async function measure({ call, pid }) {
    const looks = await repeat(pages.length, async (index) => {
      await call('browser_navigate', { url: site.url(`/${index}`) });
      const replies = await repeat(bench.rounds, async () => {
        await call('browser_press_key', { key: 'Shift' });
        return call('browser_snapshot');
      });
      return [tokens(replies[0].text), median(replies.map(({ ms }) => ms))];
    });
    return { looks, megabytes: peakMegabytes(pid) };
  }
  const [ours, theirs] = [await withServer(commands(bench).pith, measure), await withServer(commands(bench).playwright, measure)];
  const figures = pages.map((_, index) => [...ours.looks[index], ...theirs.looks[index]]);
  return [{
    title: 'One look at a page',
    method: '`browser_snapshot` on a loaded page, after a key press. Memory is the peak of the server\'s own process over all pages.',
    columns: ['Page', 'pith: tokens', 'ms', 'Playwright MCP: tokens', 'ms'],
    rows: [
      ...pages.map(([name], index) => [name, ...figures[index]]),
      ['median', ...figures[0].map((_, column) => median(figures.map((row) => row[column])))],
      ['server, MB', ours.megabytes, '', theirs.megabytes, ''],
    ],
  }];
}

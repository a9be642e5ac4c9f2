import { launch, pithsFlags } from './support/chromium.mjs';
import { inFolder, refOf, showing, withServer } from './support/client.mjs';
import { peakMegabytes, repeat, sum } from './support/measure.mjs';
import { ELEMENTS_PER_ROW, LAST_WORDS, rows, small } from './support/pages.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'Time and memory from 5,000 to 500,000 elements';

const SIZES = [5000, 50_000, 500_000];
const MOST_CALLS = 8;

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const pages = SIZES.map((size) => [`/${size}`, rows(Math.floor(size / ELEMENTS_PER_ROW))]);
  const { url } = await serve({ '/small': small, ...Object.fromEntries(pages) });
  const flags = await pithsFlags(bench);
  const figures = await repeat(SIZES.length, async (index) => {
    const floor = await inFolder(async (profile) => {
      const { open, click, close } = await launch(bench.browser, flags, profile);
      return open(url('/small')).then(async () => [await open(url(`/${SIZES[index]}`)), await click()]).finally(close);
    });
    return withServer(commands(bench).pith, async ({ attempt, call, pid }) => {
      await call('browser_navigate', { url: url('/small') });
      const replies = [await call('browser_navigate', { url: url(`/${SIZES[index]}`) })];
      while (!replies[0].text.includes(LAST_WORDS) && replies.length < MOST_CALLS) replies.unshift(await attempt('browser_snapshot'));
      const opened = showing(replies[0], LAST_WORDS);
      const clicked = showing(await call('browser_click', { target: refOf(opened.text, 'Count one') }), 'Counted 1 times');
      return { calls: replies.length, values: [floor[0], sum(replies.map(({ ms }) => ms)), floor[1], clicked.ms, peakMegabytes(pid)] };
    });
  });
  /** @type {(index: number, column: number) => number | string} */
  const growth = (index, column) => (index ? figures[index].values[column] / figures[index - 1].values[column] : '');
  return [{
    title: 'Larger pages',
    method: 'A table, in a new server for each size; one run. Opening lasts until a view shows its end. Each × is the growth from the row above.',
    columns: ['Elements', 'Calls to open', ...['Open: Chromium alone, ms', 'pith, ms', 'Click: Chromium alone, ms', 'pith, ms', 'Server\'s peak, MB'].flatMap((name) => [name, '×'])],
    rows: figures.map(({ calls, values }, index) => [SIZES[index], calls, ...values.flatMap((value, column) => [value, growth(index, column)])]),
  }];
}

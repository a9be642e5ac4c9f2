import { showing, withServer } from './support/client.mjs';
import { median, repeat, tokens } from './support/measure.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'Inspecting 5,000 and 50,000 elements';

const SIZES = [5000, 50_000];
const WIDTHS = [375, 768, 1024];
const ELEMENTS_PER_CARD = 10;

const STYLE = `body { font: 16px sans-serif; margin: 16px }
  main { display: grid; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)); gap: 12px }
  article { position: relative; padding: 12px; background: #f4f6f8; overflow: hidden }
  .tag { position: absolute; top: 4px; right: 4px; background: #234; color: white }
  .about { white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
  .faint { color: #ddd }`;

/** A grid of cards with one fault, at its very end. @param {number} size In elements. */
function cards(size) {
  const card = (/** @type {unknown} */ _, /** @type {number} */ number) =>
    `<article><h3>Part ${number}</h3><span class=tag>New</span><p class=about>A hinge of brass, with its four screws and a pin</p>
    <ul><li>Bin ${number % 90}</li><li><b>${number % 7}</b> left</li></ul><a href=/part/${number}>Details</a> <button>Add</button></article>`;
  const all = Array.from({ length: size / ELEMENTS_PER_CARD }, card).join('');
  return `<!doctype html><title>Parts</title><style>${STYLE}</style><main>${all}</main><p class=faint>The last line</p>`;
}

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const { url } = await serve(Object.fromEntries(SIZES.map((size) => [`/${size}`, cards(size)])));
  const figures = await repeat(SIZES.length, (index) =>
    withServer(commands(bench).pith, async ({ call }) => {
      await call('browser_navigate', { url: url(`/${SIZES[index]}`) });
      const inspect = async (input = {}) => showing(await call('browser_inspect', input), 'The last line');
      const first = await inspect();
      const again = await repeat(bench.rounds, () => inspect());
      const tried = await repeat(bench.rounds, () => inspect({ widths: WIDTHS }));
      const times = [first.ms, median(again.map(({ ms }) => ms)), median(tried.map(({ ms }) => ms)) / WIDTHS.length];
      return { times, tokens: tokens(first.text) };
    }),
  );
  /** @type {(index: number, column: number) => number | string} */
  const growth = (index, column) => (index ? figures[index].times[column] / figures[index - 1].times[column] : '');
  return [{
    title: 'Inspecting',
    method: `A grid of cards with one faint line at its end. Other widths are ${WIDTHS.join(', ')} px in one call, with the way back. Each × is the growth from the row above.`,
    columns: ['Elements', ...['First call, ms', 'Later calls, ms', 'Other widths, ms each'].flatMap((name) => [name, '×']), 'Tokens'],
    rows: figures.map((figure, index) => [SIZES[index], ...figure.times.flatMap((time, column) => [time, growth(index, column)]), figure.tokens]),
  }];
}

import fs from 'node:fs';
import path from 'node:path';
import { inFolder, withServer } from './support/client.mjs';
import { median, repeat, run, tokens } from './support/measure.mjs';
import { article, times, words } from './support/pages.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';
import { percent } from './support/table.mjs';

export const about = 'What `pith filter` saves, and its time from 1 to 100 MB';

const MEGABYTES = [1, 10, 100];

/** A list of linked items, as Stagehand prints one. */
const stagehand = `[0-1] RootWebArea: Orders\n${times(500, (i) => `  [0-${i}0] div
    [0-${i}1] listitem
      [0-${i}2] ListMarker: •
      [0-${i}3] link: ${words(3, i)}
        [0-${i}4] StaticText: ${words(3, i)}
      [0-${i}5] paragraph
        [0-${i}6] StaticText: ${words(12, i + 1)}
`)}`;

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const site = await serve({ '/': article });
  const reply = await withServer(commands(bench).playwright, async ({ call }) => {
    await call('browser_navigate', { url: site.url('/') });
    return (await call('browser_snapshot')).text;
  });
  const playwright = reply.slice(reply.indexOf('```yaml\n') + '```yaml\n'.length, reply.lastIndexOf('```'));
  const folder = bench.trees;
  const saved = folder ? fs.readdirSync(folder).map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]) : [];
  const ratios = [['article, Playwright', playwright], ['list, Stagehand', stagehand], ...saved].map(([name, input]) => {
    const { text } = run([bench.pith, 'filter'], { input });
    const [before, after] = [tokens(input), tokens(text)];
    return [name, Buffer.byteLength(input), percent(Buffer.byteLength(text), Buffer.byteLength(input)), before, percent(after, before)];
  });
  const speeds = await inFolder(async (scratch) => {
    const rows = [];
    for (const [name, tree] of Object.entries({ Playwright: playwright, Stagehand: stagehand })) {
      rows.push([name, ...(await repeat(MEGABYTES.length, async (size) => {
        const [file, bytes] = [path.join(scratch, 'tree'), MEGABYTES[size] * 1e6];
        const text = tree.repeat(Math.ceil(bytes / tree.length));
        fs.writeFileSync(file, text.slice(0, text.lastIndexOf('\n', bytes)));
        const once = () => run([bench.pith, 'filter', file], { stdio: ['ignore', 'ignore', 'pipe'] }).ms;
        return median(await repeat(bench.rounds, once));
      }))]);
    }
    return rows;
  });
  return [{
    title: 'What the filter keeps',
    method: '`pith filter` with its defaults.',
    columns: ['Tree', 'Bytes', 'kept', 'Tokens', 'kept'],
    rows: ratios,
  }, {
    title: 'The filter\'s time',
    method: 'The whole process, in ms, on a file of the generated tree repeated.',
    columns: ['Syntax', ...MEGABYTES.map((size) => `${size} MB`)],
    rows: speeds,
  }];
}

import fs from 'node:fs';
import path from 'node:path';
import { withServer } from './support/client.mjs';
import { peakMegabytes } from './support/measure.mjs';
import { grid } from './support/pages.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'Export of a virtualised grid of 5,000 rows';

const ROWS = 5000;

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const site = await serve({ '/': grid(ROWS) });
  const row = await withServer(commands(bench).pith, async ({ call, cwd, pid }) => {
    await call('browser_navigate', { url: site.url('/') });
    const { ms } = await call('browser_read', { target: '[role=grid]', filename: 'grid.csv' });
    const [, ...lines] = fs.readFileSync(path.join(cwd, 'grid.csv'), 'utf8').trim().split('\n');
    const right = lines.filter((line, index) => line.startsWith(`SH-${index},Port ${index % 37},`)).length;
    if (right !== ROWS || lines.length !== ROWS) throw new Error(`${lines.length} rows were saved, ${right} of them in place`);
    return ['CSV', ROWS, ms / 1000, peakMegabytes(pid)];
  });
  return [{
    title: 'A virtualised grid as a file',
    method: '`browser_read` with a `filename`, on an ARIA grid that holds 24 rows at a time. One run; every row is checked.',
    columns: ['Format', 'Rows', 'Seconds', 'Server\'s peak, MB'],
    rows: [row],
  }];
}

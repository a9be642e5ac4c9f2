// Runs the topics, which are the modules in the folder above, and prints their tables as Markdown.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { findBrowser, findPith, root } from './programs.mjs';
import { markdown } from './table.mjs';

/**
 * What a topic is given. A topic exports `about`, a line for the help, and by default a {@link Topic}.
 * @typedef {object} Bench
 * @property {string} pith The binary.
 * @property {string} browser The Chromium that every server drives.
 * @property {number} rounds How often to repeat what is timed.
 * @property {string} [pages] A folder of saved pages.
 * @property {string} [trees] A folder of saved trees.
 * @property {string} [chart] Where to write the chart.
 * @property {string} [against] Another build of pith, to time in turn with this one.
 *
 * @typedef {(bench: Bench) => Promise<import('./table.mjs').Table[]>} Topic
 */

const folder = path.join(root, 'bench');
const all = fs.readdirSync(folder).filter((file) => file.endsWith('.mjs')).map((file) => file.slice(0, -4));
/** @type {(name: string) => Promise<{about: string, default: Topic}>} */
const load = (name) => import(new URL(`../${name}.mjs`, import.meta.url).href);

async function help() {
  const topics = await Promise.all(all.map(async (name) => `  ${name.padEnd(16)}${(await load(name)).about}`));
  return `Usage: bench/run [OPTIONS] [TOPIC...]

Topics (default: all):
${topics.join('\n')}

Options:
  --pith FILE     The binary (default: $PITH, or else a release build)
  --browser FILE  Chromium (default: $PITH_TEST_BROWSER, or else from PATH)
  --pages FOLDER  Also view these saved pages: NAME.html or NAME/page.html
  --trees FOLDER  Also filter these saved trees
  --rounds N      Repeat what is timed and give the median (default: 3)
  --against FILE  Another build of pith, for the topic speed to compare with instead of the peers
  --chart FILE    Write the chart of the topic speed, as SVG`;
}

async function main() {
  const text = /** @type {const} */ ({ type: 'string' });
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { pith: text, browser: text, pages: text, trees: text, rounds: text, chart: text, against: text, help: { type: 'boolean' } },
  });
  if (values.help) return console.log(await help());
  const unknown = positionals.find((name) => !all.includes(name));
  if (unknown) throw new Error(`there is no topic ${unknown}; choose from ${all.join(', ')}`);
  const rounds = Number(values.rounds ?? 3);
  if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds takes a whole number above 0');
  for (const given of [values.pages, values.trees]) if (given) fs.readdirSync(given);
  const bench = { ...values, rounds, pith: findPith('release', values.pith), browser: findBrowser(values.browser) };

  const version = (/** @type {string} */ program) => execFileSync(program, ['--version'], { stdio: 'pipe' }).toString().trim();
  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model}`;
  console.log(`${version(bench.pith)}; ${version(bench.browser)}; Node ${process.version}; ${machine}.`);
  console.log(`Tokens are o200k_base. Times are medians of ${rounds} rounds unless a table says otherwise.`);
  for (const name of positionals.length ? positionals : all) {
    const began = performance.now();
    try {
      for (const table of await (await load(name)).default(bench)) console.log(`\n${markdown(table)}`);
    } catch (error) {
      console.log(`\nThe topic ${name} failed: ${error instanceof Error ? error.message : error}`);
      process.exitCode = 1;
    }
    console.error(`(${name} took ${Math.round((performance.now() - began) / 1000)} s)`);
  }
}

await main().catch((error) => {
  console.error(`bench: ${error.message}`);
  process.exitCode = 2;
});

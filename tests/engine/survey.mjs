// The differential test on pages of your choice: node tests/engine/survey.mjs URL_OR_FILE...
// STORAGE_STATE names a Playwright storage state, for pages behind a sign-in.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { compare, generate } from './differential.mjs';
import { inject, launch, serve } from './harness.mjs';

const browser = await launch();
const page = await browser.newPage({ storageState: process.env.STORAGE_STATE });
const total = { locators: 0, matching: 0, agreed: 0 };
for (const target of process.argv.slice(2)) {
  const site = /^https?:/.test(target) ? null : await serve(pathToFileURL(path.dirname(target) + path.sep));
  await page.goto(site?.url(path.basename(target)) ?? target);
  // Applications draw themselves after they have loaded, and some never let the network rest.
  await page.waitForLoadState('networkidle', { timeout: 3000 }).catch(() => {});
  await inject(page);
  for (const { steps } of await generate(page, Number(process.env.PER_KIND ?? 20))) {
    const { found, difference } = await compare(page, steps);
    total.locators++;
    if (found) total.matching++;
    if (difference) console.log(target, difference);
    else total.agreed++;
  }
  site?.close();
}
await browser.close();
console.log(`${total.agreed} of ${total.locators} locators agree; ${total.matching} match something`);
process.exitCode = total.locators > 0 && total.agreed >= total.locators * 0.99 ? 0 : 1;

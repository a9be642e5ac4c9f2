// The committed bundles: that they are current, and that the second works on the state of the first.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bundles, PAGE } from '../../crates/pith-browser/bundle.mjs';
import { launch } from './harness.mjs';

const committed = (name) => fs.readFileSync(path.join(PAGE, 'bundles', name), 'utf8');

test('the bundles are current and in ASCII', async () => {
  for (const [name, source] of Object.entries(await bundles())) {
    assert.ok(committed(name) === source, `${name} is out of date: run \`npm run bundle\``);
    assert.equal(Buffer.byteLength(source), source.length);
  }
});

test('the inspection bundle is asked for once, and knows the ids that the core gave out', async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.setContent('<button title="Keep it">Save</button>');
  const api = `globalThis[Symbol.for('pith')]`;
  const call = (method, argument) => page.evaluate(`${api}.call('${method}', ${JSON.stringify(argument)}, 0, 1)`);
  const addInspection = () => page.evaluate(`${api}.addInspection(${committed('inspection.js')})`);

  await page.evaluate(`(${committed('core.js')})('channel')`);
  const [{ id }] = (await call('locate', { steps: [{ kind: 'css', value: 'button' }], options: {} })).first;
  assert.deepEqual(await call('titleOf', id), { 'pith: needs inspection': true });

  // Two calls that are under way at once may both bring it.
  await addInspection();
  await addInspection();
  assert.equal(await call('titleOf', id), 'Keep it');
  await assert.rejects(call('nothing', null), /No page method is named nothing/);
});

// A locator finds the same elements, in the same order, here and in Playwright.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { KINDS, compare, generate, inPlaywright } from './differential.mjs';
import { pageNames, pagesFor } from './harness.mjs';

const open = await pagesFor(after);

test('generated locators of all ten kinds match the same elements', async () => {
  const matching = Object.fromEntries(KINDS.map((kind) => [kind, 0]));
  const differences = [];
  for (const name of pageNames) {
    const page = await open(name);
    for (const { kind, steps } of await generate(page, Number(process.env.PER_KIND ?? 30))) {
      const { found, difference } = await compare(page, steps);
      if (found) matching[kind]++;
      if (difference) differences.push({ name, ...difference });
    }
  }
  assert.deepEqual(differences, []);
  for (const kind of KINDS) assert.ok(matching[kind] >= 15, `only ${matching[kind]} ${kind} locators matched anything`);
});

test('own text and chains match the same elements', async () => {
  const page = await open('content.html');
  const css = (value) => ({ kind: 'css', value });
  for (const steps of [
    [{ kind: 'ownText', value: 'Open' }],
    [css('button'), { kind: 'ownText', value: 'Open' }],
    [css('tbody tr'), { kind: 'chain', value: [css('td'), { kind: 'nth', value: 1 }] }],
    [css('tr'), css('> th + td')],
  ]) {
    const { found, difference } = await compare(page, steps);
    assert.equal(difference, undefined);
    assert.ok(found > 0);
  }
});

test('a suggested locator finds its element alone in Playwright', async () => {
  for (const name of pageNames) {
    const page = await open(name);
    const suggestions = await page.evaluate(() =>
      window.everything
        .filter((el) => Element.prototype.matches.call(el, 'a,button,input,select,textarea,td,h2,[role]'))
        .map((el) => [window.numberOf.get(el), window.pith.suggestLocator(el)]),
    );
    for (const [number, steps] of suggestions) {
      assert.equal(steps.length, 1, `${name}: no locator for element ${number}`);
      const found = await inPlaywright(page, steps).evaluateAll((all) => all.map((el) => window.numberOf.get(el)));
      assert.deepEqual(found, [number], `${name}: ${JSON.stringify(steps)}`);
    }
  }
});

// One call sets the widgets of real component libraries by their labels. The application's own state is the judge.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { withServer } from '../../bench/support/client.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith } from '../clients/listen.mjs';

/** By label: what is given, and the name and value that the application then has. */
const COMMON = {
  'Due date': ['2032-04-08', 'due', '2032-04-08'],
  Quantity: ['37', 'quantity', 37],
  Country: ['Norway', 'country', 'Norway'],
  Owner: ['Mia Berg', 'owner', 'Mia Berg'],
  Tags: ['Heavy, Urgent', 'tags', ['Heavy', 'Urgent']],
  Delivery: ['Courier', 'delivery', 'Courier'],
  Discount: ['65', 'discount', 65],
};
const FORMS = { antd: COMMON, mixed: { ...COMMON, Paid: ['2029-02-03', 'paid', '2029-02-03'] } };

/** A label, a value that its widget cannot take, and what the error must say. */
const REFUSED = [
  ['Due date', '2032-02-30', /a value such as 2031-03-09/],
  ['Quantity', '500', /a number/],
  ['Owner', 'Zed Quill', /without an option "Zed Quill"/],
  ['Discount', '63', /in steps of 5/],
];

/** @param {string} form */
async function pageOf(form) {
  const entry = fileURLToPath(new URL(`forms/${form}.jsx`, import.meta.url));
  const options = { entryPoints: [entry], bundle: true, minify: true, jsx: 'automatic', outdir: 'out', write: false };
  const { outputFiles } = await build(options);
  const output = (type) => outputFiles.find(({ path }) => path.endsWith(type))?.text ?? '';
  return `<!doctype html><html lang=en><style>${output('.css')}</style><main></main><script>${output('.js')}</script>`;
}

for (const [form, fields] of Object.entries(FORMS)) {
  test(`the widgets of ${form} are set, and keep their values when they refuse others`, async (t) => {
    const site = await serve({ '/': await pageOf(form) });
    t.after(() => site.close());
    await withServer(pith, async ({ call }) => {
      const order = async () => JSON.parse((await call('browser_evaluate', { function: '() => order' })).text.match(/\{.*\}/s)[0]);
      const wanted = Object.fromEntries(Object.values(fields).map(([, name, value]) => [name, value]));
      await call('browser_navigate', { url: site.url('/') });
      await call('browser_fill_form', { fields: Object.entries(fields).map(([target, [value]]) => ({ target, value })) });
      assert.deepEqual(await order(), wanted);

      for (const [target, text, error] of REFUSED) await assert.rejects(call('browser_type', { target, text }), error);
      assert.deepEqual(await order(), wanted);

      const code = `await page.getByLabel('Owner').fill('Ann Lee'); await pith.form({ Tags: ['Bulky'], Country: 'Denmark' })`;
      await call('browser_run', { code });
      assert.deepEqual(await order(), { ...wanted, owner: 'Ann Lee', tags: ['Bulky'], country: 'Denmark' });
    });
  });
}

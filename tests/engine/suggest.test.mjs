// Which locator is suggested, and what the engine says of one it cannot read.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pagesFor } from './harness.mjs';

const open = await pagesFor(after);
const suggested = async (html) =>
  (await open(html)).evaluate(() => window.pith.suggestLocator(document.querySelector('[it]'))[0]);

test('generated ids are skipped and chosen ones are kept', async () => {
  const page = await open('<button>Save</button>');
  const kept = (ids) =>
    page.evaluate(
      (ids) =>
        ids.filter((id) => {
          const button = Object.assign(document.querySelector('button'), { id });
          return window.pith.suggestLocator(button)[0].kind === 'id';
        }),
      ids,
    );
  const generated = [
    ':r1:',
    '«r2»',
    '_r_3_',
    'mat-input-7',
    'mat-mdc-checkbox-1-input',
    'radix-:r5:',
    'headlessui-menu-button-3',
    'ember42',
    'mui-5',
    'react-select-2-input',
    'cdk-overlay-0',
    'ext-gen1042',
    'ui-id-4',
    'j_idt12',
    'input-23',
    'v-0',
    'rc_select_0',
    '17',
    'btn-9f8e7d6c',
    'a1b2c3d4',
    'f47ac10b-58cc-4372-a567-0e02b2c3d479',
    'x7Kq2mZp',
    'ag-41-input',
    '_aria_auto_id_3',
    'pn_id_6',
    '__BVID__12',
  ];
  const chosen = [
    'email',
    'id_username',
    'address2',
    'line-1',
    'save-btn',
    'loginForm',
    'step2-next',
    'user.name',
    'i18n-picker',
    'oauth2',
    'form:user',
    'facade',
    'material',
    'id_items-0-quantity',
    '_save',
    'größe',
    '名前',
    'sha256',
    'b2b-login',
    'v2-api',
  ];
  assert.deepEqual(await kept(generated), []);
  assert.deepEqual(await kept(chosen), chosen);
});

test('the first locator that is unique wins', async () => {
  for (const [html, step] of [
    ['<button it id=a data-testid=go>Go</button><p id=a>', { kind: 'testId', value: { text: 'go', exact: true } }],
    ['<button it id=:r1:>Save</button>', { kind: 'role', role: 'button', name: { text: 'Save' } }],
    [
      '<button it>Save</button><button>Save all</button>',
      { kind: 'role', role: 'button', name: { text: 'Save', exact: true } },
    ],
    ['<label>Code <input it hidden></label>', { kind: 'label', value: { text: 'Code' } }],
    ['<input it name=q><input name=r>', { kind: 'css', value: 'input[name="q"]' }],
    ['<p id=a><button>Go</button><p id=b><button it>Go</button>', { kind: 'css', value: '#b button:has-text("Go")' }],
    [
      '<li>Ada <button>Go</button><li>Bob <button it>Go</button>',
      { kind: 'css', value: 'li:has-text("Bob") button:has-text("Go")' },
    ],
    [
      '<p><label>Town</label><input it></p><p><label>Street</label><input>',
      { kind: 'css', value: 'p:has(> label:text-is("Town")) input' },
    ],
    ['<div it role=combobox>Chosen</div><div>', { kind: 'css', value: 'div[role="combobox"]' }],
    ['<p><i></i><i it></i>', { kind: 'css', value: 'body > p > i:nth-of-type(2)' }],
  ])
    assert.deepEqual(await suggested(html), step);
});

test('broken CSS, XPath and patterns are named even where nothing reaches them', async () => {
  const page = await open('<p>Text');
  for (const [step, message] of [
    [{ kind: 'css', value: 'a[' }, /"a\[" is not a valid CSS selector: a bracket is not closed/],
    [{ kind: 'css', value: 'a:hovr' }, /is not a valid CSS selector/],
    [{ kind: 'css', value: 'a:near(b)' }, /matching by layout/],
    [{ kind: 'xpath', value: '//a[' }, /is not an XPath/],
    [{ kind: 'xpath', value: 'count(//a)' }, /is not an XPath that selects elements/],
    [{ kind: 'text', value: { regex: '(' } }, /is not a valid regular expression/],
  ])
    await assert.rejects(
      page.evaluate((step) => window.pith.locateAll([{ kind: 'id', value: 'none' }, step]), step),
      message,
    );
});

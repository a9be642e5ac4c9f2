// Roles and names against Chromium's own accessibility tree.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pageNames, pagesFor } from './harness.mjs';

const open = await pagesFor(after);

/** Chromium's words for roles that ARIA 1.2 calls otherwise, or has no word for. */
const ARIA_WORDS = {
  image: 'img',
  generic: '',
  none: '',
  presentation: '',
  sectionheader: '',
  sectionfooter: '',
  LabelText: '',
  Legend: '',
  Figcaption: '',
  LineBreak: '',
  DescriptionList: '',
  Abbr: '',
  DisclosureTriangle: '',
  Date: 'textbox',
  ColorWell: 'textbox',
};

/** Ours and Chromium's role and name for every element that Chromium exposes. */
async function bothTrees(page) {
  const cdp = await page.context().newCDPSession(page);
  const pairs = [];
  for (const node of (await cdp.send('Accessibility.getFullAXTree')).nodes) {
    if (
      node.ignored ||
      !node.backendDOMNodeId ||
      /StaticText|RootWebArea|ListMarker|MenuListPopup/.test(node.role.value)
    )
      continue;
    const { object } = await cdp.send('DOM.resolveNode', { backendNodeId: node.backendDOMNodeId });
    const { result } = await cdp.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      returnByValue: true,
      functionDeclaration: `function () {
        if (!numberOf.has(this) || Element.prototype.hasAttribute.call(this, 'data-chromium-differs')) return null;
        const role = pith.roleOf(this);
        return { role, name: pith.fullNameOf(this, role, false), html: this.outerHTML.slice(0, 120) };
      }`,
    });
    if (result.value)
      pairs.push({
        ...result.value,
        chromium: {
          role: node.role.value,
          name: (node.name?.value ?? '')
            .replace(/\u00ad/g, '')
            .replace(/\s+/g, ' ')
            .trim(),
        },
      });
  }
  await cdp.detach();
  return pairs;
}

for (const file of pageNames) {
  test(`roles and names in ${file} are Chromium's`, async () => {
    const pairs = await bothTrees(await open(file));
    const word = (role) => ARIA_WORDS[role] ?? role;
    assert.ok(pairs.length > 25, `only ${pairs.length} elements were compared`);
    // Chromium names no row of a plain table, and names terms though ARIA forbids it.
    const differing = pairs.filter(
      ({ role, name, chromium }) =>
        word(role) !== word(chromium.role) || (!['', 'row', 'term'].includes(word(role)) && name !== chromium.name),
    );
    assert.deepEqual(differing, []);
  });
}

const nameIn = async (html) =>
  (await open(html)).evaluate(() => {
    const el = document.querySelector('#it');
    return window.pith.nameOf(el, window.pith.roleOf(el));
  });

test('a password is no part of a name', async () => {
  assert.equal(
    await nameIn('<label><input id=it type=checkbox> Keep <input type=password value=hunter2> safe</label>'),
    'Keep safe',
  );
});

test('a view names an option group, though role locators follow Playwright and do not', async () => {
  assert.equal(await nameIn('<select><optgroup id=it label=Fruit><option>Fig</select>'), 'Fruit');
});

test('labels that refer to each other end', async () => {
  assert.equal(
    await nameIn('<button id=it aria-labelledby=b>One</button><button id=b aria-labelledby=it>Two</button>'),
    'Two',
  );
});

test('a very deep element does not overflow the stack', async () => {
  const deepen = 'let at = it; for (let i = 0; i < 2000; i++) at = at.appendChild(document.createElement("b"))';
  assert.equal(await nameIn(`<button id=it>Top</button><script>${deepen}</script>`), 'Top');
});

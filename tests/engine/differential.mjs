// Generates locators from what a page holds, and runs each through our engine and through Playwright.

export const KINDS = ['id', 'css', 'xpath', 'text', 'role', 'label', 'placeholder', 'altText', 'title', 'testId'];

/** A seeded source of numbers from 0 to 1. */
function randomFrom(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Runs in the page. It uses nothing of the engine under test. */
function material() {
  const get = (el, name) => Element.prototype.getAttribute.call(el, name);
  const all = window.everything.filter((el) => typeof el.localName === 'string');
  const values = (name) => [...new Set(all.map((el) => get(el, name)).filter((value) => value?.trim()))];
  const short = (list) => [
    ...new Set(list.map((el) => el.textContent).filter((text) => text.trim() && text.length < 120)),
  ];
  const css = (el) => CSS.escape(el.localName) + (el.classList?.[0] ? `.${CSS.escape(el.classList[0])}` : '');
  return {
    id: values('id'),
    placeholder: values('placeholder'),
    altText: values('alt'),
    title: values('title'),
    testId: values('data-testid'),
    text: short(all),
    label: [...values('aria-label'), ...short(all.filter((el) => el.localName === 'label'))],
    shapes: all
      .filter(
        (el) =>
          /^[a-z][\w-]*$/.test(el.localName) &&
          el !== document.body &&
          el !== document.head &&
          el !== document.documentElement,
      )
      .map((el) => {
        const parent = el.parentElement ?? el.getRootNode().host ?? el;
        return {
          tag: el.localName,
          own: css(el),
          parent: typeof parent.localName === 'string' ? css(parent) : 'form',
          text: el.textContent.trim().slice(0, 20),
        };
      }),
  };
}

/** The roles and names in Playwright's own snapshot of the page. */
async function rolesOf(page) {
  const lines = (await page.locator('body').ariaSnapshot()).matchAll(/^ *- '?([a-z]+)(?: ("(?:[^"\\]|\\.)*"))?/gm);
  return [...lines]
    .filter(([, role]) => role !== 'text')
    .map(([line, role, name]) => {
      return { role, name: name && JSON.parse(line.includes("- '") ? name.replaceAll("''", "'") : name) };
    });
}

/** Up to `perKind` chains of steps for each kind that the page has material for. */
export async function generate(page, perKind, seed = 5) {
  const random = randomFrom(seed);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const found = { ...(await page.evaluate(material)), role: await rolesOf(page) };
  const part = (text) =>
    [...text]
      .slice(Math.floor((random() * text.length) / 3), Math.ceil(text.length * (0.6 + random() * 0.4)))
      .join('')
      .trim() || text;
  const pattern = (text) =>
    pick([
      { text },
      { text, exact: true },
      { text: text.toUpperCase() },
      { text: part(text) },
      { text: part(text), exact: true },
      { text: ` ${text.replaceAll(' ', '  ')} `, exact: true },
      { regex: part(text).replace(/[^\w ]/g, '.'), flags: pick(['', 'i']) },
    ]);
  const quoted = (text) => `"${text.toWellFormed().replace(/["\\]/g, '\\$&').replace(/\s+/g, ' ') || 'a'}"`;
  const makers = {
    id: (value) => ({ value }),
    testId: (text) => ({ value: { text, exact: true } }),
    role: ({ role, name }) => ({
      role,
      ...(name && random() < 0.85 && { name: pattern(name) }),
      ...(random() < 0.2 &&
        pick([
          { includeHidden: true },
          { disabled: random() < 0.5 },
          {
            heading: { level: 2 },
            checkbox: { checked: true },
            button: { expanded: false },
            option: { selected: true },
          }[role],
        ])),
    }),
    css: ({ tag, own, parent, text }) => ({
      value: pick([
        own,
        `${parent} > ${own}`,
        `${parent} ${tag}`,
        `${own} + *`,
        `${own} ~ ${tag}`,
        `${own}, ${parent}`,
        `${tag}:nth-child(2)`,
        `${own}:visible`,
        `${parent}:has(> ${own})`,
        `${tag}:not(${parent} *)`,
        `${tag}:has-text(${quoted(text)})`,
        `${parent} :text(${quoted(text)})`,
        `:text-is(${quoted(text)})`,
        `:nth-match(${own}, 2)`,
        `:is(${own}, h1):first-child`,
      ]),
    }),
    xpath: ({ tag, text }) => ({
      value: pick([
        `//${tag}`,
        `(//${tag})[2]`,
        `//${tag}/..`,
        `//${tag}[last()]`,
        `//${tag}[@class]`,
        `//${tag}/text()`,
        `//${tag}[contains(., "${text.replace(/[^\w ].*/s, '')}")]`,
        `//${tag}/following-sibling::*[1]`,
      ]),
    }),
  };
  const poolOf = (kind) => found[kind] ?? found.shapes;
  const step = (kind) => ({ kind, ...(makers[kind] ?? ((text) => ({ value: pattern(text) })))(pick(poolOf(kind))) });
  const kinds = KINDS.filter((kind) => poolOf(kind).length);
  const refinement = () =>
    pick([
      () => ({
        kind: pick(['hasText', 'hasNotText']),
        value: { text: part(pick(found.text)).slice(0, 3).toWellFormed() },
      }),
      () => ({ kind: 'visible', value: random() < 0.7 }),
      () => ({ kind: 'nth', value: pick([0, 1, -1]) }),
      () => ({ kind: pick(['has', 'hasNot', 'or', 'and']), value: [step(pick(kinds))] }),
    ])();
  return kinds.flatMap((kind) =>
    Array.from({ length: Math.min(perKind, poolOf(kind).length * 4) }, () => {
      const around = random() < 0.15 ? [{ kind: 'css', value: pick(found.shapes).parent }] : [];
      return { kind, steps: [...around, step(kind), ...(random() < 0.3 ? [refinement()] : [])] };
    }),
  );
}

/** The Playwright locator for a chain of steps. */
export function inPlaywright(page, steps) {
  const text = (pattern) => pattern && ('regex' in pattern ? new RegExp(pattern.regex, pattern.flags) : pattern.text);
  return steps.reduce((at, { kind, value, role, name, ...states }) => {
    switch (kind) {
      case 'id':
        return at.locator(`[id="${value.replace(/["\\]/g, '\\$&')}"]`);
      case 'css':
      case 'xpath':
        return at.locator(`${kind}=${value}`);
      case 'ownText':
        return at.locator(`text=${JSON.stringify(value)}`);
      case 'role':
        return at.getByRole(role, { name: text(name), exact: name?.exact, ...states });
      case 'hasText':
      case 'hasNotText':
        return at.filter({ [kind]: text(value) });
      case 'has':
      case 'hasNot':
        return at.filter({ [kind]: inPlaywright(page, value) });
      case 'and':
      case 'or':
        return at[kind](inPlaywright(page, value));
      case 'chain':
        return at.locator(inPlaywright(page, value));
      case 'visible':
        return at.filter({ visible: value });
      case 'nth':
        return at.nth(value);
      default:
        return at[`getBy${kind[0].toUpperCase()}${kind.slice(1)}`](text(value), { exact: value.exact });
    }
  }, page);
}

/** What each engine finds, as element numbers in order, and whether they agree. */
export async function compare(page, steps) {
  const locator = inPlaywright(page, steps);
  const theirs = await locator.evaluateAll((found) => found.map((el) => window.numberOf.get(el)));
  const ours = await page.evaluate((steps) => window.pith.locateAll(steps).map((el) => window.numberOf.get(el)), steps);
  if (`${ours}` === `${theirs}`) return { found: ours.length };
  const only = (these, those) =>
    page.evaluate(
      (numbers) => numbers.map((number) => window.everything[number]?.outerHTML.slice(0, 300)),
      these.filter((number) => !those.includes(number)).slice(0, 2),
    );
  return {
    found: ours.length,
    difference: { locator: `${locator}`, onlyOurs: await only(ours, theirs), onlyTheirs: await only(theirs, ours) },
  };
}

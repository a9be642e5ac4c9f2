// Words that only a stylesheet puts on the page, such as a "Sold out" badge. Asking every element for its
// pseudo-elements would double the cost of a capture, so the stylesheets say which elements to ask.

import { sheetsOf } from '../dom/dom.js';
import { generatedText } from '../dom/name.js';

/** A selector for the elements that may have such words; '' for none. */
export let wordedByStyle = '';
/** Each selector is tried on every element, so no more than these are. */
const MOST_SELECTORS = 100;
/** @type {WeakMap<CSSStyleSheet, {count: number, last: CSSRule | undefined, selectors: string[]}>} */
const knownSheets = new WeakMap();

export function findStyledWords() {
  const selectors = sheetsOf(document).flatMap(wordingSelectors);
  wordedByStyle = selectors.length ? `:is(${selectors.slice(0, MOST_SELECTORS).join()})` : '';
}

/** A sheet is read again only if a script has changed its list of rules. @param {CSSStyleSheet} sheet @returns {string[]} */
function wordingSelectors(sheet) {
  let rules;
  try {
    rules = sheet.cssRules;
  } catch {
    // A stylesheet from another site cannot be read.
    return [];
  }
  const [count, last] = [rules.length, rules[rules.length - 1]];
  let known = knownSheets.get(sheet);
  if (!known || known.count !== count || known.last !== last) {
    knownSheets.set(sheet, (known = { count, last, selectors: wordingIn(sheet) }));
  }
  return known.selectors;
}

/** @param {CSSStyleSheet | CSSGroupingRule} holder @returns {string[]} */
function wordingIn(holder) {
  return Array.from(holder.cssRules).flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? wordingIn(rule) : [];
    const { content } = rule.style;
    const hasWords = /"[^"]*\p{L}{2}|attr\(/u.test(content) && !content.includes('url(');
    return hasWords ? [rule.selectorText.replace(/::?(before|after)/g, '')] : [];
  });
}

/** @param {Element} el @param {string} pseudo @returns {string} */
export function styledWords(el, pseudo) {
  const words = getComputedStyle(el, pseudo).opacity === '0' ? '' : generatedText(el, pseudo, true);
  return /\p{L}{2}/u.test(words) ? ` ${words} ` : '';
}

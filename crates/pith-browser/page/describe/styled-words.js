// Words that only a stylesheet puts on the page, such as a "Sold out" badge. Asking every element for its
// pseudo-elements would double the cost of a capture, so the stylesheets say which elements to ask.

import { trueProperty } from '../dom/dom.js';
import { generatedText } from '../dom/name.js';

/** A selector for the elements that may have such words; '' for none. */
export let wordedByStyle = '';
/** @type {WeakMap<CSSStyleSheet, string[]>} */
const wordingSelectors = new WeakMap();

export function findStyledWords() {
  const selectors = Array.from(trueProperty(document, 'styleSheets')).flatMap((sheet) => {
    if (!wordingSelectors.has(sheet)) wordingSelectors.set(sheet, wordingIn(sheet));
    return wordingSelectors.get(sheet) ?? [];
  });
  wordedByStyle = selectors.length ? `:is(${selectors.slice(0, 100).join()})` : '';
}

/** @param {CSSStyleSheet | CSSGroupingRule} holder @returns {string[]} */
function wordingIn(holder) {
  try {
    return Array.from(holder.cssRules).flatMap((rule) => {
      if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? wordingIn(rule) : [];
      return /"[^"]*\p{L}{2}|attr\(/u.test(rule.style.content) && !rule.style.content.includes('url(')
        ? [rule.selectorText.replace(/::?(before|after)/g, '')]
        : [];
    });
  } catch {
    // A stylesheet from another site cannot be read.
    return [];
  }
}

/** @param {Element} el @param {string} pseudo @returns {string} */
export function styledWords(el, pseudo) {
  const { opacity, fontFamily } = getComputedStyle(el, pseudo);
  const words = opacity === '0' || /icon|symbol/i.test(fontFamily) ? '' : generatedText(el, pseudo);
  return /\p{L}{2}/u.test(words) ? ` ${words} ` : '';
}

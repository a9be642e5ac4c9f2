// Icon fonts that draw a word, such as `person_add`, as one picture.

import { attr, tagOf } from './dom.js';

/** Only a style's first font counts: "Segoe UI Symbol" ends many lists of ordinary fonts. */
const ICON_FONT = /^[^,]*(icon|material symbols|google symbols|awesome|glyph)/i;

/** @param {CSSStyleDeclaration} style @returns {boolean} */
export function hasIconFont(style) {
  return ICON_FONT.test(style.fontFamily);
}

/** The word that the element draws as a picture; '' if it is no such element. @param {Element} el @returns {string} */
export function ligatureOf(el) {
  if (el.firstElementChild || (attr(el, 'class') ?? attr(el, 'style') ?? tagOf(el).match(/-/)) === null) return '';
  const word = el.textContent?.trim() ?? '';
  return isLigatureWord(word) && hasIconFont(getComputedStyle(el)) ? word : '';
}

/** @param {string} text @returns {boolean} */
export function isLigatureWord(text) {
  return /^\s*[a-z][a-z\d_-]{1,40}\s*$/.test(text);
}

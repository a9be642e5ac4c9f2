// What markup says of the controls that lead through the pages of a list. pith-view's pager module does the rest.

import { attr, parentOf } from '../dom/dom.js';
import { Flag } from './flags.js';

/** A class that marks the open page, where `aria-current` does not. */
const CURRENT_CLASS = /(?:^|[\s_-])(?:active|current|selected)(?:\s|$)/i;

/** @param {Element} control @param {string} name @returns {number} */
export function pagerFlags(control, name) {
  const rel = attr(control, 'rel');
  if (rel !== null && /(?:^|\s)next(?:\s|$)/i.test(rel)) return Flag.NEXT;
  if (!/^\d{1,4}$/.test(name)) return 0;
  const parent = parentOf(control);
  const marked = parent?.localName === 'li' ? [control, parent] : [control];
  return marked.some((el) => CURRENT_CLASS.test(attr(el, 'class') ?? '')) ? Flag.CURRENT : 0;
}

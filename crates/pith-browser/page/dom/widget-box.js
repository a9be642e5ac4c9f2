// The box that is drawn for a field. In a component library the input is only one part of it, beside the chosen value,
// tags and icons.

import { matchesCss, statesTrue } from './aria.js';
import { childrenOf, parentOf } from './dom.js';
import { boxOf, checkVisibility, isPlainlySeen } from './seen.js';

/** Libraries wrap an input in up to so many elements inside its box. */
const DEEPEST_IN_BOX = 6;
/** In pixels. A box with several rows of tags is lower than this. */
const HIGHEST_BOX = 200;
/** Elements. No widget has more, even a calendar of two months or a list of all countries. */
const LARGEST_WIDGET = 2000;

const FIELDS = 'input:not([type=hidden]),select,textarea';

/**
 * The first elements that are drawn inside one, through shadow roots, in their order.
 * @param {Element} outer
 * @param {(el: Element) => boolean} [isSkipped] Whether an element is left out with all that it holds.
 * @returns {Element[]}
 */
export function partsOf(outer, isSkipped) {
  const parts = [];
  const waiting = childrenOf(outer).slice(0, LARGEST_WIDGET).reverse();
  for (let node = waiting.pop(); node && parts.length < LARGEST_WIDGET; node = waiting.pop()) {
    if (!(node instanceof Element) || isSkipped?.(node)) continue;
    parts.push(node);
    waiting.push(...childrenOf(node).slice(0, LARGEST_WIDGET).reverse());
  }
  return parts;
}

/** The element and those around it, up to the body. @param {Element} el @param {number} most @returns {Element[]} */
export function outwardsFrom(el, most) {
  const found = [el];
  for (let at = parentOf(el); at && at !== document.body && found.length <= most; at = parentOf(at)) found.push(at);
  return found;
}

/** Whether it has a border, a shadow or a ground of its own. @param {Element} el @returns {boolean} */
export function isPainted(el) {
  const { backgroundColor, borderBottomWidth, boxShadow } = getComputedStyle(el);
  const hasGround = !/^rgba\(.*, 0\)$|\/ 0\)$/.test(backgroundColor);
  return (hasGround || parseFloat(borderBottomWidth) > 0 || boxShadow !== 'none') && isPlainlySeen(el);
}

/** @param {Element} el @returns {boolean} */
export function floats(el) {
  return /^(absolute|fixed)$/.test(getComputedStyle(el).position);
}

/** @param {Element} el @returns {Element} */
export function widgetBoxOf(el) {
  let box = el;
  for (const outer of outwardsFrom(el, DEEPEST_IN_BOX).slice(1)) {
    if (isPainted(box) || matchesCss(outer, 'form,fieldset,tr') || boxOf(outer).height > HIGHEST_BOX) break;
    const isForeign = (/** @type {Element} */ part) =>
      matchesCss(part, `${FIELDS},label,[role=combobox i]`) &&
      !statesTrue(part, 'aria-hidden') &&
      checkVisibility.call(part);
    if (partsOf(outer, (part) => part === box).some(isForeign)) break;
    box = outer;
  }
  return box;
}

// What the markup of one of several siblings says of its state. Siblings whose markup is the same are in the same
// state, however stripes, the pointer or the focus make them look.

import { matchesCss, statedRole } from '../dom/aria.js';
import { attr, remembering, trueProperty } from '../dom/dom.js';
import { getAttributeNames, STATE_ATTRIBUTE } from './kinds.js';

/** A member of a list and the thing in it are at most so many elements, one inside the other. */
export const MOST_LAYERS = 4;
/** So many elements with no text may stand before the one that has it. */
const MOST_BEFORE_TEXT = 4;
/** So many elements in a member are read for its classes. */
const MOST_INNER_PARTS = 16;

/** Classes that follow the pointer, the focus or the place in a list. */
const PASSING_CLASS = /hover|focus|ripple|animat|(?:^|[-_])(?:odd|even|first|last|stripe[ds]?)(?:[-_]|$)/i;
/** In a menu or a list of options, these follow the pointer and the arrow keys as well. */
const CURSOR_CLASS = /active|highlight/i;
const CHOSEN_CLASS = /(?:^|[-_])(?:active|selected|current|chosen|checked|pressed)(?:$|_)|(?:^|--|__|is-)on$/;
const DENYING_CLASS = /[:[(]|(?:^|[-_])(?:not|no|non|un|in|has|text|bg|border)[-_]/;
const PAINTING_DECLARATION = /(?:^|;)\s*(?:color|background|font-weight|border|opacity|box-shadow|fill)[^;]*/g;

const lastingClasses = remembering((classes) =>
  classes.split(/\s+/).filter((name) => name && !PASSING_CLASS.test(name)),
);

/** An element and those in it that only wrap the same text or picture again. @param {Element} el @returns {Element[]} */
export function layersOf(el) {
  const layers = [el];
  const textOf = (/** @type {Element} */ part) => trueProperty(part, 'textContent')?.trim();
  const text = trueProperty(el, 'firstElementChild') ? textOf(el) : '';
  while (layers.length < MOST_LAYERS) {
    let inner = trueProperty(layers[layers.length - 1], 'firstElementChild');
    // An indent or an icon may come before the text.
    for (let count = 0; inner && text && !textOf(inner) && count < MOST_BEFORE_TEXT; count++)
      inner = trueProperty(inner, 'nextElementSibling');
    if (!inner || (text && textOf(inner) !== text)) break;
    layers.push(inner);
  }
  return layers;
}

/** @param {Element} el @returns {string[]} */
export function classesOf(el) {
  const classes = lastingClasses(attr(el, 'class') ?? '');
  if (!classes.some((name) => CURSOR_CLASS.test(name))) return classes;
  const role = statedRole(el);
  const hasCursor = role === 'option' || (role === 'menuitem' && matchesCss(el, ':hover,:focus'));
  return hasCursor ? classes.filter((name) => !CURSOR_CLASS.test(name)) : classes;
}

/** All in the elements' markup that may decide how they are painted, as one text. @param {Element[]} elements */
export function markupOf(elements) {
  let markup = '';
  for (const el of elements) {
    for (const name of getAttributeNames.call(el)) {
      if (name === 'class') markup += classesOf(el).join(' ');
      else if (name === 'style') markup += attr(el, name)?.match(PAINTING_DECLARATION)?.join('') ?? '';
      else if (name === 'fill' || (STATE_ATTRIBUTE.test(name) && !/open|closed/.test(attr(el, name) ?? '')))
        markup += ` ${name}=${attr(el, name)}`;
    }
    markup += '>';
  }
  return markup;
}

/** The tags and classes of the first elements in one. @param {Element} el @returns {string} */
export function innerMarkupOf(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_ELEMENT);
  let markup = '';
  for (let count = 0; count < MOST_INNER_PARTS && walker.nextNode(); count++) {
    const inner = /** @type {Element} */ (walker.currentNode);
    markup += `${inner.localName} ${attr(inner, 'class')} ${attr(inner, 'style')?.includes('font-weight')}>`;
  }
  return markup;
}

/** A quick test that markup fails if `isCalledChosen` would. @param {string} markup @returns {boolean} */
export function mentionsChoice(markup) {
  return /activ|select|current|chosen|check|press|(?:^|[^a-z])on\b/i.test(markup);
}

const saysChosen = remembering((name) => {
  const words = name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase();
  return CHOSEN_CLASS.test(words) && !DENYING_CLASS.test(words);
});

/** Whether a class or a data attribute calls the element chosen. @param {Element} el @returns {boolean} */
export function isCalledChosen(el) {
  if (classesOf(el).some(saysChosen) || /^(active|on|checked|selected)$/.test(attr(el, 'data-state') ?? ''))
    return true;
  return ['data-selected', 'data-checked', 'data-current'].some((name) => /^(true)?$/i.test(attr(el, name) ?? 'false'));
}

/** Whether two elements are of one kind, by their tag and their first class. @param {Element} one @param {Element | null} other */
export function areKin(one, other) {
  if (other?.localName !== one.localName) return false;
  const [ours, theirs] = [classesOf(one), classesOf(other)];
  return ours.length === 0 ? theirs.length === 0 : theirs.includes(ours[0]) || ours.includes(theirs[0]);
}

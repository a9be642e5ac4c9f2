// What a script reads of a locator's matches, and how they are handed to a function in the page's own world.

import { holdsPassword } from '../describe/describe.js';
import { checkedOf, controlOf, isDisabled, matchesCss } from '../dom/aria.js';
import { attr, isVisible, trueProperty } from '../dom/dom.js';
import { paddingBox } from '../dom/geometry.js';
import { boxOf, focusedElement, isRestyled } from '../dom/seen.js';
import { locatorTextOf } from '../locate/locate-text.js';
import { locateWith } from '../locate/locate.js';
import { newQuery } from '../locate/query.js';
import { register } from '../registry.js';
import { documentNumber } from '../track/document.js';
import { entryOf, numberEntry } from '../track/records.js';
import { ariaSnapshot } from './aria-snapshot.js';

/** @import { LocatorStep } from '../locate/locate.js' */
/** @import { LocateOptions, Query } from '../locate/query.js' */

/** @param {Element} el @returns {string} */
function inputValue(el) {
  const field = controlOf(el);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement) {
    return holdsPassword(field) && field.value ? '•••' : field.value;
  }
  throw new Error('the element is no input, textarea or select; innerText reads its text');
}

/** @param {Element} el @returns {boolean} */
function isChecked(el) {
  const control = controlOf(el);
  const checked = checkedOf(control);
  if (checked === undefined) throw new Error('the element is no checkbox or radio button');
  return control instanceof HTMLInputElement ? control.checked : checked === true;
}

/** By the names of `Property` in src/tab/query.rs. @type {Partial<Record<string, (el: Element, query: Query) => unknown>>} */
const READERS = {
  innerText: (el) => (el instanceof HTMLElement ? trueProperty(el, 'innerText') : el.textContent),
  textContent: (el) => trueProperty(el, 'textContent'),
  matchedText: locatorTextOf,
  innerHtml: (el) => trueProperty(el, 'innerHTML'),
  outerHtml: (el) => trueProperty(el, 'outerHTML'),
  title: () => trueProperty(document, 'title'),
  inputValue,
  selectedValues(el) {
    const field = controlOf(el);
    return field instanceof HTMLSelectElement ? Array.from(field.selectedOptions, ({ value }) => value) : null;
  },
  checked: isChecked,
  enabled: (el) => !isDisabled(controlOf(el)),
  editable: (el) => !isDisabled(controlOf(el)) && !matchesCss(controlOf(el), '[readonly],[aria-readonly=true i]'),
  focused: (el) => el === focusedElement(),
  box(el) {
    const { x, y, width, height } = boxOf(el);
    return isVisible(el) ? { x, y, width, height } : null;
  },
  paddingBox,
  handle(el) {
    numberEntry(entryOf(el));
    return entryOf(el).id;
  },
  ariaSnapshot,
};

register({
  /**
   * How many elements match, the state of the first, and a property of the first or of each.
   * @param {{steps: LocatorStep[], options: LocateOptions, want: {property: string | {attribute: string}, ofAll: boolean}}} what
   */
  query({ steps, options, want: { property, ofAll } }) {
    const query = newQuery(options);
    const all = locateWith(steps, document, query);
    const [first] = all;
    const read =
      typeof property === 'string' ? READERS[property] : (/** @type {Element} */ el) => attr(el, property.attribute);
    const subjects = read && (ofAll || all.length === 1) ? all : [];
    return {
      doc: documentNumber,
      count: all.length,
      isVisible: Boolean(first) && isVisible(first),
      isUsable: Boolean(first) && (isVisible(first) || isRestyled(first)) && !isDisabled(controlOf(first)),
      values: subjects.map((el) => read?.(el, query)),
    };
  },
  /**
   * The worlds share nothing but the DOM. So when the page's world sends the event `channel`, each match answers with one.
   * @param {{steps: LocatorStep[], options: LocateOptions, want: {channel: string}}} what
   */
  offer({ steps, options, want: { channel } }) {
    const all = locateWith(steps, document, newQuery(options));
    const answer = () => all.forEach((el) => el.dispatchEvent(new Event(`${channel}-match`, { composed: true })));
    addEventListener(channel, answer, { once: true });
    return { doc: documentNumber, count: all.length };
  },
});

// What the live view asks of a page while a person works it.

import { fieldValue, holdsPassword, optionNamer } from '../describe/describe.js';
import { closestOf, matchesCss } from '../dom/aria.js';
import { elementAt, focusedElement } from '../dom/seen.js';
import { newQuery, selectDeep } from '../locate/query.js';
import { register } from '../registry.js';
import { elementOf, idOf } from '../track/records.js';

/** In characters. A longer value is no password that anyone types. */
const LONGEST_PASSWORD = 500;
/** A list of all countries or time zones has fewer options. */
const MOST_OPTIONS = 2000;

/** Reading a password field makes it known as one, even after the person has had the page reveal it. */
function notePasswordFields() {
  for (const input of selectDeep(document, 'input[type=password i]', newQuery({}))) fieldValue(input);
}

register({
  focusedPassword() {
    const el = focusedElement();
    // Searching a large page at each typed key would make typing slow.
    if (!el || !matchesCss(el, ':read-write')) notePasswordFields();
    return el instanceof HTMLInputElement && holdsPassword(el) ? el.value.slice(0, LONGEST_PASSWORD) : null;
  },
  /** @param {{x: number, y: number}} at */
  dropDownAt({ x, y }) {
    notePasswordFields();
    const hit = elementAt(x, y);
    const select = hit && closestOf(hit, 'select:enabled');
    if (!(select instanceof HTMLSelectElement) || select.multiple || select.size > 1) return null;
    select.focus();
    const nameOf = optionNamer(select);
    const options = [...select.options].slice(0, MOST_OPTIONS);
    return {
      id: idOf(select),
      selected: select.selectedIndex,
      options: options.map((option) => [nameOf(option), !option.hidden && !matchesCss(option, ':disabled')]),
    };
  },
  /** @param {{id: number, index: number}} what */
  pickOption({ id, index }) {
    const select = elementOf(id);
    if (!(select instanceof HTMLSelectElement) || select.selectedIndex === index) return;
    select.selectedIndex = index;
    for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true }));
  },
  /** Says whether the page has taken the text itself. @param {string} text */
  offerPaste(text) {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    // Firefox takes the text in members of its own.
    const how = { clipboardData, dataType: 'text/plain', data: text, bubbles: true, cancelable: true, composed: true };
    return focusedElement()?.dispatchEvent(new ClipboardEvent('paste', how)) === false;
  },
});

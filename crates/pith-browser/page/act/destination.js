// Where an element would send its form.

import { matchesCss } from '../dom/aria.js';
import { attr } from '../dom/dom.js';

/**
 * The address that a button, or Enter in a field, sends a form to. Empty if there is no form, or it names none.
 * @param {Element} el
 * @returns {string}
 */
export function formDestination(el) {
  if (!(el instanceof HTMLButtonElement || el instanceof HTMLInputElement) || !el.form) return '';
  if (matchesCss(el, '[type=button i],[type=reset i]')) return '';
  const address = attr(el, 'formaction') ?? attr(el.form, 'action');
  return address && URL.canParse(address, el.baseURI) ? new URL(address, el.baseURI).href : '';
}

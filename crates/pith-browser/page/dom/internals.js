// The ARIA that a custom element gives itself through `ElementInternals`, which no attribute shows.

import { attr } from './dom.js';

/** By element, as the hook reported them: attribute names and their values. @type {WeakMap<Element, Map<string, string>>} */
export const internalAria = new WeakMap();
let isUsed = false;

/** @param {Element} el @param {Record<string, unknown>} stated */
export function noteInternals(el, stated) {
  const given = Object.entries(stated).filter(([, value]) => value !== null);
  internalAria.set(el, new Map(given.map(([name, value]) => [name, String(value)])));
  isUsed = true;
}

/** `role` or an `aria-*` attribute, or else the element's own default for it. @param {Element} el @param {string} name */
export function ariaAttribute(el, name) {
  return attr(el, name) ?? (isUsed ? (internalAria.get(el)?.get(name) ?? null) : null);
}

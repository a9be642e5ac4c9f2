// The overlay in which a development server shows an error. Most of its text is a stack of the server's own frames.

import { attr, shadowOf } from '../dom/dom.js';

/** What the overlays' custom elements are called, and the ids of those that are frames. */
const OVERLAY = /(error|client|refresh)-overlay$/;
/** A line of a stack, in Chromium and Node or in Firefox. */
const STACK_FRAME = /^\s*at .*(:\d+|<anonymous>\))|^\S*@\S+:\d+:\d+$/;
/** The lines that a compiler draws around a piece of code. */
const BOX_DRAWING = /[\u2500-\u257f]+/g;
/** A file with a line. */
const PLACE = /\.\w+[: ]\(?\d+:\d+/;

/**
 * An overlay's message and place; '' if the element is no such overlay.
 * @param {Element} el
 * @param {string} tag
 * @returns {string}
 */
export function errorOverlayText(el, tag) {
  if (!OVERLAY.test(tag === 'iframe' ? (attr(el, 'id') ?? '') : tag)) return '';
  const holder = el instanceof HTMLIFrameElement ? el.contentDocument?.body : shadowOf(el);
  const parts = Array.from(holder?.children ?? []).filter((part) => !/^(style|script)$/.test(part.localName));
  const lines = parts.flatMap((part) => /** @type {HTMLElement} */ (part).innerText?.split('\n') ?? []);
  const found = lines.findIndex((line) => STACK_FRAME.test(line));
  // An application may have an element of such a name too, with controls that must stay in its views.
  if (found < 0 && tag !== 'iframe') return '';
  const stack = found < 0 ? lines.length : found;
  const hasPlace = lines.slice(0, stack).some((line) => PLACE.test(line));
  const kept = lines.slice(0, hasPlace ? stack : stack + 1);
  return kept.join('\n').replace(BOX_DRAWING, ' ').trim();
}

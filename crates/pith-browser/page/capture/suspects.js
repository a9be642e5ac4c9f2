// Elements that may hide a closed shadow root from markup, which only the engine can look for.

import { isCodeTag } from '../dom/aria.js';
import { attr, shadowOf, tagOf } from '../dom/dom.js';
import { boxOf, checkVisibility } from '../dom/seen.js';
import { adoptRoot } from '../track/hook-client.js';
import { idOf, markRestyled } from '../track/records.js';
import { walk } from './walk.js';

/** @import { Entry } from '../track/records.js' */

/** Looking for a closed shadow root costs a call to the browser, so one capture suggests no more elements. */
const MOST_SUSPECTS = 50;
/** In pixels. An empty element that is this high has room for a line of something. */
const LOWEST_CONTENT = 8;

/** Notes an element that may have a closed shadow root from markup, which no hook sees. @param {Entry} entry */
export function noteSuspect({ el, kind: { tag, custom } }) {
  if (walk.suspects.length >= MOST_SUSPECTS || suspected.has(el) || shadowOf(el)) return;
  // Of a custom element one is looked into, and the others only if that had such a root.
  if (custom ? rootedTags.get(tag) === false : !hidesContent(el)) return;
  if (custom && !rootedTags.has(tag)) rootedTags.set(tag, false);
  suspect(el);
}

/** Has the engine look for a closed shadow root under the element, once. @param {Element} el */
export function suspect(el) {
  if (walk.suspects.length >= MOST_SUSPECTS || suspected.has(el) || shadowOf(el)) return;
  suspected.add(el);
  walk.suspects.push(idOf(el));
}

/**
 * Whether an element takes up room with nothing in it, or does not draw what is in it.
 * @param {Element} el
 * @returns {boolean}
 */
function hidesContent(el) {
  const first = el.firstElementChild;
  if (first) return !checkVisibility.call(first) && !isCodeTag(tagOf(first)) && getComputedStyle(first).display === '';
  if (el.firstChild instanceof Text && (el.firstChild.nextSibling || el.firstChild.data.trim())) return false;
  return (
    boxOf(el).height >= LOWEST_CONTENT &&
    String(el.computedStyleMap?.().get('height')) === 'auto' &&
    getComputedStyle(el).position === 'static' &&
    attr(el, 'style') === null
  );
}

/** @type {WeakSet<Element>} */
const suspected = new WeakSet();
/** Whether each custom element that has been looked into had a closed root. @type {Map<string, boolean>} */
const rootedTags = new Map();

/** Takes in a closed shadow root that the engine found under a suspect. @param {ShadowRoot} root */
export function adoptSuspectedRoot(root) {
  const tag = tagOf(root.host);
  if (!rootedTags.get(tag)) markRestyled();
  rootedTags.set(tag, true);
  adoptRoot(root);
}

// What a page shows while it is not ready: nothing yet, a spinner, a word such as "Saving…", or a veil over its controls.

import { closestOf, matchesCss } from '../dom/aria.js';
import { attr, childrenOf, parentOf } from '../dom/dom.js';
import { boxOf, checkVisibility, elementAt, isPlainlySeen, isWithin } from '../dom/seen.js';
import { runningAnimations } from '../track/animations.js';
import { entries, mutationListeners } from '../track/records.js';

/** In ms. A spinner turns at least this fast. What turns more slowly is a logo. */
const SLOWEST_TURN = 2500;
/** So many marked elements and animations are examined. A page with more is decorated throughout. */
const MOST_EXAMINED = 50;
/** A page that draws more elements than this has started, even if none of them has text. */
const MOST_IN_SPLASH = 60;

/** In characters. A page with no more text than this has only its frame: a name and a menu. */
const MOST_IN_FRAME = 150;
/** Such a frame has no more elements than this. */
const MOST_IN_BARE_PAGE = 300;
/** A few words that trail off, which is how a page says in any language that it is working. */
const TRAILS_OFF = /^\p{L}[\p{L}\p{M}'’-]*( [\p{L}\p{M}'’-]+){0,3} ?(…|\.\.\.)$/u;
/** Where such words are a name that was cut, a command that asks for more, or a placeholder. */
const NOT_PROGRESS = `a[href],button:enabled,label,td,li,[contenteditable],[class*=placeholder i],
  [role=button i],[role^=menu i],[role=option i],[role=combobox i],[role=gridcell i],[role=tab i],[role=treeitem i]`;

const CONTENT = 'a[href],button,input,select,textarea,canvas,iframe,embed,object,video,audio,[role=button i]';
const CONTROLS = 'a[href],button,input,select,textarea,[role=button i],[role=option i],[role=menuitem i]';
const MARKED = '[aria-busy=true i],[role=progressbar i]:not([aria-valuenow]),progress:indeterminate';

/** @param {Element} el @returns {boolean} */
function isOnScreen(el) {
  const { top, bottom, left, right } = boxOf(el);
  return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth && isPlainlySeen(el);
}

/** What an animation turns round without end, if it does. @param {KeyframeEffect} effect @returns {Element | null} */
function turnedBy(effect) {
  const { iterations, duration } = effect.getComputedTiming();
  if (iterations !== Infinity || Number(duration) > SLOWEST_TURN) return null;
  const turns = effect.getKeyframes().some(({ transform, rotate }) => /3[56]\ddeg|1turn/.test(`${transform}${rotate}`));
  return turns ? effect.target : null;
}

/** How many things on the screen say that the page is working. @returns {number} */
export function countSpinners() {
  const turning = runningAnimations()
    .slice(0, MOST_EXAMINED)
    .flatMap((effect) => turnedBy(effect) ?? []);
  const marked = Array.from(document.querySelectorAll(MARKED)).slice(0, MOST_EXAMINED);
  return new Set([...turning, ...marked].filter(isOnScreen)).size;
}

/** What has been added or reworded since the action began. @type {Set<Element>} */
const reworded = new Set();

/** @param {MutationRecord[]} mutations */
function noteWords(mutations) {
  for (const { type, target, addedNodes } of mutations) {
    for (const node of type === 'characterData' ? [target] : addedNodes) {
      const el = node instanceof Element ? node : parentOf(node);
      if (el && reworded.size < MOST_EXAMINED) reworded.add(el);
    }
  }
}

/** Starts to watch for the words that an action brings up. */
export function watchWords() {
  if (!mutationListeners.includes(noteWords)) mutationListeners.push(noteWords);
  reworded.clear();
}

/** @param {Element} el @returns {boolean} */
function trailsOff(el) {
  const words = el.firstChild instanceof Text ? el.firstChild.data : (attr(el, 'alt') ?? attr(el, 'aria-label') ?? '');
  if (!TRAILS_OFF.test(words.trim()) || closestOf(el, NOT_PROGRESS) || matchesCss(el, 'input,textarea')) return false;
  // Beside a field, it is what a scripted list shows for no choice.
  return isOnScreen(el) && !parentOf(el)?.querySelector('input,select');
}

/**
 * Whether the action has brought up a small part that says "Saving…" or the like.
 * @param {boolean} anywhere Whether such words count wherever they are, on a page that shows little else.
 * @returns {boolean}
 */
export function saysItIsWorking(anywhere) {
  /** @param {Element} el @param {number} most */
  const says = (el, most) => {
    const inner = Element.prototype.getElementsByTagName.call(el, '*');
    return el.isConnected && !inner[most] && [el, ...inner].some(trailsOff);
  };
  if (anywhere && document.body && isBare() && says(document.body, MOST_IN_BARE_PAGE)) return true;
  return [...reworded].some((el) => says(el, MOST_IN_SPLASH));
}

/** Whether the last capture had next to nothing to show. @returns {boolean} */
export function isBare() {
  return (entries.get(document.documentElement)?.size ?? entries.get(document.body)?.size ?? 0) <= MOST_IN_FRAME;
}

/** Whether a page with scripts shows no control and no text, other than one such as "Loading…". @returns {boolean} */
export function isBlank() {
  if (!document.scripts.length || !document.body) return false;
  /** @type {Node[]} */
  const waiting = [document.body];
  let drawn = 0;
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node instanceof Text && /[^.…\s]\.?\s*$/.test(node.data.slice(-200))) return false;
    if (!(node instanceof Element)) continue;
    const isDrawn = checkVisibility.call(node, { visibilityProperty: true });
    if (!isDrawn && getComputedStyle(node).display !== 'contents') continue;
    if (matchesCss(node, `${CONTENT},frameset`) || ++drawn > MOST_IN_SPLASH) return false;
    for (const child of childrenOf(node)) waiting.push(child);
  }
  return true;
}

/**
 * Whether what covers an element may go by itself. A dialog, a menu or a banner has controls, and waits for a person.
 * @param {Element} cover
 * @param {Element} el
 * @returns {boolean}
 */
export function isVeil(cover, el) {
  const box = boxOf(cover);
  // A dialog is often a sibling of its backdrop, in the middle or along an edge.
  const spots = [0.05, 0.5, 0.95].flatMap((across) => [0.05, 0.5, 0.95].map((down) => [across, down]));
  const above = spots.map(([across, down]) => elementAt(box.left + box.width * across, box.top + box.height * down));
  return [cover, ...above].every((part) => {
    if (!part || isWithin(el, part)) return true;
    let layer = part;
    for (let at = parentOf(part); at && !isWithin(el, at); at = parentOf(at)) layer = at;
    const inner = Array.from(Element.prototype.querySelectorAll.call(layer, CONTROLS));
    return !matchesCss(layer, CONTROLS) && !inner.some(isOnScreen);
  });
}

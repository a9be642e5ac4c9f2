// The alerts, toasts and field errors that an action brings up. A later capture would miss those that have gone.

import { hintsOf, shownText } from '../describe/hints.js';
import { Flag } from '../describe/flags.js';
import { Has } from '../describe/kinds.js';
import { closestOf, matchesCss } from '../dom/aria.js';
import { attr, parentOf, referredBy, squash } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';
import { boxOf, focusedElement, isPlainlySeen, isWithin } from '../dom/seen.js';
import { entries, mutationListeners } from '../track/records.js';

/** In characters. A longer text is content, such as a list of results in a live region. */
const LONGEST_MESSAGE = 600;
/** In ms. What a page takes away sooner was not meant to be read. */
const SHORTEST_LIFE = 350;
/** In ms. What goes this soon after a request is answered said only that the page was waiting. */
const AFTER_ANSWER = 150;
/** In ms: how often changes are examined. Examining forces a layout, so it is not done for each mutation. */
const SAMPLE_INTERVAL = 40;
/** In ms: how long after an action began its messages are watched for. A slow save is answered by then. */
const WATCH_TIME = 20000;
/** So many changed elements are examined at a time. More than that is a new screen, which a view reports. */
const MOST_EXAMINED = 200;
/** So many elements inside those are searched for errors: a form of a hundred fields. */
const MOST_SEARCHED = 1000;
/** Libraries wrap a message's text, or a field and its error, in up to so many elements. */
const MOST_WRAPPERS = 6;
/** In CSS pixels. Toasts stack up from the top or the bottom of the viewport, and the first is within this. */
const TOAST_MARGIN = 160;

const URGENT = '[role=alert i],[aria-live=assertive i]';
const POLITE = '[role=status i],[aria-live=polite i]';
const FIELDS = 'input:not([type=hidden]),select,textarea';
const CONTROLS = 'a[href],button,[role=button i]';
/** What floats over a page and is no toast. */
const OTHER_LAYERS =
  'nav,header,dialog,li,[role$=dialog i],[role=menu i],[role=listbox i],[role=option i],[role=tooltip i],[role=navigation i]';
const PROGRESS = 'progress,[role=progressbar i],[aria-busy=true i]';

/**
 * @typedef {object} Message
 * @property {Element} el
 * @property {string} text
 * @property {boolean} isError
 * @property {number} since When it was first seen.
 * @property {boolean} isGone
 * @property {boolean} isTold The engine has been given it.
 * @property {boolean} isNative It is the browser's bubble on a field that a form refused.
 */

/** The messages of the action under way. @type {Message[]} */
let messages = [];
/** The elements that changed since the last sample, each with whether its content did. @type {Map<Element, boolean>} */
let changed = new Map();
/** Fields that have failed the browser's validation since then. @type {Set<Element>} */
let invalidFields = new Set();
let watchUntil = 0;
let timer = 0;

function sampleSoon() {
  timer ||= setTimeout(sample, SAMPLE_INTERVAL);
}

/** @param {MutationRecord[]} mutations */
function noteChanges(mutations) {
  if (!mutations.length || performance.now() > watchUntil) return;
  for (const { type, target, addedNodes } of mutations) {
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const el = node instanceof Element ? node : parentOf(node);
      if (el && changed.size < MOST_EXAMINED) changed.set(el, changed.get(el) || type !== 'attributes');
    }
  }
  sampleSoon();
}

/** @param {Event} event */
function noteInvalid(event) {
  if (performance.now() > watchUntil || !(event.target instanceof Element)) return;
  invalidFields.add(event.target);
  sampleSoon();
}

/** The element and those around it, as far as a message's wrappers go. @param {Element} el @returns {Element[]} */
function wrappersOf(el) {
  const wrappers = [el];
  for (let at = parentOf(el); at && at !== document.body && wrappers.length <= MOST_WRAPPERS; at = parentOf(at)) {
    wrappers.push(at);
  }
  return wrappers;
}

/** @param {Element} el @param {string} selector @returns {Element[]} */
function inside(el, selector) {
  return Array.from(Element.prototype.querySelectorAll.call(el, selector));
}

/** @param {Element} el @returns {boolean} */
function isMarkedAsMessage(el) {
  return matchesCss(el, `${URGENT},${POLITE}`) || (hintsOf(el, Has.CLASS | Has.ID) & Flag.MESSAGE) !== 0;
}

/** Whether its text is red, which means an error in any language. @param {Element} el @returns {boolean} */
function isRed(el) {
  const { color } = getComputedStyle(el);
  const [first, second, third] = (color.match(/[\d.]+/g) ?? []).map(Number);
  // Lightness, chroma and hue, as Tailwind gives its colours.
  if (color.startsWith('oklch')) return second > 0.12 && third < 35;
  return color.startsWith('rgb') && first > 140 && first > second * 1.8 && first > third * 1.4;
}

/** Red text beside a field. @param {Element} el @returns {boolean} */
function isFieldError(el) {
  if (closestOf(el, `${CONTROLS},label,td`) || !isRed(el)) return false;
  return wrappersOf(el).some((wrapper) => inside(wrapper, FIELDS).length > 0);
}

/** A small box that is fixed at the top or the bottom of the viewport. @param {Element} el @returns {boolean} */
function isToast(el) {
  const box = boxOf(el);
  const isAtEdge = box.top < TOAST_MARGIN || innerHeight - box.bottom < TOAST_MARGIN;
  if (!isAtEdge || box.height > innerHeight / 3 || closestOf(el, `${CONTROLS},nav,header`)) return false;
  const layer = wrappersOf(el).find((wrapper) => getComputedStyle(wrapper).position === 'fixed');
  if (!layer || matchesCss(layer, OTHER_LAYERS) || inside(layer, FIELDS).length > 0) return false;
  // A toast may offer to undo and to close.
  const subject = layer === el || !matchesCss(el, 'li') ? layer : el;
  return inside(subject, OTHER_LAYERS).length === 0 && inside(subject, CONTROLS).length <= 2;
}

/**
 * The messages that a changed element is, holds, is a part of or points to.
 * @param {Element} el
 * @returns {{el: Element, isError: boolean}[]}
 */
function messagesAt(el) {
  if (attr(el, 'aria-invalid')?.toLowerCase() === 'true') {
    const errors = [...referredBy(el, 'aria-errormessage'), ...referredBy(el, 'aria-describedby').filter(isRed)];
    return errors.map((error) => ({ el: error, isError: true }));
  }
  const isUrgent = (/** @type {Element} */ part) => closestOf(part, URGENT) !== null || isRed(part);
  const isShort = (/** @type {Element} */ part) => (part.textContent ?? '').trim().length <= LONGEST_MESSAGE;
  const marked = wrappersOf(el).find(isMarkedAsMessage);
  // A region for announcements may hold several toasts, of which one is new.
  const whole = marked && (matchesCss(marked, '[role=alert i]') || isInline(el)) ? marked : el;
  if (marked && isShort(whole) && !inside(marked, FIELDS).length) return [{ el: whole, isError: isUrgent(whole) }];
  if (isShort(el) && !inside(el, FIELDS).length && isToast(el)) return [{ el, isError: isUrgent(el) }];
  // A form that was drawn anew has its errors inside it.
  const parts = [el, ...inside(el, '*').slice(0, Math.ceil(MOST_SEARCHED / changed.size))];
  const hasOwnText = (/** @type {Element} */ part) => part.firstChild instanceof Text && isShort(part);
  const isError = (/** @type {Element} */ part) => matchesCss(part, URGENT) || (hasOwnText(part) && isFieldError(part));
  return parts.filter(isError).map((part) => ({ el: part, isError: true }));
}

/** @param {Element} el @returns {boolean} */
function isInline(el) {
  return getComputedStyle(el).display === 'inline';
}

/** What a message says now; nothing if it is hidden, or only shows progress. @param {Element} el @returns {string} */
function textOf(el) {
  if (!el.isConnected || !isPlainlySeen(el) || matchesCss(el, PROGRESS)) return '';
  const text = shownText(el, LONGEST_MESSAGE + 1);
  return text.length <= LONGEST_MESSAGE && /\p{L}/u.test(text) ? text : '';
}

/** What the browser's bubble says on a field that has the keyboard. @param {Element} el @returns {string} */
function bubbleOf(el) {
  if (el !== focusedElement() || !matchesCss(el, ':user-invalid')) return '';
  const name = squash(labelsOf(el)[0]?.textContent ?? attr(el, 'aria-label') ?? attr(el, 'name') ?? '');
  const { validationMessage } = /** @type {HTMLInputElement} */ (el);
  return name ? `${name}: ${validationMessage}` : validationMessage;
}

/** Whether a message that has just gone was there to be read. @param {Message} message @returns {boolean} */
function wasMeant({ text, since, isError }) {
  const now = performance.now();
  if (now - since < SHORTEST_LIFE) return false;
  const requests = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType('resource'));
  const wasWaiting = requests.some(({ responseEnd }) => now - responseEnd < AFTER_ANSWER);
  return isError || !(wasWaiting || /(…|\.\.\.)$/.test(text));
}

/** @param {Element} el @param {boolean} isError @param {boolean} isNative */
function add(el, isError, isNative) {
  const text = isNative ? bubbleOf(el) : textOf(el);
  const overlaps = (/** @type {Message} */ other) => isWithin(el, other.el) || isWithin(other.el, el);
  if (!text || messages.some((other) => !other.isGone && overlaps(other))) return;
  if (messages.length < MOST_EXAMINED) {
    messages.push({ el, text, isError, isNative, since: performance.now(), isGone: false, isTold: false });
  }
}

/** Notes which messages have gone, and which have come. */
function sample() {
  clearTimeout(timer);
  timer = 0;
  const gone = messages.filter(({ el, text, isGone, isNative }) => {
    return !isGone && (isNative ? bubbleOf(el) : textOf(el)) !== text;
  });
  for (const message of gone) message.isGone = true;
  messages = messages.filter((message) => !gone.includes(message) || wasMeant(message));

  for (const [el, hasNewContent] of changed) {
    if (!el.isConnected) continue;
    // A new class may reveal a message. It does not make news of one that the last capture had.
    const wasShown = (/** @type {Element} */ part) => Boolean(entries.get(part)?.drawn && entries.get(part)?.size);
    if (!hasNewContent && wasShown(el)) continue;
    for (const found of messagesAt(el)) {
      if (hasNewContent || !wasShown(found.el)) add(found.el, found.isError, false);
    }
  }
  for (const field of invalidFields) add(field, true, true);
  changed = new Map();
  invalidFields = new Set();
}

/** Starts to watch for an action's messages. Those that have come since the last action ended are kept. */
export function watchMessages() {
  if (!mutationListeners.includes(noteChanges)) {
    mutationListeners.push(noteChanges);
    addEventListener('invalid', noteInvalid, true);
  }
  messages = messages.filter(({ isTold }) => !isTold);
  watchUntil = performance.now() + WATCH_TIME;
}

/** Whether a message has been shown long enough to be read, and the engine does not know of it. @returns {boolean} */
export function hasUntoldMessage() {
  return messages.some(({ since, isTold }) => !isTold && performance.now() - since >= SHORTEST_LIFE);
}

/** All the messages of the action so far. @returns {{text: string, isError: boolean, isGone: boolean}[]} */
export function tellMessages() {
  sample();
  for (const message of messages) message.isTold = true;
  return messages.map(({ text, isError, isGone }) => ({ text, isError, isGone }));
}

// What the last capture knew of each element, and which of those may have changed since.

import { tagKind } from '../describe/kinds.js';
import { takeBorrowers } from '../describe/lenders.js';
import { parentOf, sheetsOf, tagOf, treeOf, trueProperty } from '../dom/dom.js';
import { isWithin } from '../dom/seen.js';
import { noteActivity } from './activity.js';
import { watchAnimationsIn } from './animations.js';

/** @import { TagKind } from '../describe/kinds.js' */

/** @import { Likeness } from '../describe/likeness.js' */
/** @import { Kind } from '../describe/siblings.js' */
/** @import { Surroundings } from '../describe/unseen.js' */

/** In elements: a part this small is walked again on the mere chance that it has changed. */
const CHEAP_TO_WALK = 200;

/** An element's place in the last capture. */
export class Entry {
  /** @param {Element} el @param {TagKind} kind */
  constructor(el, kind) {
    this.el = el;
    this.kind = kind;
    /** 0 until it is first written out. */
    this.id = 0;
    /** @type {Entry | null} */
    this.parent = null;
    /** @type {Entry[]} */
    this.kids = NO_KIDS;
    /** It has a node of its own in the last capture. */
    this.written = false;
    /** Something at or below it has changed. */
    this.dirty = true;
    /** All below it may have changed. */
    this.deep = false;
    this.drawn = false;
    /** What no mutation reports (a value, a size), or '' if nothing of that kind matters. */
    this.state = '';
    this.context = 0;
    this.flags = 0;
    this.control = false;
    /** It clips what overflows it, or is taken out of the flow. */
    this.clips = false;
    this.floats = false;
    /** It has text of its own, and of that so many characters that a person cannot see. */
    this.hasText = false;
    this.unseen = 0;
    /** A stylesheet may give it words. */
    this.worded = false;
    /** What describe/unseen.js worked out for it, and in which round. @type {Surroundings | null} */
    this.surroundings = null;
    this.surroundedIn = 0;
    /** The same for describe/likeness.js. @type {Likeness | null} */
    this.likeness = null;
    this.likenedIn = 0;
    /** Which attributes it has, as bits of `Has`. */
    this.has = 0;
    /** Its role in the view. */
    this.role = '';
    /** For a tree's item, the part with its text if only that answers clicks. @type {Element | null} */
    this.face = null;
    /** How it stands out among its siblings. */
    this.look = '';
    /** The same for each of its children, by what they were compared as. @type {Map<Kind, Map<Element, string>> | null} */
    this.comparisons = null;
    /** It is a control that was left out, because it has been moved or faded away. */
    this.isOutOfSight = false;
    /** Totals over it and all below it. */
    this.size = 0;
    this.controls = 0;
    this.fields = 0;
    this.floaters = 0;
    this.count = 0;
    /** Of those, how many are hidden or have a state. */
    this.watched = 0;
    /** The height that it had when it was last swept quickly. */
    this.height = -1;
  }
}

/** @type {Entry[]} */
export const NO_KIDS = [];
/** @type {WeakMap<Node, Entry>} */
export const entries = new WeakMap();
/** @type {WeakSet<Node>} */
const observed = new WeakSet();
export const observer = new MutationObserver(noteMutations);
let lastId = 0;
/** A stylesheet came or went, so nothing can be reused. */
let restyled = false;

/** Keeps the next capture from reusing anything. */
export function markRestyled() {
  restyled = true;
}

/** Whether nothing can be reused. Asking clears the mark. @returns {boolean} */
export function takeRestyled() {
  const was = restyled;
  restyled = false;
  return was;
}

let scrolled = false;

/** Whether anything has scrolled. Asking clears the mark. @returns {boolean} */
export function takeScrolled() {
  const was = scrolled;
  scrolled = false;
  return was;
}

/** @param {Element} el @returns {Entry} */
export function entryOf(el) {
  let entry = entries.get(el);
  if (!entry) entries.set(el, (entry = new Entry(el, tagKind(tagOf(el)))));
  return entry;
}

/** @param {Document | ShadowRoot} tree */
export function observeTree(tree) {
  if (observed.has(tree)) return;
  observed.add(tree);
  if (tree instanceof ShadowRoot) watchAnimationsIn(tree);
  observer.observe(tree, { subtree: true, childList: true, attributes: true, characterData: true });
  // What a slot shows, and how an animation leaves an element, change with no mutation there.
  for (const type of ['slotchange', 'animationend', 'animationcancel', 'transitionend']) {
    EventTarget.prototype.addEventListener.call(tree, type, touchTarget, true);
  }
  EventTarget.prototype.addEventListener.call(tree, 'load', noteLoadedSheet, true);
  EventTarget.prototype.addEventListener.call(tree, 'scroll', () => (scrolled = true), true);
}

/** @param {Event} event */
function touchTarget({ target }) {
  if (target instanceof Element) touch(target, true);
}

/** @param {Event} event */
function noteLoadedSheet({ target }) {
  if (target instanceof Node && isSheetOwner(target)) noteRestyled(target);
}

/** @param {Node | null} node @returns {boolean} */
function isSheetOwner(node) {
  return node instanceof HTMLStyleElement || (node instanceof HTMLLinkElement && /stylesheet/i.test(node.rel));
}

/** Marks all that a stylesheet at this place reaches: a component, or else the document. @param {Node} place */
function noteRestyled(place) {
  const tree = treeOf(place);
  if (tree instanceof ShadowRoot) touch(tree, true);
  else restyled = true;
}

/** Those who hear of every mutation, in shadow roots too. @type {((mutations: MutationRecord[]) => void)[]} */
export const mutationListeners = [];

/** @param {MutationRecord[]} mutations */
export function noteMutations(mutations) {
  for (const listener of mutationListeners) listener(mutations);
  for (const { target, type, attributeName, addedNodes, removedNodes } of mutations) {
    const edited = type === 'characterData' ? target.parentNode : target;
    if (isSheetOwner(edited) || isSheetOwner(addedNodes[0]) || isSheetOwner(removedNodes[0])) noteRestyled(target);
    if (type === 'childList' || attributeName === 'for' || attributeName === 'id') touchComponent(target);
    touch(target, type === 'attributes');
    if (attributeName && attributeName !== 'style') touchNext(/** @type {Element} */ (target));
    noteActivity(target);
  }
}

/** Selectors also style an element by the one before it. A large one is left to the sweep. @param {Element} el */
export function touchNext(el) {
  const next = entries.get(trueProperty(el, 'nextElementSibling') ?? document);
  if (next && next.count < CHEAP_TO_WALK && !next.deep) touch(next.el, true);
}

/** The labels and stylesheets in a shadow root are not tracked one by one. @param {Node} node A node that changed. */
function touchComponent(node) {
  const tree = treeOf(node);
  if (!(tree instanceof ShadowRoot)) return;
  const host = entries.get(tree.host);
  if (host && host.count < CHEAP_TO_WALK && !host.deep) touch(tree, true);
}

/** How many stylesheets and rules the document has: scripts add them with no mutation. @returns {number} */
export function countRules() {
  const sheets = sheetsOf(document);
  let count = sheets.length;
  try {
    for (const sheet of sheets) if (!sheet.href) count += sheet.cssRules.length;
  } catch {
    // A browser may refuse a sheet's rules, as while it loads.
  }
  return count;
}

/** Marks a node, and all around it, as changed. @param {Node} node @param {boolean} deep */
export function touch(node, deep) {
  /** @type {Node | null} */
  let at = node instanceof ShadowRoot ? node.host : node;
  const own = entries.get(at);
  if (own && deep) own.deep = true;
  for (; at; at = parentOf(at)) {
    const entry = entries.get(at);
    if (entry) entry.dirty = true;
    for (const borrower of takeBorrowers(at) ?? []) touch(borrower, true);
    // A label's words are the name of its control.
    const named = at instanceof HTMLLabelElement && at.control;
    if (named && !isWithin(node, named) && !entries.get(named)?.deep && entries.has(named)) touch(named, true);
  }
}

/**
 * The entries that have nodes, by id. Those of elements that have left are dropped now and then.
 * @type {Map<number, Entry>}
 */
const byId = new Map();
let tidyAt = 10000;

/** @param {Entry} entry */
export function numberEntry(entry) {
  entry.id ||= ++lastId;
  byId.set(entry.id, entry);
}

/** @param {number} count How many elements the page has. */
export function tidyEntries(count) {
  if (byId.size < Math.max(tidyAt, count * 2)) return;
  for (const [id, { el }] of byId) if (!el.isConnected) byId.delete(id);
  tidyAt = byId.size * 2 + 10000;
}

/** Elements that a locator found, which a capture may have no node for. @type {Map<number, WeakRef<Element>>} */
const located = new Map();

/** An id by which the element can be acted on. @param {Element} el @returns {number} */
export function idOf(el) {
  const entry = entryOf(el);
  entry.id ||= ++lastId;
  if (located.size >= 2000) located.delete(/** @type {number} */ (located.keys().next().value));
  located.set(entry.id, new WeakRef(el));
  return entry.id;
}

/** Thrown when an id's element has left the page; the engine knows this message. */
export const GONE = 'pith: gone';

/** The element with an id, unless it has left the page. @param {number} id @returns {Element | null} */
export function presentElement(id) {
  const el = located.get(id)?.deref() ?? byId.get(id)?.el;
  if (!el?.isConnected) return null;
  idOf(el);
  return el;
}

/** @param {number} id @returns {Element} */
export function elementOf(id) {
  const el = presentElement(id);
  if (!el) throw new Error(GONE);
  return el;
}

/**
 * The id of the nearest element, from this one outwards, that has a node in the last capture.
 * @param {Element | null} el
 * @returns {number}
 */
export function nearestWritten(el) {
  let found = 0;
  for (let at = el; at; at = parentOf(at)) {
    const entry = entries.get(at);
    if (entry?.written) found ||= entry.id;
    // What stands in a control that was written without its content is part of that control.
    if (entry?.written && entry.control && !entry.controls) return entry.id;
  }
  return found;
}

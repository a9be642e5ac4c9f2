// Judging every text would double the cost of a capture. A large page repeats itself, so texts whose elements and
// ancestors have the same tags and attributes are taken to be seen once a few of them were.

import { attr } from '../dom/dom.js';
import { wordSet } from '../dom/aria.js';
import { getAttributeNames, Has } from './kinds.js';
import { judgeText, Verdict } from './unseen.js';

/** @import { Entry } from '../track/records.js' */

/** So many texts of each capture are all judged, which takes a few milliseconds. */
const ALWAYS_JUDGED = 300;
/** In a long document most texts are judged by their like in any case, and the first need no more care than the rest. */
const ALWAYS_JUDGED_IF_LONG = 60;
/** So many alike must be seen before the others are trusted. The first of a list often has a style of its own. */
const SAMPLES = 2;
/** Of elements that are otherwise alike, so many are told apart by their ids. */
const MOST_IDS = 12;
/** Attributes that differ from one element to the next, and by whose values stylesheets hardly select. */
const CONTENT_ATTRIBUTES = wordSet('id href title alt src value name for datetime aria-label');

/** The elements that have the same tags and attributes, from the root down. */
export class Likeness {
  constructor() {
    /** @type {Map<string, Likeness> | null} */
    this.inner = null;
    this.seen = 0;
    /** How many of them have an id. */
    this.ids = 0;
    /** One of them is unseen or struck through, so each is judged. */
    this.hasException = false;
    /** For a cell, what describe/signs.js says of its colour. @type {string | undefined} */
    this.colour = undefined;
  }

  /** @param {string} key @returns {Likeness} */
  within(key) {
    this.inner ??= new Map();
    let likeness = this.inner.get(key);
    if (!likeness) this.inner.set(key, (likeness = new Likeness()));
    return likeness;
  }
}

let ofPage = new Likeness();
let toJudge = 0;
/** Counts the walks. A likeness from an earlier one is out of date. */
let round = 0;

/** Call it at the start of each walk. @param {boolean} isLong Whether it is a first look at a long document. */
export function resetLikeness(isLong) {
  ofPage = new Likeness();
  toJudge = isLong ? ALWAYS_JUDGED_IF_LONG : ALWAYS_JUDGED;
  round++;
}

/**
 * As `judgeText`, but without a look at text whose like is known to be seen.
 * @param {Entry} entry
 * @param {CSSStyleDeclaration} style
 * @param {Node} node
 * @param {number} length
 * @returns {number}
 */
export function judgeByLikeness(entry, style, node, length) {
  if (toJudge-- > 0) return judgeText(entry, style, node, length);
  const likeness = likenessOf(entry);
  if (likeness.seen >= SAMPLES && !likeness.hasException) return Verdict.SEEN;
  const verdict = judgeText(entry, style, node, length);
  if (verdict === Verdict.SEEN) likeness.seen++;
  else likeness.hasException = true;
  return verdict;
}

/** @param {Entry} entry @returns {Likeness} */
export function likenessOf(entry) {
  if (entry.likeness && entry.likenedIn === round) return entry.likeness;
  const outer = entry.parent ? likenessOf(entry.parent) : ofPage;
  const key = entry.has ? entry.kind.tag + attributeKey(entry.el) : entry.kind.tag;
  let likeness = outer.within(key);
  // An article's notes each have an id of their own, by which no stylesheet selects them.
  if (entry.has & Has.ID && likeness.ids++ < MOST_IDS) likeness = likeness.within(`#${attr(entry.el, 'id')}`);
  entry.likenedIn = round;
  return (entry.likeness = likeness);
}

/** @param {Element} el @returns {string} */
function attributeKey(el) {
  let key = '';
  for (const name of getAttributeNames.call(el)) {
    if (CONTENT_ATTRIBUTES.has(name)) continue;
    const value = attr(el, name) ?? '';
    // The rows of a list differ in a number.
    const isNumbered = name.includes('-');
    key += ` ${name}=${isNumbered ? value.replace(/\d+/g, '') : value}`;
  }
  return key;
}

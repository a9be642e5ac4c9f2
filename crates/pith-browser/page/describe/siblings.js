// Comparing the children of one element, to find the state that only their style shows. A difference counts only where
// the markup differs too, so most lists cost no look at a style.

import { matchesCss } from '../dom/aria.js';
import { attr, tagOf, trueProperty } from '../dom/dom.js';
import { afterTransitions } from '../dom/motion.js';
import { boxOf, isDrawn } from '../dom/seen.js';
import { entries } from '../track/records.js';
import { appearanceOf, backdropIn } from './appearance.js';
import { differs, tonesOf, weightsOf } from './contrast.js';
import { areKin, innerMarkupOf, isCalledChosen, layersOf, markupOf, mentionsChoice } from './markup.js';

/** @import { Colour } from '../dom/colour.js' */
/** @import { Appearance } from './appearance.js' */

/**
 * What the siblings are. A `button` or link often differs from its neighbour by importance alone; a `choice` is anything
 * else to click; a `row` is a record of a list or table, and an `entry` is one in a long document; a `block` has no role.
 * @typedef {'button' | 'choice' | 'row' | 'entry' | 'block'} Kind
 */

/**
 * @typedef {object} Member
 * @property {Element} el
 * @property {Element[]} layers
 * @property {string} markup
 */

/** The word for a sibling that its markup calls chosen. */
export const CHOSEN = 'selected';
/** In characters. With more text, an element is a section of the page and no member of a list. */
export const LONGEST_MEMBER = 600;
/** Of more siblings than these only their own markup is read, and not that of what they hold. */
const MOST_READ_DEEPLY = 60;
/** Siblings with more kinds of markup than these are not compared. */
const MOST_SAMPLES = 130;
/** A series of buttons or blocks has at most so many states. */
const MOST_STATES = 6;
/** In characters. Cells of one row are compared only if none has more, as days and hours have not. */
const LONGEST_DAY = 8;
const COMMAND = 'a[href],button,input,[role=button i],[role=link i]';
const SWITCHED_OFF = ':disabled,[aria-disabled=true i]';
const STATES_CHOICE = '[aria-selected],[aria-pressed],[aria-checked],[aria-current]:not([aria-current=false i])';

/** How each element looked when it last had neither pointer nor focus. @type {WeakMap<Element, {markup: string, appearance: Appearance}>} */
const atRest = new WeakMap();
/** By parent, the tone that each markup had while there were others to tell it from. @type {WeakMap<Element, Map<string, string>>} */
const knownTones = new WeakMap();

/**
 * The words for those children of an element that stand out among their like.
 * @param {Element} parent
 * @param {Kind} kind
 * @returns {Map<Element, string>}
 */
export function compareChildren(parent, kind) {
  /** @type {Map<Element, string>} */
  const looks = new Map();
  for (const members of seriesIn(parent, kind)) {
    wordsFor(members, parent, kind).forEach((words, at) => words && looks.set(members[at].el, words));
  }
  return looks;
}

/** The children, sorted into those that are built alike. @param {Element} parent @param {Kind} kind @returns {Member[][]} */
function seriesIn(parent, kind) {
  const isLong = kind === 'entry' || trueProperty(parent, 'childElementCount') > MOST_READ_DEEPLY;
  /** @type {Map<string, Member[]>} */
  const series = new Map();
  for (let el = trueProperty(parent, 'firstElementChild'); el; el = trueProperty(el, 'nextElementSibling')) {
    const tag = tagOf(el);
    if (tag !== 'td' && (entries.get(el)?.size ?? 0) > LONGEST_MEMBER) continue;
    if (tag === 'td' && (el.textContent?.trim().length ?? 0) > LONGEST_DAY) return [];
    const layers = kind === 'entry' || (isLong && tag === 'tr') ? [el] : layersOf(el);
    let shape = tag;
    if (tag === 'tr') shape += `${el.childElementCount} ${el.firstElementChild?.localName}`;
    else if (attr(el, 'role')?.toLowerCase() === 'row')
      shape += el.querySelector('[role=columnheader i]') ? 'header' : 'row';
    else if (!isLong) shape += `${attr(el, 'role')} ${trueProperty(el, 'textContent')?.trim() === ''}`;
    // The rows of a long list often carry their numbers in a class.
    const markup = isLong ? markupOf(layers).replace(/[-_]\d+\b/g, '') : markupOf(layers);
    const member = { el, layers, markup };
    if (kind === 'block') shape += `${el.childElementCount} ${el.firstElementChild?.localName}`;
    // A link is not compared with plain text.
    if (!isLong && kind !== 'choice') shape += layers.some((layer) => matchesCss(layer, COMMAND));
    // A form's main button stands out because it is that.
    if (kind === 'button' && layers.some(submits)) shape += 'submit';
    if (!series.get(shape)?.push(member)) series.set(shape, [member]);
  }
  return [...series.values()].map((members) =>
    isLong ? members : members.filter((one) => isPeer(one, members, kind)),
  );
}

/** @param {Element} el @returns {boolean} */
function submits(el) {
  return attr(el, 'type') === 'submit';
}

/** @param {Member} member @param {Member[]} all @param {Kind} kind @returns {boolean} */
function isPeer({ el, layers }, all, kind) {
  if (!isDrawn(el) || layers.some((layer) => matchesCss(layer, SWITCHED_OFF))) return false;
  return kind !== 'block' || all.filter((other) => areKin(el, other.el)).length * 2 > all.length;
}

/** @param {Member[]} members @param {Element} parent @param {Kind} kind @returns {string[]} */
function wordsFor(members, parent, kind) {
  if (members.length === 0) return [];
  const isOperable = kind === 'button' || kind === 'choice';
  const readsDeeply = (kind === 'choice' || kind === 'row') && members.length <= MOST_READ_DEEPLY;
  const keys = members.map(({ el, markup }) => markup + (readsDeeply ? innerMarkupOf(el) : ''));
  const isUniform = members.every(({ markup }) => markup === members[0].markup);
  if (isUniform && isOperable) {
    const shared = isChosen(members[0]) ? CHOSEN : knownTones.get(parent)?.get(members[0].markup);
    if (shared && !statesChoice(members)) return members.map(() => shared);
  }
  if (keys.every((key) => key === keys[0])) return [];
  if (kind !== 'choice' && kind !== 'row' && !repeatsMarkup(members) && !members.some(isChosen)) return [];
  const backdrop = backdropIn(parent);
  const appearances = afterTransitions(parent, () => appearancesOf(members, keys, backdrop));
  if (!appearances) return [];

  const isStated = statesChoice(members);
  const called = members.map((member) => !isStated && isChosen(member));
  const others = appearances.filter((_, at) => !called[at]);
  const chosen = appearances.map((one, at) => called[at] && (!others.length || differs(one, others[0])));
  const isTooFew = members.length < 3 && (kind === 'button' || kind === 'block');
  if (isTooFew) return chosen.map((is) => (is ? CHOSEN : ''));

  const areRows = !isOperable || (kind === 'choice' && members.length > 1 && isAbove(members[0].el, members[1].el));
  let tones = isUniform ? members.map(() => '') : tonesOf(appearances, backdrop, areRows);
  // Where the page says which is chosen, no other is.
  if (isStated || chosen.includes(true)) tones = tones.map((tone) => tone.replace('highlighted', '').trim());
  tones = explainedByMarkup(tones, members, kind);
  if (!isUniform && isOperable) knownTones.set(parent, new Map(members.map(({ markup }, at) => [markup, tones[at]])));
  const weights = weightsOf(appearances);
  const bolds = readsDeeply ? weights : explainedByMarkup(weights, members, kind);
  return members.map((_, at) => (chosen[at] ? CHOSEN : `${bolds[at]} ${tones[at]}`.trim()));
}

/** @param {Element} one @param {Element} other @returns {boolean} */
function isAbove(one, other) {
  return boxOf(one).bottom <= boxOf(other).top + 1;
}

/** @param {Member} member @returns {boolean} */
function isChosen({ layers, markup }) {
  return mentionsChoice(markup) && layers.some(isCalledChosen);
}

/** Whether the siblings are of a few kinds. Buttons and blocks that all differ do so for other reasons than state. @param {Member[]} members */
function repeatsMarkup(members) {
  const kinds = new Set(members.map(({ markup }) => markup)).size;
  return kinds < members.length && kinds <= MOST_STATES;
}

/** Whether ARIA says which of them is chosen. @param {Member[]} members @returns {boolean} */
function statesChoice(members) {
  return members.slice(0, MOST_READ_DEEPLY).some(({ layers }) => layers.some((el) => matchesCss(el, STATES_CHOICE)));
}

/**
 * Takes back the word of each sibling whose markup a plain one has too. Buttons and blocks differ for many reasons, so
 * among them two plain ones must be alike, or two with the same word.
 * @param {string[]} words
 * @param {Member[]} members
 * @param {Kind} kind
 * @returns {string[]}
 */
function explainedByMarkup(words, members, kind) {
  const plain = members.filter((_, at) => !words[at]).map(({ markup }) => markup);
  const plainKinds = new Set(plain);
  const isSeries = kind === 'block' ? plainKinds.size < plain.length : kind !== 'button' || repeatsMarkup(members);
  return words.map((word, at) => (isSeries && !plainKinds.has(members[at].markup) ? word : ''));
}

/**
 * How each sibling looks when it is left alone; null if there are too many kinds.
 * @param {Member[]} members
 * @param {string[]} keys Those with the same key look the same, stripes aside.
 * @param {Colour} backdrop
 * @returns {Appearance[] | null}
 */
function appearancesOf(members, keys, backdrop) {
  const places = keys.map((key, at) => `${at % 2}${key}`);
  if (new Set(places).size > MOST_SAMPLES) return null;
  /** @type {Map<string, Appearance>} */
  const samples = new Map();
  /** @type {Map<string, Appearance>} */
  const byMarkup = new Map();
  const resting = members.map(({ el, layers, markup }, at) => {
    let appearance = samples.get(places[at]);
    if (!appearance) {
      if (matchesCss(el, ':hover,:focus-within')) return null;
      samples.set(places[at], (appearance = appearanceOf(layers, backdrop)));
      byMarkup.set(markup, appearance);
    }
    if (members.length <= MOST_READ_DEEPLY) atRest.set(el, { markup, appearance });
    return appearance;
  });
  return members.map(({ el, layers, markup }, at) => {
    const known = resting[at] ?? samples.get(places[at]);
    if (known) return known;
    const now = appearanceOf(layers, backdrop);
    const earlier = atRest.get(el);
    const calm = earlier?.markup === markup ? earlier.appearance : byMarkup.get(markup);
    // The pointer and the focus change colours, but hardly ever the weight of a font.
    return calm ? { ...calm, boldShare: now.boldShare, startsBold: now.startsBold } : now;
  });
}

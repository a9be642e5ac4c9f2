// The state that only style shows of one node: which nodes are asked, and keeping their answers up to date.

import { matchesCss } from '../dom/aria.js';
import { attr, parentOf, trueProperty } from '../dom/dom.js';
import { afterTransitions } from '../dom/motion.js';
import { entries } from '../track/records.js';
import { appearanceOf, backdropIn } from './appearance.js';
import { toneOfChange } from './contrast.js';
import { Flag } from './flags.js';
import { Has } from './kinds.js';
import { areKin, layersOf, markupOf, mentionsChoice, MOST_LAYERS } from './markup.js';
import { CHOSEN, compareChildren, LONGEST_MEMBER } from './siblings.js';

/** @import { Entry } from '../track/records.js' */
/** @import { Appearance } from './appearance.js' */
/** @import { RoleKind } from './kinds.js' */
/** @import { Kind } from './siblings.js' */

const STYLED = Has.CLASS | Has.STYLE | Has.STATE;
const STATED = Flag.SELECTED | Flag.PRESSED | Flag.CURRENT | Flag.CHECKED | Flag.MIXED | Flag.DISABLED | Flag.HEADER;
const HOLDS_CHOICE =
  ':checked:not(option),[aria-checked=true i],[aria-selected=true i],[aria-current]:not([aria-current=false i])';

/** In a long document, which is mostly text, only what is likely to have a state is compared. */
let isLongDocument = false;

/** Call it at the start of each walk. @param {boolean} isLong */
export function prepareLooks(isLong) {
  isLongDocument = isLong;
  window.addEventListener('pointerdown', notePress, true);
}

/**
 * The words for how a node stands out, or `CHOSEN`.
 * @param {Entry} entry Its content has been walked.
 * @param {RoleKind} part
 * @param {number} flags
 * @param {boolean} isText It is laid out as a word is.
 * @returns {string}
 */
export function lookOf(entry, part, flags, isText) {
  if (flags & STATED || part.field || part.toggle || entry.size > LONGEST_MEMBER) return '';
  if (!entry.control)
    return entry.size && (entry.has & STYLED || hasStyledCell(entry)) ? lookOfRecord(entry, part, flags) : '';
  // What opens a menu is often lit while that is open.
  if (flags & Flag.EXPANDED && part.role !== 'treeitem') return '';
  const kind = part.role === 'button' || part.role === 'link' ? 'button' : 'choice';
  const member = isText && isLongDocument && part.role === 'link' && !mayBeCurrent(entry) ? null : memberFor(entry);
  const look = member ? lookAmongSiblings(member, kind) : '';
  return look || (hasBeenPressed ? lookSincePress(entry.el) : '');
}

/** Whether a row with no class of its own may be made bold cell by cell. @param {Entry} entry @returns {boolean} */
function hasStyledCell({ role, kids }) {
  if (role !== 'row' || isLongDocument) return false;
  return kids.some((cell) => cell.has & STYLED || /^(b|strong)$/.test(cell.kids[0]?.kind.tag ?? ''));
}

/** Whether the markup of an element, or of a wrapper, may call it chosen. @param {Entry} entry @returns {boolean} */
function mayBeCurrent(entry) {
  let at = /** @type {Entry | null} */ (entry);
  for (let depth = 1; at && depth < MOST_LAYERS; depth++, at = at.parent) {
    if (at.has & Has.STATE || (at.has & Has.CLASS && mentionsChoice(attr(at.el, 'class') ?? ''))) return true;
  }
  return false;
}

/** @param {Entry} entry @param {RoleKind} part @param {number} flags @returns {string} */
function lookOfRecord(entry, { role, cell }, flags) {
  const { el } = entry;
  // An article's boxes and tables are laid out with rows that start with a heading.
  const isDataRow = role === 'row' && (entry.kids[0]?.kind.tag !== 'th' || (entry.has & Has.CLASS) !== 0);
  if (isLongDocument && !isDataRow && !mayBeCurrent(entry)) return '';
  let look = '';
  if (role === 'row' || role === 'listitem' || role === 'article') {
    look = lookAmongSiblings(entry, isLongDocument ? 'entry' : 'row');
  } else if (cell) {
    look = entry.size <= 2 && lookAmongSiblings(entry, 'row') === CHOSEN ? CHOSEN : '';
  } else if (!role && !(flags & (Flag.LABEL | Flag.FLOATING)) && !entry.fields && entry.has & Has.CLASS) {
    const isOneOfSeveral =
      areKin(el, trueProperty(el, 'nextElementSibling')) || areKin(el, trueProperty(el, 'previousElementSibling'));
    if (isOneOfSeveral) look = lookAmongSiblings(entry, 'block');
  }
  if (!look || trueProperty(el, 'querySelector').call(el, HOLDS_CHOICE)) return '';
  // A control that is all of the record has said it.
  return layersOf(el).some((layer) => entries.get(layer)?.look) ? '' : look;
}

/**
 * The control, or the wrapper of it, that stands among siblings. Null if nothing in its markup could give it a look of
 * its own, or it is a link in a sentence.
 * @param {Entry} entry
 * @returns {Entry | null}
 */
function memberFor(entry) {
  const isLink = entry.kind.tag === 'a';
  let [member, has] = [entry, entry.has | (entry.kids[0]?.has ?? 0)];
  for (let depth = 1; depth < MOST_LAYERS && member.parent && !member.parent.kind.page; depth++) {
    const { parent } = member;
    if (isLink && parent.hasText && standsInSentence(member.el)) return null;
    if (!((has | parent.has | (parent.parent?.has ?? 0)) & STYLED)) return null;
    if (parent.hasText || parent.kids.length > 1 || trueProperty(member.el, 'nextElementSibling')) break;
    member = parent;
    has |= parent.has;
  }
  return has & STYLED && !(isLink && standsInSentence(member.el)) ? member : null;
}

/** @param {Element} el @returns {boolean} */
function standsInSentence(el) {
  const isWords = (/** @type {Node | null} */ node) => node instanceof Text && /[\p{L},.]/u.test(node.data);
  return isWords(trueProperty(el, 'previousSibling')) || isWords(trueProperty(el, 'nextSibling'));
}

/** @param {Entry} member @param {Kind} kind @returns {string} */
function lookAmongSiblings({ el, parent }, kind) {
  if (!parent || trueProperty(el, 'parentNode') !== parent.el) return '';
  parent.comparisons ??= new Map();
  let looks = parent.comparisons.get(kind);
  if (!looks) parent.comparisons.set(kind, (looks = compareChildren(parent.el, kind)));
  return looks.get(el) ?? '';
}

/**
 * Compares an element's children again before they are walked, since a change to one can make another stand out.
 * @param {Entry} parent
 */
export function compareAgain({ el, comparisons }) {
  for (const [kind, before] of comparisons ?? []) {
    const now = compareChildren(el, kind);
    comparisons?.set(kind, now);
    for (const child of [...before.keys(), ...now.keys()]) {
      const entry = entries.get(child);
      if (entry && before.get(child) !== now.get(child)) entry.deep = true;
    }
  }
}

/**
 * Controls as they were when first pressed, and the tone that each later markup has given them. This tells the state of
 * a toggle that has no siblings to compare with.
 * @type {WeakMap<Element, {layers: Element[], text: string | null, appearance: Appearance, tones: Map<string, string>}>}
 */
const pressed = new WeakMap();
let hasBeenPressed = false;

/** Notes how the control under a press looks, before the page answers. @param {Event} event */
function notePress(event) {
  const isControl = (/** @type {EventTarget} */ target) => target instanceof Element && entries.get(target)?.control;
  const el = /** @type {Element | undefined} */ (event.composedPath().find(isControl));
  if (!el || pressed.has(el) || entries.get(el)?.look || matchesCss(el, 'input,select,textarea,[aria-expanded]'))
    return;
  const layers = layersOf(el);
  const appearance = afterTransitions(el, () => appearanceOf(layers, backdropIn(parentOf(el) ?? el)));
  pressed.set(el, { layers, text: el.textContent, appearance, tones: new Map([[markupOf(layers), '']]) });
  hasBeenPressed = true;
}

/** @param {Element} el @returns {string} */
function lookSincePress(el) {
  const before = pressed.get(el);
  if (!before || before.text !== el.textContent || !before.layers.every((layer) => layer.isConnected)) return '';
  if (matchesCss(el, '[aria-pressed],[aria-selected],[aria-checked]')) return '';
  const markup = markupOf(before.layers);
  let tone = before.tones.get(markup);
  if (tone === undefined) {
    const backdrop = backdropIn(parentOf(el) ?? el);
    const now = afterTransitions(el, () => appearanceOf(before.layers, backdrop));
    before.tones.set(markup, (tone = toneOfChange(before.appearance, now, backdrop)));
  }
  return tone;
}

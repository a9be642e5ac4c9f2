// What a scripted drop-down shows of its choice while it is closed.

import { matchesCss } from '../dom/aria.js';
import { childrenOf, squash } from '../dom/dom.js';
import { boxOf, isDrawn, isPlainlySeen, isTuckedAway, isWithin } from '../dom/seen.js';
import { isPainted, outwardsFrom, partsOf, widgetBoxOf } from '../dom/widget-box.js';
import { opensList } from './field-parts.js';

/** A tag wraps its text in no more elements than this. */
const DEEPEST_IN_TAG = 3;
/** The part of its box's width that a tag takes at most. What is wider is the ground of a single value. */
const WIDEST_TAG = 0.85;

/** The text that an element has itself, if that says anything. @param {Element} el @returns {string} */
export function ownText(el) {
  const texts = childrenOf(el).map((node) => (node instanceof Text ? node.data : ''));
  const text = squash(texts.join(''));
  return /[\p{L}\p{N}]/u.test(text) ? text : '';
}

/** Whether an element in a widget's box is its label, its list, or only for screen readers. @param {Element} el */
function isNoValue(el) {
  const style = getComputedStyle(el);
  if (style.display === 'contents') return false;
  return (
    matchesCss(el, 'label,legend,select,svg,style,[role=menu i],[aria-live]') ||
    // Some widgets call their row of tags a list.
    (matchesCss(el, '[role=listbox i]') && el.querySelector('[role=option i]:not([aria-selected=true i])') !== null) ||
    !isDrawn(el) ||
    (style.display !== 'inline' && isTuckedAway(el, style))
  );
}

/**
 * The texts in a drop-down's box, each with the tag that is drawn for it, if one is.
 * @param {Element} el The drop-down, or its input.
 * @returns {{text: string, tag: Element | undefined}[]}
 */
export function valuesShownBy(el) {
  if (!opensList(el) && !matchesCss(el, 'input') && !partsOf(el).some(opensList)) return [];
  const box = widgetBoxOf(el);
  const { top, bottom, width } = boxOf(box);
  const isInside = (/** @type {Element} */ part) => boxOf(part).top < bottom && boxOf(part).bottom > top;
  const isTag = (/** @type {Element} */ part) =>
    part !== box &&
    isWithin(part, box) &&
    !isWithin(el, part) &&
    isPainted(part) &&
    boxOf(part).width < width * WIDEST_TAG &&
    !matchesCss(part, 'button,kbd');
  /** @type {{text: string, tag: Element | undefined}[]} */
  const values = [];
  for (const part of [box, ...partsOf(box, isNoValue)]) {
    const text = ownText(part);
    const drawn = outwardsFrom(part, DEEPEST_IN_TAG).find((outer) => boxOf(outer).height > 0) ?? part;
    if (!text || !isInside(drawn) || (part !== box && matchesCss(part, 'button'))) continue;
    const tag = outwardsFrom(part, DEEPEST_IN_TAG).findLast(isTag);
    // The first text of a tag is its option.
    if (!tag || values.at(-1)?.tag !== tag) values.push({ text, tag });
  }
  return values;
}

/** Whether a text sums up several choices, as `+2` and `3 selected` do. @param {string} text */
function isCount(text) {
  return /^\(?\+ ?\d|^(and )?\d+ (\p{L}+ )?(more|selected|others?)\b/iu.test(text);
}

/** As `Shown` in tab/list.rs. @param {Element} el The drop-down. @param {Element} field Its input, or itself. */
export function shownChoice(el, field) {
  const values = valuesShownBy(el);
  const typed = field instanceof HTMLInputElement && isPlainlySeen(field) ? field.value : '';
  const texts = values.map(({ text }) => text);
  const tags = values.filter(({ text, tag }) => tag && !isCount(text)).map(({ text }) => text);
  const isBesideInput = texts.length > 0 && (!typed || tags.length > 0);
  return { texts: typed && !isBesideInput ? [typed] : texts, tags, isBesideInput, hasCount: texts.some(isCount) };
}

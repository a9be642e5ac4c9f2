// What the engine asks about a scripted list while it works one, and removing a tag.

import { fieldFor } from '../act/fields.js';
import { beginVisit, layerOf, popUpsOf } from '../act/leave.js';
import { pointOn, surfaceOf } from '../act/pointer.js';
import { ownText, valuesShownBy } from '../act/shown-choice.js';
import { shownText } from '../describe/hints.js';
import { matchesCss, resetAria } from '../dom/aria.js';
import { referredBy } from '../dom/dom.js';
import { boxOf, isPlainlySeen, isWithin } from '../dom/seen.js';
import { outwardsFrom, partsOf, widgetBoxOf } from '../dom/widget-box.js';
import { click, done, focus, press } from './moves.js';
import { leaveAndClose } from './pop-ups.js';

/** @import { Ending, Moves } from './moves.js' */

/** An option is wrapped in no more elements than this inside the area that scrolls. */
const DEEPEST_OPTION = 6;
/** The part of its height by which a list is scrolled at a time, so that no option is passed over. */
const SCROLL_SHARE = 0.9;
/** In characters. A list with more text has options, and does not only say that it is loading. */
const LONGEST_NOTE = 40;
/** In characters: as much of an option as a tree takes for its name. */
const LONGEST_OPTION = 400;

const OPTIONS = 'li,[role=option i],[role=treeitem i],[role^=menuitem i],[role=radio i],[type=radio i]';
const NOTHING_FOUND = /^(no|nothing)\b.*\b(data|results?|options?|match(es)?|items|records|choices|found)\b/i;

/** What to click to open a drop-down: itself or, if its input cannot be pressed, its box. @param {Element} el @returns {Element} */
export function listOpener(el) {
  resetAria();
  const box = widgetBoxOf(el);
  box.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  beginVisit(el);
  const point = pointOn(el);
  const field = fieldFor(el);
  // The middle of the box may be the button that removes a tag.
  if (field !== el && valuesShownBy(el).some(({ tag }) => tag) && isPlainlySeen(field)) return field;
  // A press on its label would only give it the keyboard.
  const isPressable = point !== null && !(point instanceof Element) && isWithin(surfaceOf(el).part, box);
  return matchesCss(el, 'input') && !isPressable ? box : el;
}

/** @param {Element} el @returns {Element[]} */
function listsOf(el) {
  return [...popUpsOf(el), ...referredBy(el, 'aria-controls').filter(isPlainlySeen)];
}

/** The search box in the list that a drop-down has opened. @param {Element} el @returns {Element | undefined} */
export function searchBoxOf(el) {
  const parts = listsOf(el).flatMap((list) => partsOf(layerOf(list, el) ?? list));
  return parts.find((part) => matchesCss(part, 'input:read-write') && isPlainlySeen(part));
}

/** Whether a drop-down says that its options are on their way. @param {Element} el @returns {boolean} */
export function isListLoading(el) {
  const lists = listsOf(el);
  const isBusy = (/** @type {Element} */ part) =>
    matchesCss(part, '[aria-busy=true i],[role=progressbar i]:not([aria-valuenow])') && isPlainlySeen(part);
  const saysSo = (/** @type {Element} */ list) => {
    const text = shownText(list, LONGEST_NOTE + 1);
    return text.length <= LONGEST_NOTE && /^(loading|searching)\b/i.test(text);
  };
  return [widgetBoxOf(el), ...lists].some((outer) => [outer, ...partsOf(outer)].some(isBusy)) || lists.some(saysSo);
}

/**
 * The text of each thing that appeared with a list. It has none if it is a part of the widget's own box, or only says
 * that nothing was found.
 * @param {Element} el
 * @param {(Element | null)[]} parts
 * @returns {(string | null)[]}
 */
export function optionTexts(el, parts) {
  const box = widgetBoxOf(el);
  const { top, bottom } = boxOf(box);
  const tags = valuesShownBy(el).flatMap(({ tag }) => tag ?? []);
  return parts.map((part) => {
    if (!part) return null;
    const text = shownText(part, LONGEST_OPTION);
    const isInBox = isWithin(part, box) && boxOf(part).top < bottom - 1 && boxOf(part).bottom > top + 1;
    const isFurniture = isInBox && (!matchesCss(part, OPTIONS) || tags.some((tag) => isWithin(part, tag)));
    // Such as the thumb of a drawn scroll bar.
    const isBlank = !text && !matchesCss(part, `${OPTIONS},[aria-label],[title],:has(img)`);
    return isFurniture || isBlank || (parts.length === 1 && NOTHING_FOUND.test(text)) ? null : text;
  });
}

/** Scrolls the list of an option on, or first to its top. Says whether it moved. @param {Element} option @param {boolean} fromTop */
export function scrollList(option, fromTop) {
  const area = outwardsFrom(option, DEEPEST_OPTION).find(
    (outer) =>
      outer.scrollHeight > outer.clientHeight * (2 - SCROLL_SHARE) && getComputedStyle(outer).overflowY !== 'visible',
  );
  if (!area) return false;
  const before = area.scrollTop;
  area.scrollTo({ top: fromTop && before > 0 ? 0 : before + area.clientHeight * SCROLL_SHARE, behavior: 'instant' });
  return area.scrollTop !== before;
}

/** The button or icon that removes a tag. @param {Element} tag @returns {Element | undefined} */
function removerOf(tag) {
  const parts = partsOf(tag).filter(isPlainlySeen);
  const isWordless = (/** @type {Element} */ part) => ![part, ...partsOf(part)].some(ownText);
  return (
    parts.findLast((part) => matchesCss(part, 'button,[role=button i]')) ??
    parts.findLast(
      (part) => isWordless(part) && getComputedStyle(part).cursor === 'pointer' && !part.closest('svg > *'),
    )
  );
}

/** Ends with the tag's text if it has gone. @param {Element} el @param {string} text @returns {Moves<Ending>} */
export function* removeTag(el, text) {
  const tags = () => valuesShownBy(el).filter(({ tag }) => tag);
  const find = () => tags().find((shown) => shown.text === text)?.tag;
  const tag = find();
  if (!tag) return done();
  beginVisit(el);
  const remover = removerOf(tag);
  const field = fieldFor(el);
  if (remover) {
    yield click(remover);
    yield 'pause';
  } else if (matchesCss(field, 'input:read-write')) {
    yield focus(field);
    // Some widgets take one press to mark the last tag, and one to remove it.
    for (let presses = tags().length * 2; presses > 0 && find(); presses--) {
      yield press('Backspace');
      yield 'pause';
    }
  }
  yield* leaveAndClose(el);
  return find() ? done() : done(text);
}

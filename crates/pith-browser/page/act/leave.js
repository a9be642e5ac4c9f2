// A visit to a field: what it opens while it has the keyboard, whether it may be left, and leaving it.

import { borrowedName } from '../describe/beside.js';
import { closestOf, matchesCss, resetAria, roleOf, statesTrue } from '../dom/aria.js';
import { attr, parentOf, referredBy, selectAll } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';
import { boxOf, elementAt, fillsScreen, focusedElement, isPlainlySeen, isWithin } from '../dom/seen.js';
import { floats, partsOf, widgetBoxOf } from '../dom/widget-box.js';
import { activity } from '../track/activity.js';
import { pendingAnswer, timersLeft } from '../track/hook-client.js';
import { entries, idOf, noteMutations, observer } from '../track/records.js';
import { opensList } from './field-parts.js';
import { wasAimedAt } from './record.js';
import { valuesShownBy } from './shown-choice.js';

/** In pixels. A pop-up starts within this of its field, and reaches further than this from it. */
const POP_UP_GAP = 28;
/** In pixels: how far into a field's width its pop-up is looked for. Pop-ups line up with one end or the other. */
const POP_UP_INSET = 24;
/** In pixels. What a field opens reaches no further from it. */
const POP_UP_REACH = 450;
/** In ms: the longest timer that counts as an answer to input, as in tab/settle.rs. */
const LONGEST_TIMER = 1000;
const DAYS_IN_SHORTEST_MONTH = 28;
const DAYS_IN_WEEK = 7;

const FIELDS = 'input:not([type=hidden]),select,textarea';
const CHOOSABLE = '[role=option i],[role=menuitem i],li,a[href]';

/**
 * @typedef {object} Visit
 * @property {Element} el
 * @property {Element[]} layersBefore What floated at the field before it had the keyboard.
 * @property {number} newestId It is above the id of every element known then.
 * @property {Range | null} caret Where the caret of editable content was when that was left.
 */

/** @type {Visit | null} */
let visit = null;
/** Fields that the page put up for one edit, and gave the keyboard. @type {WeakSet<Element>} */
const editorsInPlace = new WeakSet();

/** The field that was last visited. @returns {Element | null} */
export function visitedField() {
  return visit?.el.isConnected ? visit.el : null;
}

/** @param {Element} el @returns {boolean} */
export function hasKeyboard(el) {
  return isWithin(focusedElement(), el);
}

/**
 * The outermost floating box around an element, short of a backdrop and of what also holds `other`.
 * @param {Element} el
 * @param {Element | null} other
 * @returns {Element | null}
 */
export function layerOf(el, other) {
  let layer = null;
  for (let at = /** @type {Element | null} */ (el); at && !isWithin(other, at); at = parentOf(at)) {
    if (floats(at) && boxOf(at).height > 1 && !fillsScreen(at)) layer = at;
  }
  return layer;
}

/** What is drawn just under and over a field. @param {Element} el @returns {Element[]} */
function neighboursOf(el) {
  const { left, right, top, bottom } = boxOf(widgetBoxOf(el));
  const columns = [left + POP_UP_INSET, (left + right) / 2, right - POP_UP_INSET];
  return [bottom + POP_UP_GAP, top - POP_UP_GAP].flatMap((y) => columns.flatMap((x) => elementAt(x, y) ?? []));
}

/** @param {Element} el @returns {Element[]} */
function layersAt(el) {
  const field = boxOf(widgetBoxOf(el));
  const isAnchored = (/** @type {Element} */ layer) => {
    const { top, bottom, height } = boxOf(layer);
    const gap = Math.min(Math.abs(top - field.bottom), Math.abs(bottom - field.top));
    // A bar that is fixed to the window may happen to lie there.
    return (gap < POP_UP_GAP || height < POP_UP_REACH) && boxOf(layer).width < innerWidth - POP_UP_GAP;
  };
  return [...new Set(neighboursOf(el).flatMap((hit) => layerOf(hit, el) ?? []))].filter(isAnchored);
}

/** What has opened at the visited field. @param {Element} el @returns {Element[]} */
export function popUpsOf(el) {
  const before = visit && (isWithin(visit.el, el) || isWithin(el, visit.el)) ? visit.layersBefore : null;
  const isMessage = (/** @type {Element} */ layer) => {
    const parts = [layer, ...partsOf(layer)];
    const isStated = parts.some((part) => matchesCss(part, '[role=alertdialog i],dialog:modal'));
    return isStated || boxOf(layer).height < POP_UP_GAP;
  };
  return before ? layersAt(el).filter((layer) => !before.includes(layer) && !isMessage(layer)) : [];
}

/** @param {Element} layer @returns {boolean} */
export function isCalendar(layer) {
  const days = partsOf(layer).filter((part) => !part.firstElementChild && /^\s*\d\d?\s*$/.test(part.textContent ?? ''));
  // A list of quantities has such numbers too, one under the other.
  const columns = new Set(days.map((day) => Math.round(boxOf(day).left + boxOf(day).width / 2)));
  return days.length >= DAYS_IN_SHORTEST_MONTH && columns.size >= DAYS_IN_WEEK;
}

/** @param {Element} el @returns {boolean} */
function hasVisibleLabel(el) {
  return [...labelsOf(el), ...referredBy(el, 'aria-labelledby')].some(isPlainlySeen) || borrowedName(el, false) !== '';
}

/** Notes, before a field is aimed at, whether the page has put it up for one edit. Leaving such a field may cancel it. @param {Element} el */
export function approach(el) {
  resetAria();
  if (hasVisibleLabel(el)) return;
  const holder = closestOf(el, 'form,dialog,[role$=dialog i]') ?? layerOf(el, null);
  const hasButton = holder !== null && selectAll(holder, 'button,[type=submit]').length > 0;
  const isPutUp = hasKeyboard(el) && !wasAimedAt(idOf(el)) && attr(el, 'autofocus') === null;
  const isInPopUp = holder !== null && floats(holder) && !matchesCss(holder, 'form,dialog,[role$=dialog i]');
  if ((isPutUp && !hasButton) || (isInPopUp && boxOf(holder).height < POP_UP_REACH)) editorsInPlace.add(el);
}

/** Starts a visit to a field that is in view. @param {Element} el */
export function beginVisit(el) {
  if (visit?.el === el && hasKeyboard(el)) return;
  // What a field that has the keyboard shows already is its own, unless that is another part of the form.
  const isOther = (/** @type {Element} */ layer) =>
    !isCalendar(layer) && partsOf(layer).some((part) => matchesCss(part, 'input:read-write,textarea'));
  const layersBefore = layersAt(el).filter((layer) => !hasKeyboard(el) || isOther(layer));
  // Ids only grow, so that of a new element is above all others.
  visit = { el, layersBefore, newestId: idOf(new Image()), caret: null };
}

/**
 * A point of the field to move the pointer to, if that lies where the field may open something.
 * @param {Element} el
 * @param {boolean} opensSomething It is known to, so that a pointer on another field is moved too.
 * @returns {{x: number, y: number} | null}
 */
export function placeForPointer(el, opensSomething) {
  const under = selectAll(document, ':hover').at(-1);
  const box = widgetBoxOf(el);
  if (!under || (isWithin(under, box) && under !== document.body)) return null;
  if (!opensSomething && matchesCss(under, FIELDS)) return null;
  const { left, top, width, height } = boxOf(box);
  const point = { x: left + Math.min(width / 2, POP_UP_INSET), y: top + height / 2 };
  return isWithin(elementAt(point.x, point.y), box) && !matchesCss(el, '[type=range]') ? point : null;
}

/** @param {Element} el @returns {boolean} */
function showsSuggestions(el) {
  const popUps = popUpsOf(el);
  if (popUps.some(isCalendar)) return false;
  if (statesTrue(el, 'aria-expanded')) return true;
  const isChoosable = (/** @type {Element} */ part) =>
    matchesCss(part, CHOOSABLE) || getComputedStyle(part).cursor === 'pointer';
  const isNew = (/** @type {Element} */ part) => (entries.get(part)?.id || Infinity) > (visit?.newestId ?? Infinity);
  if (popUps.some((layer) => roleOf(layer) !== 'tooltip')) return true;
  return neighboursOf(el).some((hit) => {
    const item = closestOf(hit, CHOOSABLE) ?? hit;
    // An error under the field is a list's only item.
    const isError = matchesCss(item, 'li:only-child:not([role])') && getComputedStyle(item).cursor !== 'pointer';
    const list = isWithin(el, item) ? null : [item, ...partsOf(item)].find((part) => isChoosable(part) && isNew(part));
    return Boolean(list) && !isError;
  });
}

/** Whether a field is the one box of a search. @param {Element} el @returns {boolean} */
export function isOnlySearchField(el) {
  const search = closestOf(el, 'search,[role=search i]');
  return search !== null && selectAll(search, 'input:read-write,select').length <= 1;
}

/** As `Standing` in tab/leave.rs. @param {Element} el */
export function standingOf(el) {
  resetAria();
  const dropDown = closestOf(el, '[role=combobox i]');
  const isLabelled = hasVisibleLabel(el) || (dropDown !== null && hasVisibleLabel(dropDown));
  const suggests = showsSuggestions(el);
  const isSearch = isOnlySearchField(el) || (roleOf(el) === 'searchbox' && !opensList(el) && !dropDown);
  const form = closestOf(el, 'form,dialog,[role$=dialog i]');
  const isAmongFields = form !== null && selectAll(form, FIELDS).filter(isPlainlySeen).length > 1;
  const isQuery = /search|suche|recherche|buscar/i.test(
    [attr(el, 'name'), ...labelsOf(el).map((label) => label.textContent)].join(),
  );
  return {
    hasKeyboard: hasKeyboard(el),
    mustStay: editorsInPlace.has(el) || (isSearch && (suggests || !isLabelled)),
    showsSuggestions: suggests,
    isFormField: !isQuery && (isLabelled || isAmongFields || valuesShownBy(el).length > 0),
  };
}

/** Whether an element is in a field's box, or in what the field has opened. @param {Element} part @param {Element} el */
export function isPartOfWidget(part, el) {
  const owned = [widgetBoxOf(el), ...popUpsOf(el), ...referredBy(el, 'aria-controls'), ...referredBy(el, 'aria-owns')];
  return owned.some((outer) => isWithin(part, outer)) || closestOf(part, '[role=listbox i],[role=option i]') !== null;
}

/** Takes the keyboard from a field, and says whether it leaves something open. @param {Element} el @returns {boolean} */
export function leaveField(el) {
  const selection = getSelection();
  if (visit && /** @type {HTMLElement} */ (el).isContentEditable && selection?.rangeCount) {
    visit.caret = selection.getRangeAt(0).cloneRange();
  }
  const opened = popUpsOf(el);
  if (hasKeyboard(el)) /** @type {HTMLElement} */ (focusedElement()).blur();
  // What comes up only now is the page's answer, and stays.
  return opened.some(isPlainlySeen);
}

/** Gives a field the keyboard back, unless another control has taken it. @param {Element} el */
export function returnToField(el) {
  const focused = focusedElement();
  if (!(el instanceof HTMLElement) || (focused && !isWithin(el, focused)) || focused === el) return;
  // The keyboard was last in the last part of a widget that has several.
  const part = partsOf(el).findLast(
    (inner) => matchesCss(inner, 'input,[role=spinbutton i],[role=slider i]') && isPlainlySeen(inner),
  );
  (el.tabIndex < 0 && !el.isContentEditable && part instanceof HTMLElement ? part : el).focus({ preventScroll: true });
  if (visit?.el === el && visit.caret) {
    getSelection()?.removeAllRanges();
    getSelection()?.addRange(visit.caret);
  }
}

/** As `Reaction` in tab/leave.rs. */
export function reaction() {
  if (timersLeft(LONGEST_TIMER) > 0 || pendingAnswer(null).isAwaited) return 'underWay';
  noteMutations(observer.takeRecords());
  return activity.latest >= activity.began ? 'drawn' : 'nothing';
}

// Picking a day in the calendar that a field opens, where the field takes no typing.

import { announceChange } from '../act/fields.js';
import { beginVisit, isCalendar, popUpsOf } from '../act/leave.js';
import { ownText } from '../act/shown-choice.js';
import { shownText } from '../describe/hints.js';
import { closestOf, isDisabled, matchesCss, resetAria } from '../dom/aria.js';
import { attr, parentOf, selectAll, tagOf } from '../dom/dom.js';
import { boxOf, isPlainlySeen, isWithin } from '../dom/seen.js';
import { outwardsFrom, partsOf } from '../dom/widget-box.js';
import { DATE_EXAMPLE, isSameDay, isSameTime, monthIn, parseIso } from './date-formats.js';
import { click, done, reach, refused, takesOnly } from './moves.js';
import { leaveAndClose } from './pop-ups.js';

/** @import { Moment } from './date-formats.js' */
/** @import { Ending, Moves } from './moves.js' */

/** Clicks on a calendar's arrows, which take about ten seconds. With arrows for years, that spans a century. */
const MOST_TURNS = 130;
const MONTHS = 12;
const DAYS_IN_SHORTEST_MONTH = 28;
/** A day's number is wrapped in no more elements than this inside its cell. */
const DEEPEST_IN_CELL = 2;
/** In characters: more than a field shows of a date. */
const LONGEST_DATE = 100;

/** The calendar that is open for a field. @param {Element} el @returns {Element | null} */
export function calendarOf(el) {
  const dialogs = selectAll(document, 'dialog,[role=dialog i]').filter(
    (dialog) => !isWithin(el, dialog) && isPlainlySeen(dialog),
  );
  return [...popUpsOf(el), ...dialogs].find(isCalendar) ?? null;
}

/** The days of the first whole month in a calendar. @param {Element} calendar @returns {Element[]} */
function daysIn(calendar) {
  const numbers = partsOf(calendar).filter((part) => /^\d\d?$/.test(ownText(part)) && isPlainlySeen(part));
  // The numbers of the weeks are of another make than the days.
  const makeOf = (/** @type {Element} */ part) =>
    `${tagOf(part)} ${part.closest('th') === null} ${/week/i.test(part.className) && !/weekend|weekday/i.test(part.className)}`;
  const make = numbers.length ? makeOf(numbers.findLast((part) => ownText(part) === '15') ?? numbers[0]) : '';
  /** @type {Element[]} */
  let days = [];
  for (const part of numbers.filter((number) => makeOf(number) === make)) {
    const day = Number(ownText(part));
    if (day === days.length + 1) days.push(part);
    else if (days.length >= DAYS_IN_SHORTEST_MONTH) break;
    else if (day === 1) days = [part];
  }
  return days.length >= DAYS_IN_SHORTEST_MONTH ? days : [];
}

/** What is drawn in a calendar above its days. @param {Element} calendar @returns {Element[]} */
function headOf(calendar) {
  const [first] = daysIn(calendar);
  const isAbove = (/** @type {Element} */ part) => boxOf(part).bottom <= boxOf(first).top && isPlainlySeen(part);
  return first ? partsOf(calendar).filter(isAbove) : [];
}

/** The month that a field's open calendar shows. @param {Element} el @returns {{year: number, month: number} | null} */
export function shownMonth(el) {
  const calendar = calendarOf(el);
  const day = calendar && daysIn(calendar)[DAYS_IN_SHORTEST_MONTH - 1];
  if (!calendar || !day) return null;
  const stated = outwardsFrom(day, DEEPEST_IN_CELL).flatMap((cell) =>
    ['aria-label', 'title', 'data-date'].map((name) => attr(cell, name) ?? ''),
  );
  const heading = headOf(calendar).map((part) => {
    if (part instanceof HTMLSelectElement) return part.selectedOptions[0]?.label;
    return part instanceof HTMLInputElement ? part.value : ownText(part);
  });
  return [...stated, heading.join(' ')].map((text) => monthIn(text, el)).find(Boolean) ?? null;
}

/** The buttons that turn a calendar, from left to right. @param {Element} calendar @returns {Element[]} */
function arrowsOf(calendar) {
  const isPressable = (/** @type {Element} */ part) =>
    matchesCss(part, 'button,a,[role=button i]') || getComputedStyle(part).cursor === 'pointer';
  const pressable = headOf(calendar).filter((part) => isPressable(part) && !matchesCss(part, 'input,select'));
  const outermost = pressable.filter((part) => !pressable.includes(/** @type {Element} */ (parentOf(part))));
  const named = outermost.filter((part) =>
    /prev|next/i.test(['aria-label', 'title', 'class'].map((name) => attr(part, name)).join()),
  );
  const arrows =
    named.length >= 2 ? named : outermost.filter((part) => !/[\p{L}\p{N}]/u.test(shownText(part, LONGEST_DATE)));
  return arrows.sort((one, other) => boxOf(one).left - boxOf(other).left);
}

/** Sets the year in a calendar that has a field for it. @param {Element} calendar @param {number} from @param {number} to @returns {Moves} */
function* setYear(calendar, from, to) {
  const fields = headOf(calendar).filter(
    (part) => part instanceof HTMLInputElement || part instanceof HTMLSelectElement,
  );
  const field = fields.find(({ value }) => value === String(from));
  if (
    !field ||
    from === to ||
    (field instanceof HTMLSelectElement && ![...field.options].some(({ value }) => value === String(to)))
  )
    return;
  field.value = String(to);
  announceChange(field);
  yield 'pause';
}

/** Turns the calendar to a month, and says whether it got there. @param {Element} el @param {Moment} date @returns {Moves<boolean>} */
function* turnTo(el, date) {
  const distance = () => {
    const shown = shownMonth(el);
    return shown ? (date.year - shown.year) * MONTHS + date.month - shown.month : NaN;
  };
  yield* setYear(/** @type {Element} */ (calendarOf(el)), shownMonth(el)?.year ?? date.year, date.year);
  for (let turns = 0, left = distance(); left && turns < MOST_TURNS; turns++) {
    const arrows = arrowsOf(/** @type {Element} */ (calendarOf(el)));
    if (getComputedStyle(el).direction === 'rtl') arrows.reverse();
    // Of four arrows, the outer two turn by years.
    const inset = arrows.length >= 4 && Math.abs(left) < MONTHS ? 1 : 0;
    const arrow = left < 0 ? arrows[inset] : arrows.at(-1 - inset);
    resetAria();
    if (!arrow || isDisabled(arrow)) return false;
    yield click(arrow);
    yield 'pause';
    if (!(Math.abs(distance()) < Math.abs(left))) return false;
    left = distance();
  }
  return distance() === 0;
}

/** @param {Element} day @returns {boolean} */
function isOffered(day) {
  const isOff = (/** @type {Element} */ cell) => isDisabled(cell) || /disabled/i.test(attr(cell, 'class') ?? '');
  return !outwardsFrom(day, DEEPEST_IN_CELL).some(isOff) && getComputedStyle(day).pointerEvents !== 'none';
}

/** @param {Element} el @param {string} text An ISO date. @returns {Moves<Ending>} */
export function* pickInCalendar(el, text) {
  const date = parseIso(text);
  if (!date) return takesOnly({ example: DATE_EXAMPLE });
  const shown = () => (el instanceof HTMLInputElement ? el.value : shownText(el, LONGEST_DATE));
  const before = shown();
  if (!(el instanceof HTMLInputElement) && closestOf(el, 'a[href],[type=submit]')) return { fail: 'notATextField' };
  yield reach(el);
  beginVisit(el);
  if (!calendarOf(el)) {
    yield click(el);
    yield 'pause';
  }
  if (!calendarOf(el)) return { fail: el instanceof HTMLInputElement ? 'readOnly' : 'notATextField' };
  const day = (yield* turnTo(el, date)) ? daysIn(/** @type {Element} */ (calendarOf(el)))[date.day - 1] : null;
  const isPicked = day && isOffered(day);
  if (isPicked) {
    yield click(day);
    yield 'pause';
  }
  yield* leaveAndClose(el);
  if (isPicked && isSameDay(shown(), date, el) && isSameTime(shown(), date)) return done(shown());
  return shown() === before ? takesOnly('offeredDate') : refused(shown(), false);
}

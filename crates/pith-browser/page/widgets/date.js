// Typing an ISO date into a text field, in the format that the field wants.

import { standingOf } from '../act/leave.js';
import { statesTrue } from '../dom/aria.js';
import { calendarOf, pickInCalendar, shownMonth } from './calendar.js';
import { DATE_EXAMPLE, formatsFor, isSameDay, isSameTime, parseIso, spell } from './date-formats.js';
import { done, press, reach, refused, retype, takesOnly, whyLocked } from './moves.js';
import { leaveAndClose } from './pop-ups.js';

/** @import { Format, Moment } from './date-formats.js' */
/** @import { Ending, Moves } from './moves.js' */

/** A day that can be no month, and that every month has. */
const TELLING_DAY = 25;
const MONTHS = 12;

/** @param {string} text @returns {string} */
const digitsOf = (text) => text.replace(/\D/g, '');

/** Types a text at once or, into a mask, key by key. @param {HTMLInputElement} el @param {string} text @returns {Moves} */
function* type(el, text) {
  yield* retype(el, text);
  for (const keys of [text, digitsOf(text)]) {
    if (digitsOf(el.value) === digitsOf(text)) break;
    yield* retype(el, '');
    yield* retype(el, keys, true);
  }
  yield 'pause';
}

/** Presses Enter for a picker, and keeps the form around it from being sent. @returns {Moves} */
function* confirmWithEnter() {
  const holdBack = (/** @type {Event} */ event) => {
    const isClickOfSubmit = event instanceof MouseEvent && event.detail === 0 && event.isTrusted;
    if (event.type === 'click' && !isClickOfSubmit) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  // A call that is cancelled never resumes the routine.
  const signal = AbortSignal.timeout(2000);
  for (const name of ['click', 'submit']) addEventListener(name, holdBack, { capture: true, signal });
  yield press('Enter');
  for (const name of ['click', 'submit']) removeEventListener(name, holdBack, true);
}

/** @param {Element} field @param {string} text @returns {Moves<Ending>} */
export function* typeDate(field, text) {
  const el = /** @type {HTMLInputElement} */ (field);
  const locked = whyLocked(el);
  if (locked) return locked;
  const moment = parseIso(text);
  const { formats, isTold } = formatsFor(el);
  // A field that tells nothing is first given the text as it is. ISO has a `T` before a time, and most pickers a space.
  if (!isTold && text.includes('T')) formats.unshift({ ...formats[0] });
  const asGiven = isTold ? null : formats[0];
  if (!moment && isTold) return takesOnly({ example: DATE_EXAMPLE });
  const before = { text: el.value, isInvalid: statesTrue(el, 'aria-invalid') };
  const hasPeriod = /\d\s*[ap]m\b|:mm(:ss)? a/i.test(`${el.value} ${el.placeholder}`);
  let hasCalendar = false;
  let madeOfIt = '';
  yield reach(el);

  /** @param {Moment} date @param {Format} format */
  const spelled = (date, format) => (format === asGiven ? text : spell(date, format, hasPeriod));
  /** @param {Moment} date @param {Format} format */
  const holds = (date, format) => {
    const isRejected = !before.isInvalid && statesTrue(el, 'aria-invalid') && (!isTold || format.isGuess);
    return isSameDay(el.value, date, el, format) && isSameTime(el.value, date) && !isRejected;
  };
  /** Leaves the typed field, and says whether it keeps the date. @param {Moment} date @param {Format} format @returns {Moves<boolean>} */
  function* commit(date, format) {
    const isPicker = calendarOf(el) !== null;
    hasCalendar ||= isPicker;
    if (!standingOf(el).mustStay) yield* leaveAndClose(el);
    if (!holds(date, format) && isPicker && el.isConnected) {
      yield* type(el, spelled(date, format));
      if (calendarOf(el)) yield* confirmWithEnter();
      yield* leaveAndClose(el);
    }
    madeOfIt ||= el.value;
    return holds(date, format);
  }

  if (!moment) {
    // Nothing says that the field is for dates, so this may be a code that looks like one.
    yield* type(el, text);
    yield* leaveAndClose(el);
    if (el.value === text) return done();
  }
  // An open calendar that does not turn to the typed month has not understood it, or does not follow typing at all.
  const doubted = [];
  for (const format of moment ? formats : []) {
    const date = /** @type {Moment} */ (moment);
    yield* type(el, spelled(date, format));
    const shown = shownMonth(el);
    const isFollowed = shown?.year === date.year && shown.month === date.month;
    if (shown && !isFollowed && (format.isGuess || !isTold)) doubted.push(format);
    else if (
      isFollowed || !needsProof(date, format) ? yield* commit(date, format) : yield* commitWithProof(date, format)
    )
      return done(el.value);
  }
  for (const format of doubted) {
    if (yield* commitWithProof(/** @type {Moment} */ (moment), format)) return done(el.value);
  }

  /** A field that takes a later day in a format has the day and the month in that order. @param {Moment} date @param {Format} format @returns {Moves<boolean>} */
  function* commitWithProof(date, format) {
    for (const each of needsProof(date, format) ? [{ ...date, day: TELLING_DAY }, date] : [date]) {
      yield* type(el, spelled(each, format));
      if (!(yield* commit(each, format))) return false;
    }
    return true;
  }

  yield* type(el, before.text);
  yield* leaveAndClose(el);
  if (!moment) return takesOnly({ example: DATE_EXAMPLE });
  if (hasCalendar && el.value === before.text) return yield* pickInCalendar(el, text);
  return el.value === before.text ? refused(madeOfIt, true) : refused(el.value, false);
}

/** Whether a date would be another if a guessed format were wrong. @param {Moment} date @param {Format} format */
function needsProof(date, format) {
  return format.isGuess && date.day <= MONTHS && date.day !== date.month;
}

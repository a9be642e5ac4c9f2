// The ways in which a date is written, and which of them a field wants.

import { ISO_DATE } from '../act/field-parts.js';
import { closestOf } from '../dom/aria.js';
import { attr, referredBy } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';

/** @typedef {{year: number, month: number, day: number, hour?: number, minute?: number, second?: number}} Moment */
/** @typedef {'year' | 'month' | 'day'} DateUnit */
/**
 * @typedef {object} Format
 * @property {DateUnit[]} order
 * @property {string[]} after What follows each of the three parts.
 * @property {string[] | null} names The months' names, if it has those in place of numbers.
 * @property {boolean} isPadded
 * @property {boolean} hasShortYear
 * @property {boolean} isGuess Nothing has told whether the day or the month comes first.
 */

export const DATE_EXAMPLE = '2031-03-09';
const MONTHS = 12;
const DAYS_IN_WEEK = 7;

/** The date that an ISO text gives, if there is such a day. @param {string} text @returns {Moment | null} */
export function parseIso(text) {
  const numbers = text.trim().match(ISO_DATE)?.slice(1).filter(Boolean).map(Number);
  if (!numbers) return null;
  const [year, month, day, hour, minute, second] = numbers;
  const exists = new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
  return exists && !(hour > 23 || minute > 59 || second > 59) ? { year, month, day, hour, minute, second } : null;
}

/** @param {Element} el @returns {string} */
function languageOf(el) {
  const stated = attr(closestOf(el, '[lang]') ?? el, 'lang');
  try {
    return Intl.getCanonicalLocales(stated || navigator.language)[0];
  } catch {
    return navigator.language;
  }
}

/** Each list of the months' names that a page may use, the long ones first. @param {Element} el @returns {string[][]} */
function monthNames(el) {
  return /** @type {const} */ (['long', 'short']).flatMap((month) =>
    [languageOf(el), 'en'].flatMap((language) =>
      // Some languages inflect a month's name after a day.
      [{ month }, { month, day: /** @type {const} */ ('numeric') }].map((options) => {
        const format = new Intl.DateTimeFormat(language, options);
        const nameOf = (/** @type {number} */ at) =>
          format.formatToParts(new Date(2031, at, 9)).find(({ type }) => type === 'month')?.value ?? '';
        return Array.from({ length: MONTHS }, (_, at) => nameOf(at).replace(/\.$/, ''));
      }),
    ),
  );
}

/** The month that a word names, and the names that it is one of. @param {string} word @param {string[][]} lists */
function monthNamed(word, lists) {
  for (const names of lists) {
    const month = names.findIndex((name) => name.toLowerCase() === word.toLowerCase()) + 1;
    if (month) return { month, names };
  }
  return null;
}

/** The numbers and months' names in a text, with their places. @param {string} text @param {Element} el */
function piecesOf(text, el) {
  const lists = /\p{L}{3}/u.test(text) ? monthNames(el) : [];
  return [...text.matchAll(/\d+|\p{L}+/gu)].flatMap(({ 0: word, index }) => {
    const named = /\d/.test(word) ? null : monthNamed(word, lists);
    if (!named && !/\d/.test(word)) return [];
    return { word, index, number: named?.month ?? Number(word), names: named?.names ?? null };
  });
}

/** The month that a heading such as `April 2031` or `2031年4月` names. @param {string} text @param {Element} el */
export function monthIn(text, el) {
  const pieces = piecesOf(text, el);
  const year = pieces.findIndex(({ word, names }) => !names && word.length === 4);
  const isYearFirst = /\d{4}\s*[-年년./]\s*\d/.test(text);
  const month = pieces.find(({ names }) => names) ?? (isYearFirst ? pieces[year + 1] : undefined);
  return year >= 0 && month && month.number <= MONTHS ? { year: pieces[year].number, month: month.number } : null;
}

/** The formats that a written date may be in, the likeliest first. @param {string} text @param {Element} el @returns {Format[]} */
export function formatsOfSample(text, el) {
  const pieces = piecesOf(text, el).slice(0, 3);
  if (pieces.length < 3) return [];
  const ends = pieces.map(({ word, index }) => index + word.length);
  const after = [
    text.slice(ends[0], pieces[1].index),
    text.slice(ends[1], pieces[2].index),
    text.slice(ends[2]).match(/^[日일.]?/)?.[0] ?? '',
  ];
  const named = pieces.find(({ names }) => names);
  if (!named && !after.slice(0, 2).every((gap) => /^[-./年月년월] ?$/.test(gap))) return [];
  const orders = ordersFor(el).filter((order) => {
    const [year, month, day] = /** @type {const} */ (['year', 'month', 'day']).map(
      (unit) => pieces[order.indexOf(unit)],
    );
    const isYear = !year.names && (year.word.length === 4 || (year.word.length === 2 && order[0] !== 'year'));
    return isYear && (named ? month === named : month.number <= MONTHS) && day.number <= 31 && day.word.length <= 2;
  });
  const isPadded =
    pieces.some(({ word }) => word.startsWith('0')) || (!named && pieces.every(({ word }) => word.length > 1));
  return orders.map((order) => ({
    order,
    after: after.map((gap) => gap.replace(/^(st|nd|rd|th)/, '')),
    names: named?.names ?? null,
    isPadded,
    hasShortYear: pieces[order.indexOf('year')].word.length === 2,
    isGuess: orders.length > 1,
  }));
}

/** The orders of a date's parts, that of the page's language first. @param {Element} el @returns {DateUnit[][]} */
function ordersFor(el) {
  const parts = new Intl.DateTimeFormat(languageOf(el)).formatToParts(new Date()).map(({ type }) => type);
  /** @type {DateUnit[][]} */
  const orders = [
    ['day', 'month', 'year'],
    ['month', 'day', 'year'],
  ];
  if (parts.indexOf('month') < parts.indexOf('day')) orders.reverse();
  return [...orders, ['year', 'month', 'day']];
}

/** The format that a pattern such as `DD.MM.YYYY` or `jj/mm/aaaa` states. @param {string} text @param {Element} el @returns {Format[]} */
function formatsOfPattern(text, el) {
  const found = text.match(/(?<!\p{L})((\p{L})\2*)([-./ ,]{1,3})((\p{L})\5*)([-./ ,]{1,3})((\p{L})\8*)(?!\p{L})/u);
  if (!found) return [];
  const runs = [found[1], found[4], found[7]];
  const stated = runs.findIndex((run) => /^[mм]/i.test(run));
  const month = stated < 0 ? 1 : stated;
  const year = month !== 0 && (runs[0].length === 4 || /^y/i.test(runs[0])) ? 0 : 2;
  if (month === year || new Set(runs.map((run) => run[0].toLowerCase())).size < 3) return [];
  const lists = monthNames(el);
  const names = runs[month].length > 2 ? lists[runs[month].length === 3 ? lists.length / 2 : 0] : null;
  const order = runs.map((_, at) => (at === month ? 'month' : at === year ? 'year' : 'day'));
  const format = {
    order,
    after: [found[3], found[6], ''],
    names,
    isPadded: runs.every((run) => run.length > 1) || runs[year].length === 1,
    isGuess: false,
  };
  // Some libraries write a year of four digits as `yy`.
  return (runs[year].length === 2 ? [true, false] : [false]).map((hasShortYear) => ({ ...format, hasShortYear }));
}

/** @param {DateUnit[]} order @param {string} gap @returns {Format} */
function numeric(order, gap) {
  return {
    order,
    after: [gap, gap, ''],
    names: null,
    isPadded: true,
    hasShortYear: false,
    isGuess: order[0] !== 'year',
  };
}

/** Whether a text has no more to it than a date has: a month, a weekday, and words such as `de`. @param {string} text @param {Element} el */
function isOnlyDate(text, el) {
  const format = new Intl.DateTimeFormat(languageOf(el), { weekday: 'long' });
  const weekdays = Array.from({ length: DAYS_IN_WEEK }, (_, day) =>
    format.format(new Date(2031, 0, day)).toLowerCase(),
  );
  const words = text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
  return words.every((word) => weekdays.some((day) => day.includes(word)) || monthNamed(word, monthNames(el)));
}

/**
 * The formats to try in a field, the likeliest first, and whether the field has shown or stated any.
 * @param {HTMLInputElement} el
 * @returns {{formats: Format[], isTold: boolean}}
 */
export function formatsFor(el) {
  const hints = [
    ...['placeholder', 'data-date-format', 'data-format', 'title', 'aria-label'].map((name) => attr(el, name) ?? ''),
    ...[...labelsOf(el), ...referredBy(el, 'aria-describedby')].map((hint) => hint.textContent ?? ''),
  ];
  const shown = isOnlyDate(el.value, el) ? formatsOfSample(el.value, el) : [];
  const stated = hints.flatMap((hint) => formatsOfPattern(hint, el));
  const told = [
    ...shown.filter(({ isGuess }) => !isGuess),
    ...stated,
    ...shown.filter(({ isGuess }) => isGuess),
    ...formatsOfSample(
      hints[0].replace(/^\D*(?=\d)/, (start) => (/^e\.?g/i.test(start) ? '' : start)),
      el,
    ),
  ];
  const [first, second, iso] = ordersFor(el);
  if (told.length) return { formats: [...told, numeric(iso, '-')], isTold: true };
  return {
    formats: [numeric(iso, '-'), numeric(first, '/'), numeric(second, '/'), numeric(['day', 'month', 'year'], '.')],
    isTold: false,
  };
}

/** @param {number} number @returns {string} */
export function padded(number) {
  return String(number).padStart(2, '0');
}

/** @param {Moment} moment @param {Format} format @param {boolean} hasPeriod Whether a time has AM or PM. @returns {string} */
export function spell(
  { year, month, day, hour, minute = 0, second },
  { order, after, names, isPadded, hasShortYear },
  hasPeriod,
) {
  const number = isPadded ? padded : String;
  const parts = {
    year: String(year).slice(hasShortYear ? 2 : 0),
    month: names?.[month - 1] ?? number(month),
    day: number(day),
  };
  const date = order.map((unit, at) => parts[unit] + after[at]).join('');
  if (hour === undefined) return date;
  const time = [hasPeriod ? hour % 12 || 12 : hour, minute, ...(second === undefined ? [] : [second])]
    .map(padded)
    .join(':');
  return `${date} ${time}${hasPeriod ? (hour < 12 ? ' AM' : ' PM') : ''}`;
}

/**
 * Whether a text is that day, in any format that it may have.
 * @param {string} text
 * @param {Moment} moment
 * @param {Element} el
 * @param {Format} [typedAs] It decides between the day and the month, if it had one of them first.
 * @returns {boolean}
 */
export function isSameDay(text, moment, el, typedAs) {
  const pieces = piecesOf(text, el);
  return formatsOfSample(text, el).some(({ order, isGuess, hasShortYear }) => {
    if (isGuess && typedAs && !typedAs.names && typedAs.order[0] !== 'year' && typedAs.order[0] !== order[0])
      return false;
    return order.every(
      (unit, at) => pieces[at].number === (unit === 'year' && hasShortYear ? moment.year % 100 : moment[unit]),
    );
  });
}

/** Whether a text has a moment's time, if that has one. @param {string} text @param {Moment} moment @returns {boolean} */
export function isSameTime(text, { hour, minute }) {
  if (hour === undefined) return true;
  const [, hours, minutes, period] = text.match(/(\d\d?):(\d\d)(?::\d\d)?\s*([ap]m)?/i) ?? [];
  const shown = period ? (Number(hours) % 12) + (/p/i.test(period) ? 12 : 0) : Number(hours);
  return shown === hour && Number(minutes) === minute;
}

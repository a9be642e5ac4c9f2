// Typing a date or a time into a widget that has a segment or a field for each of its parts.

import { ISO_DATE, isSegment, segmentsAt } from '../act/field-parts.js';
import { announceChange } from '../act/fields.js';
import { isOutOfBounds, numbersOf } from '../act/read-back.js';
import { attr, squash } from '../dom/dom.js';
import { DATE_EXAMPLE, monthIn, padded, parseIso } from './date-formats.js';
import { done, focus, press, reach, refused, retype, takesOnly, whyLocked } from './moves.js';
import { leaveAndClose } from './pop-ups.js';

/** @import { Unit } from '../act/field-parts.js' */
/** @import { Ending, Moves } from './moves.js' */

const TIME_EXAMPLE = '17:45';
/** The order of typing. A day is cut to the length of its month, so it comes after that. @type {Unit[]} */
const UNITS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'period'];
/** A year has the most digits, and each Backspace may take only one. */
const LONGEST_SEGMENT = 4;

/** @param {Element} el @returns {string} */
function textOf(el) {
  if (el instanceof HTMLSelectElement) return el.selectedOptions[0]?.label ?? '';
  // Segments are set off by marks for the direction of writing.
  return el instanceof HTMLInputElement ? el.value : squash((el.textContent ?? '').replace(/\p{Cf}/gu, ''));
}

/** A number, `A` or `P`; nothing for a placeholder. @param {string} text @param {Element} el @returns {string} */
function meaningOf(text, el) {
  if (/^[ap]\.?m?\.?$/i.test(text)) return text[0].toUpperCase();
  return String(/^\d+$/.test(text) ? Number(text) : (monthIn(`${text} 2031`, el)?.month ?? ''));
}

/** @param {Element} el @returns {string} */
function valueOf(el) {
  return meaningOf(textOf(el), el) || (attr(el, 'aria-valuenow') ?? '');
}

/** @param {Element} el @param {string} value @returns {Moves} */
function* setSegment(el, value) {
  if (valueOf(el) === meaningOf(value, el)) return;
  if (el instanceof HTMLSelectElement) {
    const option = [...el.options].find(({ label }) => meaningOf(label, el) === meaningOf(value, el));
    if (option) option.selected = true;
    return announceChange(el);
  }
  if (el instanceof HTMLInputElement) return yield* retype(el, value, true);
  yield focus(el);
  if (value) yield { keys: value };
  for (let presses = 0; !value && valueOf(el) && presses < LONGEST_SEGMENT; presses++) yield press('Backspace');
}

/**
 * What a text gives each segment: as ISO, as a time, or as numbers in the order of the segments.
 * @param {Map<Unit, Element>} segments
 * @param {string} text
 * @returns {Map<Unit, string> | null}
 */
function valuesFor(segments, text) {
  const units = [...segments.keys()];
  if (!text) return new Map(units.map((unit) => [unit, '']));
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const given = /^\d{4}-/.test(text) ? UNITS : units.filter((unit) => unit !== 'period');
  if (/[^\d\s./:-]/.test(text.replace(/\dT\d|[ap]m$/gi, '')) || numbers.length > given.length) return null;
  const parts = new Map(numbers.map((number, at) => [given[at], number]));
  const lacks = (/** @type {Unit} */ unit) => segments.has(unit) && !parts.has(unit);
  if (UNITS.slice(0, 3).some(lacks) || (parts.has('hour') && lacks('minute'))) return null;
  if (parts.has('hour') && /[ap]m$/i.test(text))
    parts.set('hour', ((parts.get('hour') ?? 0) % 12) + (/pm$/i.test(text) ? 12 : 0));
  const [year = 2032, month = 1, day = 1, hour = 0, minute = 0, second = 0] = UNITS.map((unit) => parts.get(unit));
  if (!parseIso(`${year}-${padded(month)}-${padded(day)}T${[hour, minute, second].map(padded).join(':')}`)) return null;
  if ([...parts.keys()].some((unit) => !segments.has(unit) && unit !== 'second')) return null;

  const values = new Map(
    [...parts].filter(([unit]) => segments.has(unit)).map(([unit, number]) => [unit, padded(number)]),
  );
  if (parts.has('hour') && segments.has('period'))
    values.set('hour', padded(hour % 12 || 12)).set('period', hour < 12 ? 'A' : 'P');
  return values;
}

/** Types into one segment that was named itself. @param {Element} el @param {string} text @returns {Moves<Ending>} */
function* typeSegment(el, text) {
  const before = valueOf(el);
  const wanted = meaningOf(text, el);
  if ((text && !wanted) || (wanted && isOutOfBounds(el, Number(wanted)))) return takesOnly(numbersOf(el));
  yield* setSegment(el, /^\d+$/.test(text) ? text : wanted);
  yield* leaveAndClose(el);
  const held = textOf(el);
  if (valueOf(el) === wanted) return done();
  yield* setSegment(el, before);
  return refused(held, valueOf(el) === before);
}

/** @param {Element} el @param {string} given @returns {Moves<Ending>} */
export function* typeSegments(el, given) {
  const text = given.trim();
  const segments = /** @type {Map<Unit, Element>} */ (segmentsAt(el));
  const isOne = isSegment(el) && !ISO_DATE.test(text) && !text.includes(':');
  const [first] = isOne || !segments.size ? [el] : segments.values();
  const locked = whyLocked(first);
  if (locked) return locked;
  yield reach(first);
  if (isOne || !segments.size) return yield* typeSegment(el, text);

  const values = valuesFor(segments, text);
  const examples = [
    segments.has('year') ? DATE_EXAMPLE.slice(0, segments.has('day') ? undefined : -3) : '',
    segments.has('hour') ? TIME_EXAMPLE : '',
  ];
  if (!values) return takesOnly({ example: examples.filter(Boolean).join('T') });
  const before = new Map([...segments].map(([unit, segment]) => [unit, valueOf(segment)]));
  /** Says whether the segments then hold the values. @param {Map<Unit, string>} wanted @returns {Moves<boolean>} */
  function* setAll(wanted) {
    const parts = UNITS.flatMap((unit) =>
      wanted.has(unit) ? { part: /** @type {Element} */ (segments.get(unit)), value: wanted.get(unit) ?? '' } : [],
    );
    for (const { part, value } of parts) yield* setSegment(part, value);
    if (document.activeElement !== document.body) yield 'blur';
    yield* leaveAndClose(first);
    return parts.every(({ part, value }) => valueOf(part) === meaningOf(value, part));
  }
  if (yield* setAll(values)) return done();
  const held = [...segments.values()].map(textOf).join(' ');
  return refused(held, yield* setAll(before));
}

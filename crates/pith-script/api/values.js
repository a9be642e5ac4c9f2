// Any value as text: for a script's result, for what it prints, and for requests.

/** The key of a method that gives what stands for an object of ours in a result. */
export const SHOWN_AS = Symbol('shown as');

/**
 * JSON for any value. Unlike `JSON.stringify` it keeps sets, maps and errors, and marks where a value holds itself.
 * @param {unknown} value
 * @returns {string | undefined}
 */
export function toJson(value) {
  /** The objects that are being written, outermost first. @type {unknown[]} */
  const path = [];
  /** @this {unknown} @param {string} _key @param {any} item */
  function plain(_key, item) {
    if (typeof item === 'string') return item.toWellFormed();
    if (typeof item === 'bigint' || typeof item === 'symbol') return String(item);
    if (typeof item === 'number') return Number.isFinite(item) ? item : String(item);
    if (typeof item === 'function') return `function ${item.name}`;
    if (typeof item !== 'object' || item === null) return item;
    if (SHOWN_AS in item) return item[SHOWN_AS]();
    if (item instanceof Promise) return '(a promise that was not awaited)';
    if (item instanceof Error || item instanceof RegExp) return String(item);
    path.length = path.indexOf(this) + 1;
    if (path.includes(item)) return '(circular)';
    const copy = item instanceof Set || item instanceof Map ? [...item] : item;
    path.push(item, copy);
    return copy;
  }
  return JSON.stringify(value, plain);
}

/** What a page's function gave, with the numbers that JSON lacks put back. @param {unknown} value @returns {any} */
export function withNumbers(value) {
  const revived = (/** @type {string} */ _key, /** @type {any} */ item) =>
    typeof item?.$number === 'string' ? Number(item.$number) : item;
  return typeof value === 'object' ? JSON.parse(JSON.stringify(value), revived) : value;
}

/** A string as it is, and anything else as JSON. @param {unknown} value @returns {string} */
export function toText(value) {
  return typeof value === 'string' ? value.toWellFormed() : (toJson(value) ?? 'undefined');
}

/**
 * Refuses an argument of the wrong type before anything is done.
 * @param {unknown} value
 * @param {string} name
 * @returns {string}
 */
export function needText(value, name) {
  if (typeof value !== 'string') throw new TypeError(`the ${name} must be a string, not ${toText(value).slice(0, 40)}`);
  return value;
}

/** One value, or several, as a list. @template T @param {T | T[] | null | undefined} given @returns {T[]} */
export function listOf(given) {
  if (given === null || given === undefined) return [];
  return Array.isArray(given) ? given : [given];
}

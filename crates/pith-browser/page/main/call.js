// Runs in the page's own world, around a function that a script gave.

/**
 * Calls the value, if it is a function, with the elements that the page scripts offer and then the argument.
 * @param {unknown} value
 * @param {{channel: string | null, ofAll: boolean, argument?: unknown}} how
 * @returns {unknown}
 */
function called(value, { channel, ofAll, argument }) {
  if (typeof value !== 'function') return value;
  if (channel === null) return value(argument);
  /** @type {EventTarget[]} */
  const elements = [];
  const collect = (/** @type {Event} */ event) => elements.push(event.composedPath()[0]);
  addEventListener(`${channel}-match`, collect, true);
  dispatchEvent(new Event(channel));
  removeEventListener(`${channel}-match`, collect, true);
  if (!ofAll && !elements.length) throw new Error('the element has left the page');
  return value(ofAll ? elements : elements[0], argument);
}

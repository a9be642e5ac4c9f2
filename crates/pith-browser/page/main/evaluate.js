// Runs in the page's own world, around the source that an agent asked to evaluate.

/**
 * Calls the value if it is a function, and gives the outcome as JSON, whatever it is.
 * @param {unknown} value
 * @param {Element | undefined} el
 * @param {boolean} isForScript A number that JSON lacks is marked, so that it can be told from a text.
 * @returns {Promise<string>}
 */
async function evaluated(value, el, isForScript) {
  const result = await (typeof value === 'function' ? value(el) : value);
  /** @type {unknown[]} */
  const path = [];
  /** @this {unknown} @param {string} _key @param {unknown} item */
  function plain(_key, item) {
    if (typeof item === 'number' && !Number.isFinite(item))
      return isForScript ? { $number: String(item) } : String(item);
    if (typeof item === 'bigint' || typeof item === 'symbol') return String(item);
    if (typeof item === 'function') return `function ${item.name}`;
    if (typeof item !== 'object' || item === null) return item;
    if (item instanceof Element) return `<${item.localName}${item.id ? ` id=${item.id}` : ''}>`;
    if (item instanceof Node || item instanceof Window || item instanceof Error || item instanceof RegExp)
      return String(item);
    path.length = path.indexOf(this) + 1;
    if (path.includes(item)) return '(circular)';
    const listed =
      item instanceof Set || item instanceof Map || item instanceof NodeList || item instanceof HTMLCollection;
    const copy = listed ? [...item] : item;
    path.push(item, copy);
    return copy;
  }
  return JSON.stringify(result, plain) ?? 'undefined';
}

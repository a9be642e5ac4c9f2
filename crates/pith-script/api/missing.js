// A method that we lack is an error that names the nearest one that we have.

/** Names that the language itself asks any object for. */
const PROBED = new Set(['then', 'toJSON']);

/** The pairs of neighbouring letters in a name. @param {string} name @returns {Set<string>} */
function pairsOf(name) {
  const lower = name.toLowerCase();
  return new Set(Array.from(lower.slice(1), (letter, index) => lower[index] + letter));
}

/** @param {string} wanted @param {string[]} names @returns {string} */
export function nearestName(wanted, names) {
  const pairs = pairsOf(wanted);
  const likeness = (/** @type {string} */ name) => {
    const own = pairsOf(name);
    return own.intersection(pairs).size / (own.size + pairs.size || 1);
  };
  return names.reduce((best, name) => (likeness(name) > likeness(best) ? name : best));
}

/**
 * Ends an object's chain of prototypes in one that answers every other name with a function that throws.
 * @param {object} methods The last of its prototypes.
 */
export function explainMissing(methods) {
  /** @param {object} receiver @param {string} name */
  const refuse = (receiver, name) => {
    const names = [];
    for (let at = receiver; at && at !== end; at = Object.getPrototypeOf(at))
      names.push(...Object.getOwnPropertyNames(at));
    const nearest = nearestName(
      name,
      names.filter((own) => own !== 'constructor' && !own.startsWith('_')),
    );
    const type = receiver.constructor.name;
    const noun = type[0].toLowerCase() + type.slice(1);
    throw new TypeError(`${noun}.${name} is not available here; the nearest is ${noun}.${nearest}`);
  };
  const end = new Proxy(Object.create(Object.prototype), {
    get(plain, name, receiver) {
      if (typeof name === 'symbol' || name in plain || PROBED.has(name)) return Reflect.get(plain, name, receiver);
      const fail = () => refuse(receiver, name);
      // As in `page.request.get(…)`.
      return new Proxy(fail, {
        get: (_, inner) => (typeof inner === 'symbol' || PROBED.has(inner) ? undefined : fail),
      });
    },
  });
  Object.setPrototypeOf(methods, end);
}

// The methods that the engine can call, by name. Each takes one JSON value and returns one.

/** @type {Map<string, (argument: any) => unknown>} */
const methods = new Map();

/** @param {Record<string, (argument: any) => unknown>} table */
export function register(table) {
  for (const [name, method] of Object.entries(table)) {
    if (methods.has(name)) throw new Error(`Two page methods are named ${name}`);
    methods.set(name, method);
  }
}

/** @param {string} name */
export function methodNamed(name) {
  return methods.get(name);
}

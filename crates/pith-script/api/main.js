// What the engine calls: `start` once, then `report` and `wake` in turn until the script has ended.

import { advance, installClock, nextTimer } from './clock.js';
import { expect } from './expect.js';
import { ActionError, host, isWaiting, receive, send, takeRequest } from './host.js';
import { failures, finishActions, lineIn, setRetries } from './operation.js';
import { pageOf } from './page.js';
import { Pith } from './pith.js';
import { firstTab } from './tab.js';
import { installUrl } from './url.js';
import { toJson, toText } from './values.js';

/** In characters: what a script may print, and return. A reply folds all but the first few thousand. */
const MOST_PRINTED = 1000000;
const LONGEST_RESULT = 4000000;

/** @type {string[]} */
let printed = [];
let printedLength = 0;
/** How the script ended, as `End` in src/engine.rs reads it. @type {unknown} */
let end = null;

/** @param {unknown[]} values */
function print(...values) {
  if (printedLength > MOST_PRINTED) return;
  const line = values.map(toText).join(' ').slice(0, MOST_PRINTED).toWellFormed();
  printedLength += line.length + 1;
  printed.push(line);
  if (printedLength > MOST_PRINTED) printed.push(`(what was printed past ${MOST_PRINTED} characters is left out)`);
}

/**
 * The script as a function of the page. It may be a function, an expression or statements.
 * @param {(source: string) => any} compile
 * @param {string} source
 * @returns {(page: unknown) => Promise<unknown>}
 */
function functionOf(compile, source) {
  const expression = source.replace(/^(\s*)export default\b/, '$1').replace(/[\s;]+$/, '');
  try {
    const evaluate = compile(`async (page) => (${expression}\n)`);
    return async (page) => {
      const value = await evaluate(page);
      return typeof value === 'function' ? value(page) : value;
    };
  } catch (asExpression) {
    try {
      return compile(`async (page) => {${source}\n}`);
    } catch (asStatements) {
      // The reading that got further is the one that was meant.
      const line = (/** @type {any} */ error) => lineIn(error?.stack) ?? 0;
      throw line(asExpression) > line(asStatements) ? asExpression : asStatements;
    }
  }
}

/** @param {unknown} value */
function returned(value) {
  const json = typeof value === 'string' ? undefined : toJson(value);
  const length = typeof value === 'string' ? value.length : (json?.length ?? 0);
  if (length > LONGEST_RESULT) {
    throw new RangeError(`the result has ${length} characters; return less than ${LONGEST_RESULT}, or use pith.save`);
  }
  if (typeof value === 'string') return { returned: { text: value.toWellFormed() } };
  return { returned: json === undefined ? 'nothing' : { json } };
}

/** @param {any} error */
function threw(error) {
  // With no memory for an error either, the engine throws null.
  if (error === null || error?.message === 'out of memory') return 'outOfMemory';
  const failure = failures.get(error);
  const isOurs = error instanceof ActionError;
  const thrown = {
    message: isOurs ? error.message : toText(error instanceof Error ? String(error) : error),
    line: lineIn(failure?.stack) ?? lineIn(error?.stack),
    method: failure?.method,
    hostError: isOurs ? error.fault.id : undefined,
    // What the script did after the failure, as in a `finally` block, would be done twice.
    operation: isOurs && failure?.changes === host.changes ? failure.operation : undefined,
  };
  return { threw: { thrown, inputs: failure?.inputs ?? 0 } };
}

/**
 * @param {{compile: (source: string) => any, parseUrl: Parameters<typeof installUrl>[0]}} natives
 * @param {string} source
 * @param {string} setup JSON, as src/history.rs writes it.
 */
export function start({ compile, parseUrl }, source, setup) {
  const { epoch, retries, state } = JSON.parse(setup);
  host.state = JSON.parse(state);
  installClock(epoch, () => isWaiting() || send({ ask: { watch: {} } }));
  installUrl(parseUrl);
  setRetries(retries);
  Reflect.set(Error, 'stackTraceLimit', 20);
  const tab = firstTab();
  const page = pageOf(tab);
  const console = { log: print, info: print, warn: print, error: print, debug: print, table: print };
  Object.assign(globalThis, { console, expect, page, pith: new Pith(tab) });
  let script;
  try {
    script = functionOf(compile, source);
  } catch (error) {
    end = { malformed: { message: toText(String(error)), line: lineIn(/** @type {Error} */ (error)?.stack) } };
    return;
  }
  const run = async () => {
    const value = await script(page);
    await finishActions();
    return returned(value);
  };
  run()
    .catch(threw)
    .then(
      (ending) => (end = ending),
      () => (end = 'outOfMemory'),
    );
}

/** @param {number} now Milliseconds since the script began. @param {string | undefined} answer */
export function wake(now, answer) {
  host.inputs++;
  advance(now);
  if (answer) receive(JSON.parse(answer));
}

/** Where the script stands, as `Report` in src/engine.rs reads it. @returns {string} */
export function report() {
  const rest = JSON.stringify({ printed, isWaiting: isWaiting(), nextTimer: nextTimer(), end });
  printed = [];
  return `{"request":${takeRequest()},${rest.slice(1)}`;
}

// Time and chance. Both come from the script's inputs alone, so that a resumed script takes the same course.

/** In ms: how far each reading moves the clock, so that a loop which watches it comes to an end. */
const TICK = 0.002;
/** In ms. A script may be paused between two calls, and that must not use up the time of what it waits for. */
const LONGEST_STEP = 2000;

/** In ms. A script that sets a timeout this long is waiting for the page. */
const LONG_TIMEOUT = 100;

/** In ms: the time since the script began, and the same without long pauses. */
export const clock = { now: 0, active: 0, epoch: 0 };

/** @typedef {{due: number, run: () => void, every?: number}} Timer */

/** @type {Map<number, Timer>} */
const timers = new Map();
let lastTimer = 0;
/** What timers have thrown. @type {unknown[]} */
export const timerErrors = [];

/** @param {Timer} timer @returns {number} */
function addTimer(timer) {
  timers.set(++lastTimer, timer);
  return lastTimer;
}

/** @param {number} ms @returns {Promise<void>} */
export function sleep(ms) {
  return new Promise((run) => addTimer({ due: clock.now + ms, run }));
}

/** Moves the clock on, and runs the timers that are due. @param {number} now */
export function advance(now) {
  clock.active += Math.min(Math.max(now - clock.now, 0), LONGEST_STEP);
  clock.now = Math.max(clock.now, now);
  const due = [...timers].filter(([, timer]) => timer.due <= clock.now).sort(([, a], [, b]) => a.due - b.due);
  for (const [id, timer] of due) {
    if (!timers.has(id)) continue;
    if (timer.every === undefined) timers.delete(id);
    else timer.due = clock.now + timer.every;
    // In a job of its own, so that what it throws does not stop the others.
    Promise.resolve()
      .then(() => timer.run())
      .catch((error) => timerErrors.push(error));
  }
}

/** Milliseconds until the next timer. @returns {number | null} */
export function nextTimer() {
  let first = Infinity;
  for (const { due } of timers.values()) first = Math.min(first, due);
  return first === Infinity ? null : Math.max(first - clock.now, 0);
}

/**
 * Gives the global scope its timers, its dates and its random numbers.
 * @param {number} epoch
 * @param {() => unknown} catchUp Is awaited at the end of a long timeout, during which the browser has gone on.
 */
export function installClock(epoch, catchUp) {
  clock.epoch = epoch;
  const elapsed = () => (clock.now += TICK);
  const now = () => Math.floor(epoch + elapsed());
  const delay = (/** @type {unknown} */ ms) => Math.max(Number(ms) || 0, 1);
  const clear = (/** @type {number} */ id) => void timers.delete(id);
  Object.assign(globalThis, {
    /** @param {Function} run @param {number} ms @param {unknown[]} rest */
    setTimeout: (run, ms, ...rest) =>
      addTimer({
        due: clock.now + delay(ms),
        run: async () => {
          if (delay(ms) >= LONG_TIMEOUT) await catchUp();
          run(...rest);
        },
      }),
    /** @param {() => void} run @param {number} ms */
    setInterval: (run, ms) => addTimer({ due: clock.now + delay(ms), run, every: delay(ms) }),
    clearTimeout: clear,
    clearInterval: clear,
    performance: { now: elapsed },
    Date: new Proxy(Object.assign(Date, { now }), {
      construct: (type, given, subtype) => Reflect.construct(type, given.length ? given : [now()], subtype),
    }),
  });
  // Park and Miller's generator, which needs no more than a double can hold exactly.
  const modulus = 2 ** 31 - 1;
  let seed = (epoch % (modulus - 1)) + 1;
  Math.random = () => (seed = (seed * 48271) % modulus) / modulus;
}

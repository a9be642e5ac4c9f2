// Telling a wait that is set up for an action from one that follows it. The first must take only what comes later. The
// second would come too late, since an action returns only when the page has answered, so it takes what that set off.

import { isActing, operation, progress } from './operation.js';

/**
 * A promise that notes when it is awaited, or one is that `then` or `catch` has made of it.
 * @template T
 * @extends {Promise<T>}
 */
class Watched extends Promise {
  use = { isAwaited: false };

  /** @type {Promise<T>['then']} */
  then(onValue, onError) {
    // `await`, `Promise.all` and `Promise.race` pass a function of the engine's own.
    this.use.isAwaited ||= String(onValue).includes('[native code]');
    return Object.assign(super.then(onValue, onError), { use: this.use });
  }
}

/**
 * Waits for an event. `isLate` says whether the script awaits it, has started no action beside it and is reading nothing.
 * @template T
 * @param {string} method
 * @param {(isLate: () => boolean) => Promise<T>} work
 * @returns {Promise<T>}
 */
export function eventWait(method, work) {
  const lastAction = isActing() ? null : progress.actionsStarted;
  const isLate = () => wait.use.isAwaited && progress.actionsStarted === lastAction && progress.underWay === 0;
  /** @type {Watched<T>} */
  const wait = new Watched((resolve) => resolve(operation(method, () => work(isLate))));
  return wait;
}

// When the page last changed, and whether an action may have caused that.

/** In ms. Changes to a node that are closer together than this are one change, made within one frame. */
const ONE_CHANGE = 8;
/** A node that changed so often while nothing was being done, and lately, changes by itself, as a clock does. */
const ROUTINE_CHANGES = 3;
/** In ms: what "lately" means there. A clock ticks once a second. */
const ROUTINE_INTERVAL = 1500;
/** A node that has changed so often during one action is an animation, which is not waited out. */
const MOST_CHANGES_AWAITED = 25;

/** The time of day, or the time that has passed. */
const CLOCK = /\d:\d\d:\d\d/;

export const activity = {
  acting: true,
  began: performance.now(),
  /** When anything last changed, and when something did that is not part of a routine. */
  latest: 0,
  fresh: performance.now(),
  /** When something last changed that was not already changing by itself before the last action. */
  unexplained: performance.now(),
  /**
   * How often each node changed: while nothing was being done, and during this action.
   * @type {WeakMap<Node, {times: number, at: number, since: number}>[]}
   */
  changes: [new WeakMap(), new WeakMap()],
};

/** Whether a node keeps changing by itself. @param {Node} node @returns {boolean} */
function isRoutine(node) {
  const changes = activity.changes[0].get(node);
  return changes !== undefined && changes.times >= ROUTINE_CHANGES && activity.began - changes.at < ROUTINE_INTERVAL;
}

/** @param {Node} node @returns {string} */
function ownText(node) {
  return node.firstChild instanceof Text && node.firstChild === node.lastChild ? node.firstChild.data : '';
}

/** Notes a change. One that is routine is not waited for. @param {Node} node */
export function noteActivity(node) {
  const now = performance.now();
  activity.latest = now;
  const [idle, during] = activity.changes;
  const counts = activity.acting ? during : idle;
  const count = counts.get(node) ?? { times: 0, at: -Infinity, since: now };
  if (now - count.at > ONE_CHANGE) {
    const since = now - count.at > ROUTINE_INTERVAL ? now : count.since;
    counts.set(node, { times: count.times + 1, at: now, since });
  }
  const wasRunning = (idle.get(node)?.since ?? now) < activity.began;
  if (!wasRunning && !CLOCK.test(node instanceof Text ? node.data : ownText(node))) activity.unexplained = now;
  if (activity.acting && !isRoutine(node) && count.times < MOST_CHANGES_AWAITED) activity.fresh = now;
}

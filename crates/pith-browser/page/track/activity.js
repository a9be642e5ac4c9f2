// When the page last changed, and whether an action may have caused that.

export const activity = {
  acting: true,
  began: performance.now(),
  /** When anything last changed, and when something did that is not part of a routine. */
  latest: 0,
  fresh: performance.now(),
  /**
   * How often each node changed: while nothing was being done, and during this action.
   * @type {WeakMap<Node, {times: number, at: number}>[]}
   */
  changes: [new WeakMap(), new WeakMap()],
};

/** A node that keeps changing by itself, such as a clock, is not waited for. @param {Node} node */
export function noteActivity(node) {
  const now = (activity.latest = performance.now());
  const [idle, during] = activity.changes;
  const counts = activity.acting ? during : idle;
  const count = counts.get(node) ?? { times: 0, at: -Infinity };
  if (now - count.at > 8) counts.set(node, { times: count.times + 1, at: now });
  const routine = idle.get(node);
  const ticking = routine && routine.times >= 3 && activity.began - routine.at < 1500;
  if (activity.acting && !ticking && count.times < 25) activity.fresh = now;
}

// Which elements took their name from text elsewhere, so that a change to that text reaches them.

/** @type {WeakMap<Node, Set<Element>>} */
const borrowers = new WeakMap();
/** A column's header outlives its rows. Each time it has lent to so many more, those that have left are dropped. */
const TIDY_EVERY = 4096;

/** @param {Node} lender @param {Element} borrower */
export function noteLender(lender, borrower) {
  let known = borrowers.get(lender);
  if (!known) borrowers.set(lender, (known = new Set()));
  if (known.has(borrower)) return;
  known.add(borrower);
  if (known.size % TIDY_EVERY !== 0) return;
  for (const el of known) if (!el.isConnected) known.delete(el);
}

/** The elements that were named by this one. Asking forgets them. @param {Node} lender @returns {Set<Element> | undefined} */
export function takeBorrowers(lender) {
  const known = borrowers.get(lender);
  if (known) borrowers.delete(lender);
  return known;
}

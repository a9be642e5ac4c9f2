// Which document this is, so that a call about an earlier one is refused.

import { GONE } from './records.js';

/** The engine's number for this document, taken from its first call. */
export let documentNumber = 0;

/**
 * Throws unless a call is about this document.
 * @param {number} doc The document that the call is about, or 0 for any.
 * @param {number} offered A number for this document, if it has none yet.
 */
export function checkDocument(doc, offered) {
  documentNumber ||= offered;
  if (doc && doc !== documentNumber) throw new Error(GONE);
}

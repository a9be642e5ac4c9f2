// Writing a development server's error overlay as one node, without its stack.

import { field } from '../describe/describe.js';
import { errorOverlayText } from '../describe/error-overlay.js';
import { Flag } from '../describe/flags.js';
import { squash } from '../dom/dom.js';
import { numberEntry } from '../track/records.js';
import { startNode } from './text.js';
import { walk } from './walk.js';

/** @import { Entry } from '../track/records.js' */

/** @param {Entry} entry @param {number} context @returns {boolean} Whether it is such an overlay. */
export function writeErrorOverlay(entry, context) {
  const text = squash(errorOverlayText(entry.el, entry.kind.tag));
  if (!text) return false;
  startNode(false, context);
  numberEntry(entry);
  // Its content is not watched. No element has this state, so every sweep has it read again.
  entry.state = 'overlay';
  entry.written = true;
  entry.flags = Flag.MODAL | Flag.FLOATING;
  walk.out.push(
    `<${entry.id}\talertdialog\t${entry.flags}\tdev server error, without any stack`,
    `"${field(text)}`,
    '>',
  );
  walk.size += text.length;
  walk.inline = false;
  walk.children++;
  walk.blocks++;
  return true;
}

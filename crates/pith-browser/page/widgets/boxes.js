// Spreading a code over boxes that each take a character or a few.

import { codeBoxesAt, roomOf } from '../act/field-parts.js';
import { holdsPassword } from '../describe/describe.js';
import { done, reach, refused, retype, takesOnly, whyLocked } from './moves.js';

/** @import { Ending, Moves } from './moves.js' */

/** @param {HTMLInputElement[]} boxes @param {string[]} parts @returns {Moves<boolean>} Whether each part was typed. */
function* fillBoxes(boxes, parts) {
  const places = [...boxes.keys()];
  // Some widgets close a gap, so they are emptied from the end.
  for (const at of places.toReversed()) {
    if (boxes[at].isConnected && boxes[at].value) yield* retype(boxes[at], '');
  }
  for (const at of places.filter((place) => parts[place])) {
    if (!boxes[at].isConnected || boxes[at].disabled) return false;
    yield* retype(boxes[at], parts[at], true);
  }
  return true;
}

/** @param {Element} el @param {string} text @returns {Moves<Ending>} */
export function* fillCode(el, text) {
  const boxes = codeBoxesAt(el);
  const locked = whyLocked(boxes[0]);
  if (locked) return locked;
  const room = boxes.reduce((sum, box) => sum + roomOf(box), 0);
  const code = text.length === room ? text : text.replace(/[\s().-]/g, '');
  if (code && code.length !== room) return takesOnly({ length: room });
  const characters = [...code];
  const parts = boxes.map((box) => characters.splice(0, roomOf(box)).join(''));
  const before = boxes.map((box) => box.value);
  yield reach(boxes[0]);
  const isTyped = yield* fillBoxes(boxes, parts);

  // A whole code is often sent at once, and the boxes are then emptied or taken away. So they are read before that.
  const held = boxes.map((box) => box.value).join('');
  const isHidden = /^[•●*]+$/.test(held) && held.length === room;
  const isSent = isTyped && boxes.some((box) => !box.isConnected || box.disabled);
  if (held.toLowerCase() === code.toLowerCase() || isHidden || isSent) {
    if (boxes.some((box) => box.matches(':focus'))) yield 'blur';
    return done();
  }
  yield* fillBoxes(boxes, before);
  return refused(
    holdsPassword(boxes[0]) ? held.length : held,
    boxes.every((box, at) => box.value === before[at]),
  );
}

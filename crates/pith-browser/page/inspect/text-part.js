// Selecting or replacing some words of a field, or adding at its caret, as steps for tab/text_part.rs.

import { beginCourse } from '../act/course.js';
import { clipboardEvent } from '../act/fields.js';
import { holdsPassword } from '../describe/describe.js';
import { focusedElement, isWithin } from '../dom/seen.js';
import { register } from '../registry.js';
import { elementOf } from '../track/records.js';
import { caretToEnd, selectionHeard, textSurfaceOf } from './text-surfaces.js';
import { findWords } from './word-search.js';

/** @import { Surface } from './text-surfaces.js' */

/** Characters of a field that an error is given, which is more than any reply quotes. */
const LONGEST_HELD = 2000;

/** @param {string} text */
const withoutSpace = (text) => text.replace(/[\s\u200b]/g, '');
/** @param {string} text */
const lettersOf = (text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** Enters text in place of the selection, and waits for the page's answer. @param {Surface} surface @param {string} text */
async function* enter(surface, text) {
  const pastes = surface.pastes || (surface.input.isContentEditable && text.includes('\n'));
  if (!text) yield { keys: { chord: 'Backspace', times: 1 } };
  else if (!pastes || !clipboardEvent('paste', text).handled) yield 'type';
  yield 'settle';
}

/** @param {HTMLElement} el @param {string} text */
function refusal(el, text) {
  const holds = holdsPassword(el) ? text.length : text.slice(0, LONGEST_HELD);
  return { problem: { refusedText: { holds, isAsItWas: false } } };
}

/** @param {HTMLElement} el @param {Surface} surface @param {string} text */
async function* insert(el, surface, text) {
  yield* surface.hasCaret ? surface.collapse() : caretToEnd();
  const before = surface.shown();
  yield* enter(surface, text);
  // A field that has left the page has done its work.
  if (!el.isConnected) return { done: null };
  const after = surface.shown();
  // A code editor draws the end of what was entered, and a rich one shows no white space at the end of a line.
  const lastLine = surface.pastes ? (text.trimEnd().split('\n').at(-1) ?? '') : text;
  const isKept = !text.trim() || (after !== before && lettersOf(after).includes(lettersOf(lastLine)));
  return isKept ? { done: null } : refusal(el, after);
}

/** @param {{id: number, words: string | null, text: string | null}} what Without words, the text goes to the caret. */
async function* editPart({ id, words, text }) {
  const el = /** @type {HTMLElement} */ (elementOf(id));
  const surface = textSurfaceOf(el);
  const hasKeyboard = () => {
    const focused = focusedElement();
    // A frame has an active element also while the keyboard is in another.
    if (window !== top && !document.hasFocus()) return false;
    return focused !== null && (isWithin(focused, el) || focused === surface.input);
  };
  if (!hasKeyboard()) {
    window.focus();
    surface.input.focus();
    if (!hasKeyboard()) yield 'focus';
    await selectionHeard();
    if (!hasKeyboard()) return { problem: 'losesFocus' };
  }
  if (words === null) return yield* insert(el, surface, text ?? '');

  const before = yield* surface.read();
  const span = findWords(before, words);
  if ('problem' in span) return span;
  if (!(yield* surface.select(before, span))) return { problem: 'wordsNotSelected' };
  const found = before.slice(span.start, span.end);
  if (text === null) return { done: found };

  yield* enter(surface, text);
  if (!el.isConnected) return { done: found };
  const head = before.slice(0, span.start) + text.replaceAll('\r\n', '\n');
  const tail = before.slice(span.end);
  if (surface.hasCaretBetween && (yield* surface.hasCaretBetween(head, tail))) return { done: found };
  const expected = head + tail;
  const after = yield* surface.read();
  // A mask, or an editor that sets quotes and dashes, keeps the letters and digits.
  const isReformatted = !surface.pastes && after !== before && lettersOf(after) === lettersOf(expected);
  if (withoutSpace(after) !== withoutSpace(expected) && !isReformatted) return refusal(el, after);
  // Reading a code editor has moved its caret from the end of the new text.
  if (surface.pastes && tail && after.startsWith(head))
    yield* surface.select(after, { start: head.length, end: head.length });
  return { done: found };
}

register({
  /** @param {Parameters<typeof editPart>[0]} what */
  beginTextPart: (what) => beginCourse(editPart(what)),
});

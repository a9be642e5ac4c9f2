// Gathering the text that a person can see, and writing it between the nodes.

import { field, stateOf } from '../describe/describe.js';
import { Flag } from '../describe/flags.js';
import { judgeByLikeness } from '../describe/likeness.js';
import { markBeforeDigits, SORT_ARROWS } from '../describe/spelling.js';
import { Verdict } from '../describe/unseen.js';
import { isLigatureWord, ligatureOf } from '../dom/ligature.js';
import { suspect } from './suspects.js';
import { In, LONGEST_SAID, MOST_TEXT, walk } from './walk.js';

/** @import { Entry } from '../track/records.js' */

/** In characters: enough of the text before some digits to hold a price. */
const LONGEST_PRICE = 20;
/** Ends a node as `>` does; the empty line tells it from the end of any other. */
const END_OF_STRUCK = '>\n';
const BREAK = '<0\tgeneric\t0\n>';
/** Text that is more than words with single spaces between them. */
// eslint-disable-next-line no-control-regex -- the format has no room for these
export const UNTIDY = /[\0-\x1f\u00ad\u200b\ue000-\uf8ff]|[^\S ]| {2}/;

/** Writes the text gathered so far. @param {boolean} ending Whether a block's edge follows it. */
function flushText(ending) {
  let text = walk.text;
  if (!text) return;
  walk.text = '';
  const untidy = UNTIDY.test(text);
  if (untidy) text = text.replace(/\s+/g, ' ');
  if (!walk.inline) text = text.trimStart();
  if (ending) text = text.trimEnd();
  if (text) writeText(untidy ? field(text) : text);
}

/** @param {string} text As a field of a record. */
function writeText(text) {
  walk.out.push('"' + text);
  walk.inline = true;
  walk.children++;
}

/** @param {string} piece */
function gather(piece) {
  if (piece) walk.text += walk.last = piece;
}

/** Sets what follows apart, unless it is already. @param {string} gap */
export function addGap(gap) {
  if (gap && !(walk.text && walk.last.endsWith(gap))) gather(gap);
}

/**
 * Adds text of the document, if a person can see it.
 * @param {Entry} entry The element that it is drawn in.
 * @param {Node} node The text node, or the element if it holds nothing but text.
 * @param {string} text
 * @param {number} context
 * @param {CSSStyleDeclaration} style
 */
export function addSeenText(entry, node, text, context, style) {
  const { length } = text.trim();
  // The white space between the shapes of a drawing is not its content.
  if (length === 0 && entry.el instanceof SVGElement && entry.kind.tag !== 'text') return;
  if (length === 0 || context & (In.INVISIBLE | In.ANNOUNCED | In.CANVAS)) return addText(text, context, style);
  if (node === entry.el && (entry.has || entry.kind.custom) && isLigatureWord(text) && ligatureOf(entry.el)) {
    walk.respelt++;
    return addText(' ', context, style);
  }
  entry.hasText = true;
  const verdict = judgeByLikeness(entry, style, node, length);
  if (verdict === Verdict.SEEN) return addText(text, context, style);
  if (verdict === Verdict.STRUCK) return addStruckText(text, context, style);
  entry.unseen += length;
  entry.state ||= stateOf(entry);
  if (verdict === Verdict.UNSEEN) walk.unseen += length;
  else if (entry.kind.rootable) suspect(entry.el);
  // The words on either side stay apart, and code keeps its lines.
  if (context & In.PRE) addText(text.replace(/[^\n]/g, ''), context, style);
  else if (length < text.length) addText(' ', context, style);
}

/** @param {string} text @param {number} context @param {CSSStyleDeclaration} style */
function addStruckText(text, context, style) {
  walk.marks++;
  if (context & (In.DELETION | In.PRE)) return addText(text, context, style);
  if (/^\s/.test(text)) addText(' ', context, style);
  flushText(false);
  // A price is often several elements, which one line strikes through.
  if (walk.out.at(-1) === END_OF_STRUCK) walk.out.pop();
  else walk.out.push(`<0\tdeletion\t${Flag.INLINE}`);
  addText(text.trim(), context, style);
  flushText(false);
  walk.out.push(END_OF_STRUCK);
  if (/\s$/.test(text)) addText(' ', context, style);
}

/** Writes a node that stands for something with no text. @param {string} fields Its record after the id. @param {number} context */
export function addSign(fields, context) {
  startNode(true, context);
  walk.out.push(`<0\t${fields}\n>`);
  walk.inline = true;
  walk.children++;
}

/** @param {string} text @param {number} context @param {CSSStyleDeclaration} style */
export function addText(text, context, style) {
  if (context & In.INVISIBLE || walk.size > MOST_TEXT) return;
  if (context & In.SORTER) text = text.replace(SORT_ARROWS, '');
  if (text.length > MOST_TEXT) text = text.slice(0, MOST_TEXT + 1);
  if (context & In.CONTROL && walk.said.length < LONGEST_SAID) walk.said += text;
  if (text.trimStart() === '') return gather(context & In.PRE ? text : text && ' ');
  walk.size += text.length;
  if (!UNTIDY.test(text)) return gather(text);
  if (context & In.PRE || !/\S[^\S\n]*\n\s*\S/.test(text) || !/^(pre|break)/.test(style.whiteSpace)) {
    return gather(text.replace(/[\u00ad\u200b\ue000-\uf8ff]/g, ''));
  }
  for (const line of text.split('\n')) {
    gather(line);
    addBreak(context);
  }
}

/** @param {number} context */
export function addBreak(context) {
  if (context & In.CONTROL) walk.said += ' ';
  if (context & In.PRE) return gather('\n');
  flushText(true);
  if (!walk.inline) return;
  walk.out.push(BREAK);
  walk.inline = false;
  walk.children++;
}

/** Before a node is written. @param {boolean} inline @param {number} context */
export function startNode(inline, context) {
  if (!(context & In.PRE)) return flushText(!inline);
  if (walk.text) writeText(field(walk.text));
  walk.text = '';
}

/**
 * Keeps raised or small digits from running into the number before them.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {number} context
 */
export function setDigitsApart(el, style, context) {
  if (!walk.text || context & In.PRE || !/\d/.test(walk.last.at(-1) ?? '')) return;
  const mark = markBeforeDigits(el, style, walk.text.slice(-LONGEST_PRICE));
  if (!mark) return;
  gather(mark);
  if (context & In.CONTROL) walk.said += mark;
  walk.respelt++;
}

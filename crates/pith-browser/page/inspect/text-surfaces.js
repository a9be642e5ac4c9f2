// Reading the text of a field, a rich editor or a code editor, and placing the selection in it.

import { clipboardEvent } from '../act/fields.js';
import { nextFrame } from '../act/settle.js';
import { editorInput, fieldValue, isCodeEditor } from '../describe/describe.js';
import { childrenOf, parentOf, treeOf } from '../dom/dom.js';
import { focusedElement, isWithin } from '../dom/seen.js';

/** @import { Span } from './word-search.js' */

/** Steps that tab/text_part.rs knows. @typedef {AsyncGenerator<object, void, void>} Steps */

/**
 * @typedef {object} Surface
 * @property {HTMLElement} input What takes the keyboard.
 * @property {boolean} hasCaret The client or the page has put the caret somewhere in it.
 * @property {boolean} pastes It would indent, pair or complete what is typed.
 * @property {() => AsyncGenerator<object, string, void>} read All its text. This may move the caret.
 * @property {() => string} shown Its text as far as that can be read without moving the caret.
 * @property {(text: string, span: Span) => AsyncGenerator<object, boolean, void>} select Says whether that worked.
 * @property {(head: string, tail: string) => AsyncGenerator<object, boolean, void>} [hasCaretBetween] Checks all its text,
 *   and leaves the caret where it is.
 * @property {() => Steps} collapse Leaves a caret at the end of the selection.
 */

/** In ms. Editors hear of a selection two frames later, and some put their own back 20 ms after they are focused. */
const SELECTION_HEARD_MS = 40;
/** More lines than this are passed by the page, which is more than a screen of them. */
const MOST_LINES_BY_ARROW = 80;
/** Moves towards a place in a code editor. Only lines that wrap need more than a few. */
const MOST_MOVES = 200;

/** The code editors in which words were selected or entered, and which keep their caret. @type {WeakSet<Element>} */
const visited = new WeakSet();

export async function selectionHeard() {
  await Promise.all([nextFrame().then(nextFrame), new Promise((done) => setTimeout(done, SELECTION_HEARD_MS))]);
}

/** @param {string} chord @param {number} times */
const keys = (chord, times = 1) => ({ keys: { chord, times } });
const SELECT_ALL = keys('ControlOrMeta+a');
const PAGE_DOWN = 'Shift+PageDown';

/** How many presses of an arrow key pass a text. @param {string} text */
const characterCount = (text) => [...new Intl.Segmenter().segment(text)].length;

/** @param {Element} el */
function hasFocus(el) {
  const focused = focusedElement();
  return focused !== null && isWithin(focused, el);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} input @returns {Surface} */
function nativeSurface(input) {
  return {
    input,
    hasCaret: hasFocus(input) || Boolean(input.selectionEnd),
    pastes: false,
    // eslint-disable-next-line require-yield -- other surfaces need keys for it
    async *read() {
      return input.value;
    },
    shown: () => input.value,
    async *select(text, { start, end }) {
      if (input.selectionStart !== null) {
        input.setSelectionRange(start, end);
        yield { offsets: { start, end } };
        return true;
      }
      // A field for an address or a number lets no script select in it.
      yield SELECT_ALL;
      yield keys('Home');
      yield keys('ArrowRight', characterCount(text.slice(0, start)));
      yield keys('Shift+ArrowRight', characterCount(text.slice(start, end)));
      return true;
    },
    async *collapse() {
      const isSelected =
        input.selectionStart === null ? String(getSelection()) !== '' : input.selectionStart !== input.selectionEnd;
      if (isSelected) yield keys('ArrowRight');
    },
  };
}

/** The text of editable content with a line break for each block, and where each text node starts in it. @param {Element} root */
function mapText(root) {
  let text = '';
  /** @type {{node: Text, start: number}[]} */
  const nodes = [];
  const walk = (/** @type {Element} */ el) => {
    const { display, userSelect } = getComputedStyle(el);
    const isPlaceholder = userSelect === 'none' && el instanceof HTMLElement && !el.isContentEditable;
    if (display === 'none' || isPlaceholder) return;
    const breaks = el instanceof HTMLBRElement || !/^(inline|contents|ruby)/.test(display);
    if (breaks && text && !text.endsWith('\n')) text += '\n';
    for (const child of childrenOf(el)) {
      if (child instanceof Element) walk(child);
      if (!(child instanceof Text)) continue;
      nodes.push({ node: child, start: text.length });
      text += child.data;
    }
    if (breaks && text && !text.endsWith('\n')) text += '\n';
  };
  walk(root);
  return { text, nodes };
}

/** @param {HTMLElement} el @returns {Surface} */
function richSurface(el) {
  let input = el;
  for (let at = parentOf(el); at instanceof HTMLElement && at.isContentEditable; at = parentOf(at)) input = at;
  // Chromium keeps a shadow root's selection from the document's.
  const selection = () => /** @type {Document} */ (treeOf(el)).getSelection?.() ?? getSelection();
  const anchor = selection()?.anchorNode;
  const tight = (/** @type {string} */ text) => text.replace(/\s/g, '').toLowerCase();
  return {
    input,
    hasCaret: Boolean(anchor && el.contains(anchor)),
    pastes: false,
    // eslint-disable-next-line require-yield -- other surfaces need keys for it
    async *read() {
      return mapText(el).text;
    },
    shown: () => mapText(el).text,
    async *select(text, { start, end }) {
      // Taking the focus may have made the editor draw its text anew.
      const { nodes, text: now } = mapText(el);
      const first = nodes.findLast((each) => each.start <= start);
      const last = nodes.findLast((each) => each.start < end);
      if (now !== text || !first || !last) return false;
      const offsetIn = (/** @type {typeof first} */ each, /** @type {number} */ at) =>
        Math.min(at - each.start, each.node.length);
      first.node.parentElement?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
      getSelection()?.setBaseAndExtent(first.node, offsetIn(first, start), last.node, offsetIn(last, end));
      await selectionHeard();
      const words = text.slice(start, end);
      yield { occurrence: { words, number: text.slice(0, start).split(words).length } };
      return tight(String(selection())) === tight(words);
    },
    async *collapse() {
      if (selection()?.isCollapsed) return;
      yield keys('ArrowRight');
      await selectionHeard();
    },
  };
}

/** @param {string} text */
const lineBreaksIn = (text) => text.split('\n').length - 1;

/**
 * The keys that bring the moving end of a selection nearer to a goal.
 * @param {string} text
 * @param {number} at
 * @param {number} goal
 * @param {number} linesPerPage Infinite while that is not known.
 */
function moveTowards(text, at, goal, linesPerPage) {
  const between = text.slice(Math.min(at, goal), Math.max(at, goal));
  const lines = lineBreaksIn(between);
  if (at > goal) return lines ? keys('Shift+ArrowUp', lines) : keys('Shift+ArrowLeft', characterCount(between));
  if (lines > Math.min(linesPerPage, MOST_LINES_BY_ARROW))
    return keys(PAGE_DOWN, Math.max(Math.floor(lines / linesPerPage), 1));
  return lines ? keys('Shift+ArrowDown', lines) : keys('Shift+ArrowRight', characterCount(between));
}

/**
 * A code editor draws only some of its lines and keeps its own selection. So it is worked with keys, and what it has
 * selected is learnt by copying.
 * @param {HTMLElement} editor
 * @returns {Surface}
 */
function codeSurface(editor) {
  const input = editorInput(editor) ?? editor;
  const hasCaret = hasFocus(editor) || visited.has(editor);
  visited.add(editor);
  // An editor that leaves copying to the browser keeps its selection in a hidden field.
  const mirrored = () =>
    input instanceof HTMLTextAreaElement ? input.value.slice(input.selectionStart, input.selectionEnd) : null;
  const selected = async () => {
    await nextFrame();
    return (clipboardEvent('copy', '').text ?? mirrored() ?? '').replaceAll('\r\n', '\n');
  };
  /** Extends the selection from the caret. @param {string} text @param {number} anchor @param {number} goal */
  async function* extend(text, anchor, goal) {
    const reached = new Set();
    let linesPerPage = Infinity;
    for (let at = anchor; at !== goal;) {
      // Coming to a place twice means that the goal is in folded lines.
      if (reached.has(at) || reached.size > MOST_MOVES) return false;
      reached.add(at);
      const [from, move] = [at, moveTowards(text, at, goal, linesPerPage)];
      yield move;
      at = anchor + (await selected()).length;
      if (move.keys.chord === PAGE_DOWN)
        linesPerPage = Math.max(lineBreaksIn(text.slice(from, at)) / move.keys.times, 1);
    }
    return true;
  }
  return {
    input,
    hasCaret,
    pastes: true,
    async *read() {
      yield SELECT_ALL;
      const text = await selected();
      yield keys('ArrowRight');
      return text;
    },
    shown: () => fieldValue(editor),
    async *select(text, { start, end }) {
      yield SELECT_ALL;
      yield keys('ArrowLeft');
      if (!(yield* extend(text, 0, start))) return false;
      if (start > 0) yield keys('ArrowRight');
      return (yield* extend(text, start, end)) && (start === end || (await selected()) === text.slice(start, end));
    },
    async *hasCaretBetween(head, tail) {
      for (const [side, edge, back] of [
        [head, 'Home', 'ArrowRight'],
        [tail, 'End', 'ArrowLeft'],
      ]) {
        if (!side) return false;
        yield keys(`ControlOrMeta+Shift+${edge}`);
        if ((await selected()) !== side) return false;
        yield keys(back);
      }
      return true;
    },
    async *collapse() {
      const context = Reflect.get(input, 'editContext');
      const isSelected = context
        ? context.selectionStart !== context.selectionEnd
        : (mirrored() ?? String(getSelection()));
      if (isSelected) yield keys('ArrowRight');
    },
  };
}

/** To be asked before the field is focused. @param {HTMLElement} el @returns {Surface} */
export function textSurfaceOf(el) {
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return nativeSurface(el);
  return isCodeEditor(el) ? codeSurface(el) : richSurface(el);
}

/** Puts the caret after all the text of the focused field. @returns {Steps} */
export async function* caretToEnd() {
  yield SELECT_ALL;
  await selectionHeard();
  yield keys('ArrowRight');
  // In editable content, Firefox leaves it after the last paragraph and not in that.
  const selection = getSelection();
  const anchor = selection?.anchorNode;
  /** @type {Node | null | undefined} */
  let last = anchor instanceof HTMLElement && anchor.isContentEditable ? anchor.lastChild : null;
  while (last?.lastChild) last = last.lastChild;
  if (last instanceof Text) selection?.collapse(last, last.length);
  await selectionHeard();
}

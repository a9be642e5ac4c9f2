// What a rich editor holds, as Markdown. Editors differ in their tags, so emphasis is read from the style.

import { attr, ownChildren, tagOf } from '../dom/dom.js';
import { BOLD } from './appearance.js';

/** An editor with more elements than this is given as plain text. */
const MOST_ELEMENTS = 3000;
/** Below this many levels text is left out of the formatted value, so that no page can overflow the stack. */
const DEEPEST = 60;
/** In characters: enough of a link's address to tell where it leads. */
const LONGEST_ADDRESS = 200;

/**
 * Text that is formatted in one way.
 * @typedef {{text: string, marks: string, href: string}} Run
 */

/**
 * What the elements around a text make of it.
 * @typedef {{marks: string[], href: string, isHeading: boolean, lists: number, depth: number}} Around
 */

/** The editor's content as Markdown; '' if none of it is formatted. @param {Element} editor @returns {string} */
export function formattedValue(editor) {
  const { length } = editor.getElementsByTagName('*');
  if (length === 0 || length > MOST_ELEMENTS) return '';
  const plainMarks = marksOf(editor, getComputedStyle(editor));
  /** @type {string[]} */
  const lines = [];
  /** @type {Run[]} */
  let runs = [];
  let [start, isFormatted] = ['', false];

  function endLine() {
    const line = runs.map(written).join('').trim();
    if (line) {
      isFormatted ||= start !== '' || runs.some(({ text, marks, href }) => (marks || href) && text.trim());
      lines.push(start + line);
      start = '';
    }
    runs = [];
  }

  /** @param {string} text @param {Around} around */
  function addText(text, around) {
    const marks = around.marks.filter((mark) => !plainMarks.includes(mark)).join(' ');
    const last = runs.at(-1);
    if (last?.marks === marks && last.href === around.href) last.text += text;
    else runs.push({ text, marks, href: around.href });
  }

  /** @param {Element} el @param {Around} around */
  function addContent(el, around) {
    for (const child of ownChildren(el)) {
      if (child instanceof Text) addText(child.data.replace(/[\u200b\ufeff]/g, '').replace(/\s+/g, ' '), around);
      else if (child instanceof Element && around.depth < DEEPEST) addElement(child, around);
    }
  }

  /** @param {Element} el @param {Around} outer */
  function addElement(el, outer) {
    const [style, tag] = [getComputedStyle(el), tagOf(el)];
    if (style.display === 'none' || style.visibility === 'hidden') return;
    if (tag === 'br') return endLine();
    const isCell = style.display === 'table-cell';
    const isBlock = !isCell && !/^(inline|contents)/.test(style.display);
    if (isBlock) endLine();
    if (isCell && el.previousElementSibling) addText(' | ', outer);
    const ownStart = startOf(el, tag, outer.lists);
    start += ownStart;
    const isHeading = outer.isHeading || ownStart.startsWith('#');
    const href = (tag === 'a' && attr(el, 'href')?.slice(0, LONGEST_ADDRESS)) || outer.href;
    // Lines and code go on through the elements inside; a font's weight and slant are inherited.
    const kept = outer.marks.filter((mark) => mark !== '**' && mark !== '*');
    const own = marksOf(el, style).filter((mark) => !(mark === '**' && isHeading) && !(mark === '<u>' && href));
    const lists = outer.lists + Number(tag === 'ul' || tag === 'ol');
    addContent(el, { marks: [...new Set([...own, ...kept])], href, isHeading, lists, depth: outer.depth + 1 });
    if (isBlock) endLine();
    if (ownStart) start = '';
  }

  addContent(editor, { marks: [], href: '', isHeading: false, lists: 0, depth: 0 });
  endLine();
  return isFormatted ? lines.join('\n') : '';
}

/** @param {Element} el @param {CSSStyleDeclaration} style @returns {string[]} */
function marksOf(el, style) {
  const marks = [];
  if (tagOf(el) === 'code') marks.push('`');
  if (style.fontStyle !== 'normal') marks.push('*');
  if (Number(style.fontWeight) >= BOLD) marks.push('**');
  if (style.textDecorationLine.includes('line-through')) marks.push('~~');
  if (style.textDecorationLine.includes('underline')) marks.push('<u>');
  return marks;
}

/** What a block's first line starts with. @param {Element} el @param {string} tag @param {number} lists How many it is in. */
function startOf(el, tag, lists) {
  if (/^h[1-6]$/.test(tag)) return `${'#'.repeat(Number(tag[1]))} `;
  if (tag === 'blockquote') return '> ';
  if (tag !== 'li') return '';
  const list = el.parentElement;
  const indent = '\t'.repeat(Math.max(0, lists - 1));
  // Some editors keep both kinds of item in one kind of list, and draw the markers themselves.
  if (!(list instanceof HTMLOListElement) || attr(el, 'data-list') === 'bullet') return `${indent}- `;
  return `${indent}${list.start + Array.prototype.indexOf.call(list.children, el)}. `;
}

/** A run with its marks, which stand inside the spaces at its ends. @param {Run} run @returns {string} */
function written({ text, marks, href }) {
  const words = text.trim();
  if (!words) return text;
  let marked = words;
  for (const mark of marks.split(' ')) marked = `${mark}${marked}${mark.replace('<', '</')}`;
  return text.replace(words, () => (href ? `[${marked}](${href})` : marked));
}

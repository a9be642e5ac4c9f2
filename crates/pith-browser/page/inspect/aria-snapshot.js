// An element's roles, names and text, in the YAML that Playwright's `ariaSnapshot` gives.

import { holdsPassword } from '../describe/describe.js';
import { checkedOf, isCodeTag, isDisabled, isHiddenFromAria, isPresentational, roleOf, wordSet } from '../dom/aria.js';
import { attr, childrenOf, squash, tagOf } from '../dom/dom.js';
import { fullNameOf, generatedText } from '../dom/name.js';

/** @typedef {{role: string, name: string, states: string, properties: string[], children: (Item | string)[]}} Item */

/** The roles that can be disabled. */
const WIDGETS = wordSet(`application button checkbox columnheader combobox grid gridcell group link listbox menu menubar
  menuitem menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator slider
  spinbutton switch tab tablist textbox toolbar tree treegrid treeitem`);
/** In characters. Playwright leaves a longer name out, since YAML limits the length of a key. */
const LONGEST_NAME = 900;
/** Nesting deeper than this would overflow the stack, and is no page's real structure. */
const DEEPEST = 500;

/** A text as a YAML scalar, in quotes where it would be read as something else. @param {string} text */
function scalar(text) {
  const isPlain = !/^[-&*\],?!>|@"'#%[]|[{}`]|:(\s|$)|\s#|^(y|n|yes|no|true|false|on|off|null)$/i.test(text);
  return isPlain && Number.isNaN(Number(text)) ? text : JSON.stringify(text);
}

/** @param {Element} el @param {string} role @returns {string} */
function statesOf(el, role) {
  const isTrue = (/** @type {string} */ name) => attr(el, name)?.toLowerCase() === 'true';
  const checked = checkedOf(el);
  const level = /^h([1-6])$/.exec(tagOf(el))?.[1] ?? attr(el, 'aria-level');
  const states = [
    checked && (checked === 'mixed' ? 'checked=mixed' : 'checked'),
    WIDGETS.has(role) && isDisabled(el) && 'disabled',
    isTrue('aria-expanded') && 'expanded',
    level && `level=${level}`,
    attr(el, 'aria-pressed')?.toLowerCase() === 'mixed' ? 'pressed=mixed' : isTrue('aria-pressed') && 'pressed',
    (el instanceof HTMLOptionElement ? el.selected : isTrue('aria-selected')) && 'selected',
  ];
  return states.map((state) => (state ? ` [${state}]` : '')).join('');
}

/** @param {Element} el @returns {Item | null} */
function itemOf(el) {
  const role = tagOf(el) === 'iframe' ? 'iframe' : roleOf(el);
  if (!role || role === 'generic' || isPresentational(role)) return null;
  const name = role === 'iframe' ? '' : fullNameOf(el, role, false);
  /** @type {Item} */
  const item = { role, name, states: statesOf(el, role), properties: [], children: [] };
  const href = attr(el, 'href');
  const placeholder = attr(el, 'placeholder');
  if (role === 'link' && href !== null) item.properties.push(`/url: ${scalar(href)}`);
  if (role === 'textbox' && placeholder && placeholder !== name)
    item.properties.push(`/placeholder: ${scalar(placeholder)}`);
  const holdsText = el instanceof HTMLInputElement && !['checkbox', 'radio', 'file'].includes(el.type);
  if (holdsText || el instanceof HTMLTextAreaElement) {
    item.children.push(holdsPassword(el) && el.value ? '•••' : el.value);
  }
  return item;
}

/** Adds a node to the item that holds it. @param {Node} node @param {Item} parent @param {number} depth */
function add(node, parent, depth) {
  if (node instanceof Text && parent.role !== 'textbox') parent.children.push(node.data);
  if (!(node instanceof Element) || isCodeTag(tagOf(node)) || depth > DEEPEST || isHiddenFromAria(node)) return;
  const item = itemOf(node);
  if (item) parent.children.push(item);
  const holder = item ?? parent;
  const gap = getComputedStyle(node).display === 'inline' && tagOf(node) !== 'br' ? '' : ' ';
  holder.children.push(gap, generatedText(node, '::before'));
  for (const child of tagOf(node) === 'iframe' ? [] : childrenOf(node)) add(child, holder, depth + 1);
  holder.children.push(generatedText(node, '::after'), gap);
}

/** An item's children, with each run of text as one, and without a text that only repeats its name. @param {Item} item */
function childrenToWrite(item) {
  /** @type {(Item | string)[]} */
  const joined = [];
  for (const child of item.children) {
    if (typeof child === 'string' && typeof joined.at(-1) === 'string') joined[joined.length - 1] += child;
    else joined.push(child);
  }
  const children = joined.map((child) => (typeof child === 'string' ? squash(child) : child)).filter(Boolean);
  return children.length === 1 && children[0] === item.name ? [] : children;
}

/** @param {Item | string} item @param {string} indent @param {string[]} lines */
function write(item, indent, lines) {
  if (typeof item === 'string') return void lines.push(`${indent}- text: ${scalar(item)}`);
  const name = item.name && item.name.length <= LONGEST_NAME ? ` ${JSON.stringify(item.name)}` : '';
  const plainKey = `${item.role}${name}${item.states}`;
  const key = /[{}`]|:\s|\s#/.test(plainKey) ? `'${plainKey.replaceAll("'", "''")}'` : plainKey;
  const children = childrenToWrite(item);
  if (!item.properties.length && children.length <= 1 && typeof children[0] !== 'object') {
    return void lines.push(`${indent}- ${key}${children.length ? `: ${scalar(children[0])}` : ''}`);
  }
  lines.push(`${indent}- ${key}:`, ...item.properties.map((property) => `${indent}  - ${property}`));
  for (const child of children) write(child, `${indent}  `, lines);
}

/** @param {Element} el @returns {string} */
export function ariaSnapshot(el) {
  /** @type {Item} */
  const root = { role: '', name: '', states: '', properties: [], children: [] };
  add(el, root, 0);
  /** @type {string[]} */
  const lines = [];
  for (const child of childrenToWrite(root)) write(child, '', lines);
  return lines.join('\n');
}

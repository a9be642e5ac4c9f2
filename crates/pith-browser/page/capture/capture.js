// The walk that writes a document as records; pith-view's capture.rs reads them and describes the format.
// A subtree that has not changed since the last capture is written as its id alone.

import { datetimeOf, field, noteBase, stateOf, viewRole } from '../describe/describe.js';
import { Flag } from '../describe/flags.js';
import { hintsOf, standsForSelect } from '../describe/hints.js';
import { attributesOf, displayKind, Has, roleKind } from '../describe/kinds.js';
import { judgeByLikeness, resetLikeness } from '../describe/likeness.js';
import { compareAgain, notePress } from '../describe/looks.js';
import { hasParts, isDelegatedRow, listens } from '../describe/operable.js';
import { dotOf, findSigns, spinners } from '../describe/signs.js';
import { markBeforeDigits, SORT_ARROWS } from '../describe/spelling.js';
import { findStyledWords, styledWords, wordedByStyle } from '../describe/styled-words.js';
import { isOutOfSight, resetSurroundings, Verdict } from '../describe/unseen.js';
import { closestOf, isCodeTag, matchesCss, resetAria, statedRole } from '../dom/aria.js';
import { attr, childrenOf, shadowOf, tagOf, trueProperty } from '../dom/dom.js';
import { drawnSwitches, isSwitchedOn } from '../dom/drawn-switch.js';
import { areasOf } from '../dom/image-map.js';
import { internalAria } from '../dom/internals.js';
import { isLigatureWord, ligatureOf } from '../dom/ligature.js';
import { fadesIn } from '../dom/motion.js';
import { labelsOf } from '../dom/name.js';
import {
  boxOf,
  checkVisibility,
  focusedElement,
  isDrawn,
  isPlainlySeen,
  isRestyled,
  isSlidAway,
  isTuckedAway,
  wrapsRestyled,
} from '../dom/seen.js';
import { adoptRoot, learnFromHook } from '../track/hook-client.js';
import { touchRelabelled } from '../track/labels.js';
import {
  countRules,
  entryOf,
  idOf,
  markRestyled,
  NO_KIDS,
  noteMutations,
  observer,
  observeTree,
  takeRestyled,
  tidyEntries,
} from '../track/records.js';
import { writeNode } from './capture-node.js';
import { LARGE, sweep, sweepScreen, sweepStyledWords } from './sweep.js';

/** @import { DisplayKind } from '../describe/kinds.js' */
/** @import { Entry } from '../track/records.js' */

/** Past these a capture is marked as partial. */
export const MOST_ELEMENTS = 1000000;
export const MOST_TEXT = 32 << 20;
const DEEPEST_ELEMENT = 1500;
/** Below this many nodes, containers are flattened. */
const DEEPEST_NODE = 100;
/** A document with fewer elements is always walked afresh. */
const WORTH_REUSING = 800;
/** A control is still a node of its own this many levels below those. */
const CONTROL_LEVELS = 20;
/** In characters: no more of a control's text is gathered to name it. */
export const LONGEST_SAID = 2000;
/** Looking for a closed shadow root costs a call to the browser, so one capture suggests no more elements. */
const MOST_SUSPECTS = 50;
/** In pixels. An empty element that is this high has room for a line of something. */
const LOWEST_CONTENT = 8;
/** So many controls with no text are asked in one capture whether they have been moved out of sight. */
const MOST_SIGHT_CHECKS = 200;
/** In characters: enough of the text before some digits to hold a price. */
const LONGEST_PRICE = 20;
/** Settings of the browser by which stylesheets choose their rules, and which a tool can change. */
const MEDIA = [
  'print',
  '(prefers-color-scheme: dark)',
  '(prefers-reduced-motion)',
  '(forced-colors)',
  '(prefers-contrast)',
].map((query) => matchMedia(query));

/** What an element's surroundings mean for it. The bits above these count the nodes around it. */
export const In = Object.freeze({
  POINTER: 1,
  CONTROL: 2,
  INVISIBLE: 4,
  PRE: 8,
  TABLE: 16,
  DELEGATED: 32,
  ANNOUNCED: 64,
  DELETION: 128,
  /** The header of a column that can be sorted. */
  SORTER: 256,
  /** Something around it listens for presses. */
  HEARD: 512,
  /** What a canvas holds to say what it draws. It has no boxes. */
  CANVAS: 1024,
  LEVEL: 2048,
});
/** Ends a node as `>` does; the empty line tells it from the end of any other. */
const END_OF_STRUCK = '>\n';
const BREAK = '<0\tgeneric\t0\n>';
/** Text that is more than words with single spaces between them. */
// eslint-disable-next-line no-control-regex -- the format has no room for these
export const UNTIDY = /[\0-\x1f\u00ad\u200b\ue000-\uf8ff]|[^\S ]| {2}/;

/** The walk in progress. */
export let walk = newWalk();

function newWalk() {
  return {
    /** @type {string[]} */ out: [],
    /** Text not yet written, and the last piece of it: reading the whole would copy it each time. */ text: '',
    last: '',
    /** The last thing written flows with text. */ inline: false,
    /** The text in the control being walked, and the part of it before any inner control. */ said: '',
    lead: '',
    /** The nodes written so far in the open node. */ children: 0,
    /** Characters that a person cannot see, and that no node has yet been said to lack. */ unseen: 0,
    /** Counts the places where the text written is not the document's own. */ respelt: 0,
    /** Counts the struck texts and dots, which a control's name would lose. */ marks: 0,
    /** Counts the elements that may add more to a name than their text. */ namers: 0,
    sightChecks: 0,
    size: 0,
    controls: 0,
    fields: 0,
    floaters: 0,
    count: 0,
    watched: 0,
    blocks: 0,
    depth: 0,
    /** Elements that may hide a closed shadow root. @type {number[]} */ suspects: [],
  };
}

/** Which capture the engine must hold for parts of it to be reused. */
export let serial = 0;
let lastSetting = '';

/** What no part of a capture can be reused across: the window, the styles, and what links are relative to. */
function currentSetting() {
  const base = trueProperty(document, 'baseURI').split('#')[0];
  return `${innerWidth} ${innerHeight} ${MEDIA.map(({ matches }) => matches)} ${countRules()} ${base}`;
}

/**
 * The document's records.
 * @param {number} since The serial of the capture that the engine holds.
 * @param {boolean} quick
 * @returns {string}
 */
export function captureDocument(since, quick) {
  const root = entryOf(document.documentElement);
  observeTree(document);
  window.addEventListener('pointerdown', notePress, true);
  noteMutations(observer.takeRecords());
  learnFromHook();
  resetAria();
  touchRelabelled();
  const setting = currentSetting();
  const restyled = takeRestyled();
  const afresh = since !== serial++ || restyled || setting !== lastSetting || root.count < WORTH_REUSING;
  if (afresh) {
    findStyledWords();
  } else {
    resetSurroundings();
    sweepScreen();
    sweepStyledWords();
    sweep(root, quick);
  }
  lastSetting = setting;
  resetSurroundings();
  resetLikeness();
  findSigns();
  noteBase(trueProperty(document, 'baseURI'));
  walk = newWalk();
  walkElement(root, 0, afresh);
  tidyEntries(root.count);
  const records = walk.out.join('\n');
  walk.out = [];
  return records;
}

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
function addGap(gap) {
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
function addSeenText(entry, node, text, context, style) {
  const { length } = text.trim();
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
function addText(text, context, style) {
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

/** @param {Entry} entry @param {number} context @param {CSSStyleDeclaration} style @param {boolean} afresh */
export function walkChildren(entry, context, style, afresh) {
  const {
    el,
    kind: { tag },
  } = entry;
  const shadow = shadowOf(el);
  if (shadow) observeTree(shadow);
  if (entry.comparisons) compareAgain(entry);
  const shut = tag === 'details' && attr(el, 'open') === null;
  // Most elements are walked by following siblings, which makes no list.
  const listed = shadow || tag === 'slot' || tag === 'form' ? childrenOf(el) : tag === 'img' ? areasOf(el) : null;
  const worded = wordedByStyle !== '' && matchesCss(el, wordedByStyle);
  if (worded) {
    entry.worded = true;
    entry.state = stateOf(entry);
    addText(styledWords(el, '::before'), context, style);
  }
  // Reading text through its element spares the browser an object for each text node.
  const leaf = !listed && el.firstElementChild === null;
  if (leaf && !shut) addSeenText(entry, el, el.textContent ?? '', context, style);
  walk.depth++;
  for (
    let at = 0, child = /** @type {Node | null | undefined} */ (leaf ? null : listed ? listed[0] : el.firstChild);
    child;
  ) {
    /** @type {Entry | undefined} */
    let kid;
    if (child instanceof Text) {
      if (!shut) addSeenText(entry, child, child.data, context, style);
    } else if (child instanceof Element) {
      if (walk.count >= MOST_ELEMENTS) break;
      kid = entryOf(child);
    }
    if (kid && (!kid.kind.unwalked || tag === 'img')) {
      kid.parent = entry;
      if (entry.kids === NO_KIDS) entry.kids = [kid];
      else entry.kids.push(kid);
      walkElement(kid, context, afresh);
    }
    child = listed ? listed[++at] : kid?.kind.tag === 'form' ? trueProperty(child, 'nextSibling') : child.nextSibling;
  }
  walk.depth--;
  if (worded) addText(styledWords(el, '::after'), context, style);
}

/** @param {Entry} entry @param {number} context @param {boolean} afresh */
function walkElement(entry, context, afresh) {
  afresh ||= entry.deep;
  if (!afresh && !entry.dirty && entry.written && entry.context === context && !(context & In.CONTROL)) {
    return reuse(entry, context);
  }
  const { size, controls, fields, floaters, count, watched } = walk;
  entry.dirty = entry.deep = entry.written = entry.control = entry.clips = entry.floats = false;
  entry.hasText = entry.worded = entry.isOutOfSight = false;
  entry.look = '';
  entry.unseen = 0;
  entry.kids = NO_KIDS;
  entry.context = context;
  entry.state = '';
  walk.count++;
  writeElement(entry, context, afresh);
  entry.size = walk.size - size;
  entry.controls = walk.controls - controls - (entry.control ? 1 : 0);
  entry.fields = walk.fields - fields;
  entry.floaters = walk.floaters - floaters;
  entry.count = walk.count - count;
  if (!entry.drawn || entry.state !== '') walk.watched++;
  entry.watched = walk.watched - watched;
  if (entry.count > LARGE) entry.height = entry.el.scrollHeight;
}

/** @param {Entry} entry @param {number} context */
function reuse(entry, context) {
  const inline = Boolean(entry.flags & Flag.INLINE);
  startNode(inline, context);
  walk.out.push(`=${entry.id}`);
  walk.inline = inline;
  walk.children++;
  walk.blocks += Number(!inline);
  walk.size += entry.size;
  walk.controls += entry.controls + Number(entry.control);
  walk.fields += entry.fields;
  walk.floaters += entry.floaters;
  walk.count += entry.count;
  walk.watched += entry.watched;
}

/**
 * The context of the element's content, or -1 if a person cannot see the element.
 * @param {Entry} entry
 * @param {number} has
 * @param {CSSStyleDeclaration} style
 * @param {DisplayKind} display
 * @param {number} context
 * @returns {number}
 */
function seenContext(entry, has, style, display, context) {
  const {
    el,
    kind: { tag, native, page, custom },
  } = entry;
  let inner = context & ~In.INVISIBLE;
  let seen = (entry.drawn = isDrawn(el));
  if (tag === 'area') return context;
  if (context & In.CANVAS) return display.none ? -1 : context;
  if (has & Has.INERT && isSlidAway(el)) return -1;
  if (tag === 'img' && attr(el, 'usemap') !== null) entry.state = stateOf(entry);
  if (!seen && !display.none && (display.contents || checkVisibility.call(el))) {
    if (style.visibility !== 'visible') inner |= In.INVISIBLE;
    seen = style.opacity !== '0' || fadesIn(el, style);
    if (!seen && !(inner & In.INVISIBLE)) countHiddenText(el, context);
  }
  if (seen && display.boxed && !page) {
    const { position } = style;
    entry.floats = position === 'absolute' || position === 'fixed';
    entry.clips = !native && style.overflow !== 'visible';
    if ((entry.floats || entry.clips) && isTuckedAway(el, style)) {
      // Announcements for screen readers are often the only word of what an action did.
      if (statedRole(el) === 'alert') inner |= In.ANNOUNCED;
      else seen = native ? el === focusedElement() : wrapsRestyled(el);
      if (!seen && !(inner & In.INVISIBLE)) countHiddenText(el, context);
    }
  }
  if (
    native ||
    (custom && !shadowOf(el)) ||
    tag === 'label' ||
    tag === 'dialog' ||
    entry.floats ||
    entry.clips ||
    (seen && has & Has.ARIA && attr(el, 'aria-labelledby') !== null)
  ) {
    entry.state = stateOf(entry);
  }
  if (native && (!seen || inner & In.INVISIBLE)) return isRestyled(el) ? context & ~In.INVISIBLE : -1;
  return seen || tag === 'html' ? inner : -1;
}

/**
 * Counts the text of an element that is transparent or tucked away. A closed menu or panel, which has controls, is not
 * counted, as one that is not displayed is not; nor is what names a control.
 * @param {Element} el
 * @param {number} context
 */
function countHiddenText(el, context) {
  if (context & In.CONTROL || !(el instanceof HTMLElement)) return;
  const controls = 'a,button,input,select,textarea,label,legend,[role],[tabindex]';
  if (matchesCss(el, `${controls},label *`) || trueProperty(el, 'querySelector').call(el, controls)) return;
  walk.unseen += trueProperty(el, 'innerText').trim().length;
}

/** @param {Entry} entry @param {number} context @param {boolean} afresh */
function writeElement(entry, context, afresh) {
  const { el, kind } = entry;
  const { tag } = kind;
  const style = getComputedStyle(el);
  const display = displayKind(style.display);
  const has = (entry.has = attributesOf(el) | (kind.custom && internalAria.has(el) ? Has.ROLE | Has.ARIA : 0));
  let inner = seenContext(entry, has, style, display, context);
  if (has & (Has.ROLE | Has.ARIA | Has.HANDLE) || !kind.phrasing || !entry.drawn || entry.state) walk.namers++;
  if (inner < 0) return;
  if (tag === 'br') return addBreak(context);
  if (entry.floats) walk.floaters++;
  const invisible = inner & In.INVISIBLE;
  let role = invisible ? '' : roleInContext(viewRole(el, tag, has), el, context);
  if (role === 'deletion') inner |= In.DELETION;
  let part = roleKind(role);
  if (part.acting && !(context & (In.CONTROL | In.CANVAS)) && leavesSight(entry)) return;
  const pointer = role === 'link' || role === 'button' || style.cursor === 'pointer';
  const isListening = listens(entry);
  const pointed = pointer && !(context & In.POINTER);
  const mayAct = !invisible && !part.acting && !kind.page;
  const member = mayAct && !isListening && !pointer && isHeardMember(entry, role, style, display, context);
  const mayClick = mayAct && (member || answersClicks(entry, isListening, pointer, context));
  if (mayClick && !role && !(context & In.CONTROL)) part = roleKind((role = drawnRole(el)));
  inner = pointer ? inner | In.POINTER : inner & ~In.POINTER;
  if (isListening) inner |= In.HEARD;
  if (spinners.size > 0 && !invisible && spinners.has(el)) {
    walk.marks++;
    addSign(`progressbar\t${Flag.INLINE | Flag.BUSY}`, context);
    if (!part.acting && !el.textContent?.trim()) return;
  } else if (has & (Has.CLASS | Has.STYLE) && !role && !mayClick && !invisible && !el.firstChild) {
    const dot = dotOf(el, style);
    if (dot) {
      walk.marks++;
      return addSign(`generic\t${Flag.INLINE}\t\ts${dot}`, context);
    }
  }

  const flows =
    display.flows ||
    (display.contents && !isGridRow(entry)) ||
    (tag === 'span' && el.textContent?.length === 1 && style.float !== 'none');
  const hints = has & (Has.CLASS | Has.ID) && !(context & In.CONTROL) ? hintsOf(el, has) : 0;
  const plain = !role && !mayClick && tag !== 'label' && tag !== 'html' && !(hints & (Flag.MESSAGE | Flag.ASIDE));
  const flat = context >= In.LEVEL * (part.acting ? DEEPEST_NODE + CONTROL_LEVELS : DEEPEST_NODE);
  if (walk.depth >= DEEPEST_ELEMENT) {
    startNode(false, context);
    return void walk.out.push(`<0\tgeneric\t${Flag.PARTIAL}\n>`);
  }
  if (kind.rootable && (has || tag === 'div' || kind.custom)) noteSuspect(entry);
  // A time is a node of its own, so that its moment is known while its words tick.
  const dated = !display.spaced && !(context & (In.CONTROL | In.PRE)) && datetimeOf(el, tag) !== null;
  if (has || tag === 'sup' || tag === 'small') setDigitsApart(el, style, flows && !display.spaced, context);
  if (flat || (plain && !dated && (flows || context & In.PRE))) {
    const gap = flows ? (display.spaced && !(context & In.PRE) ? ' ' : '') : context & In.PRE ? '\n' : ' ';
    addGap(gap);
    if (tag !== 'svg' || hasParts(el)) walkChildren(entry, inner, style, afresh);
    addGap(gap);
    return;
  }
  writeNode(
    entry,
    { part, style, flows, hints, mayClick, pointed, listens: isListening, member, has },
    context,
    inner,
    afresh,
  );
}

/** A role, unless it says nothing where the element stands. @param {string} role @param {Element} el @param {number} context */
function roleInContext(role, el, context) {
  if (role === 'img') return context & (In.CONTROL | In.SORTER) || isSortIcon(el, context) ? '' : role;
  return role === 'separator' || (role === 'code' && context & (In.PRE | In.CONTROL)) ? '' : role;
}

/** @param {Element} picture @param {number} context @returns {boolean} */
function isSortIcon(picture, context) {
  if (!(context & In.TABLE)) return false;
  const name = attr(picture, 'aria-label') ?? attr(picture, 'alt') ?? '';
  return /caret|arrow|chevron|sort/i.test(name) && closestOf(picture, 'th,[role=columnheader]') !== null;
}

/**
 * Leaves out a control with no text that has been moved or faded away. One with text is judged by that.
 * @param {Entry} entry
 * @returns {boolean}
 */
function leavesSight(entry) {
  const { el, kind } = entry;
  // An invisible input that has come this far is painted by something else.
  if (kind.tag === 'a' || !entry.drawn || walk.sightChecks >= MOST_SIGHT_CHECKS) return false;
  if (kind.native ? !isPlainlySeen(el) : el.textContent?.trim()) return false;
  walk.sightChecks++;
  if (!isOutOfSight(entry) || (kind.native && labelsOf(el).some(isPlainlySeen) && !isOutOfSight(entry.parent ?? entry)))
    return false;
  entry.isOutOfSight = true;
  entry.state = stateOf(entry);
  return true;
}

/**
 * Whether an element with no such role has its own sign that it answers clicks.
 * @param {Entry} entry
 * @param {boolean} isListening
 * @param {boolean} pointer The pointer is a hand over it.
 * @param {number} context
 * @returns {boolean}
 */
function answersClicks({ el, has }, isListening, pointer, context) {
  if (context & In.CONTROL) return isListening && (pointer || !el.textContent?.trim());
  if (isListening || !pointer) return isListening;
  // An icon with a tooltip, in a row that is clicked, is mostly served by the row's listener.
  return !(context & In.POINTER) || ((has & Has.HANDLE) !== 0 && !el.textContent?.trim() && !el.matches('img'));
}

/**
 * Whether an element is a member of a list that listens for them all.
 * @param {Entry} entry
 * @param {string} role
 * @param {CSSStyleDeclaration} style
 * @param {DisplayKind} display
 * @param {number} context
 * @returns {boolean}
 */
function isHeardMember(entry, role, style, display, context) {
  if (context & In.CONTROL || !(context & In.HEARD)) return false;
  if (role === 'listitem' || role === 'row')
    return (context & In.DELEGATED) !== 0 || isDelegatedRow(entry, role, style);
  return role === '' && display.boxed && isDelegatedRow(entry, role, style);
}

/** The role of the control that something which answers clicks is drawn as; else ''. @param {Element} el @returns {string} */
function drawnRole(el) {
  if (standsForSelect(el)) return 'combobox';
  const isSwitch =
    !el.textContent?.trim() && isSwitchedOn(el) !== undefined && !closestOf(el, 'label') && !el.querySelector('input');
  if (isSwitch) drawnSwitches.add(el);
  else drawnSwitches.delete(el);
  return isSwitch ? 'switch' : '';
}

/**
 * Keeps raised or small digits from running into the number before them.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {boolean} adjoins Nothing else would stand between them.
 * @param {number} context
 */
function setDigitsApart(el, style, adjoins, context) {
  if (!adjoins || !walk.text || context & In.PRE || !/\d/.test(walk.last.at(-1) ?? '')) return;
  const mark = markBeforeDigits(el, style, walk.text.slice(-LONGEST_PRICE));
  if (!mark) return;
  gather(mark);
  if (context & In.CONTROL) walk.said += mark;
  walk.respelt++;
}

/** Whether an element with no box of its own groups a row of a CSS grid. @param {Entry} entry @returns {boolean} */
function isGridRow({ el, parent }) {
  return parent !== null && tagOf(el) !== 'slot' && getComputedStyle(parent.el).display === 'grid';
}

/** Notes an element that may have a closed shadow root from markup, which no hook sees. @param {Entry} entry */
function noteSuspect({ el, kind: { tag, custom } }) {
  if (walk.suspects.length >= MOST_SUSPECTS || suspected.has(el) || shadowOf(el)) return;
  // Of a custom element one is looked into, and the others only if that had such a root.
  if (custom ? rootedTags.get(tag) === false : !hidesContent(el)) return;
  if (custom && !rootedTags.has(tag)) rootedTags.set(tag, false);
  suspect(el);
}

/** Has the engine look for a closed shadow root under the element, once. @param {Element} el */
function suspect(el) {
  if (walk.suspects.length >= MOST_SUSPECTS || suspected.has(el) || shadowOf(el)) return;
  suspected.add(el);
  walk.suspects.push(idOf(el));
}

/**
 * Whether an element takes up room with nothing in it, or does not draw what is in it.
 * @param {Element} el
 * @returns {boolean}
 */
function hidesContent(el) {
  const first = el.firstElementChild;
  if (first) return !checkVisibility.call(first) && !isCodeTag(tagOf(first)) && getComputedStyle(first).display === '';
  if (el.firstChild instanceof Text && (el.firstChild.nextSibling || el.firstChild.data.trim())) return false;
  return (
    boxOf(el).height >= LOWEST_CONTENT &&
    String(el.computedStyleMap?.().get('height')) === 'auto' &&
    getComputedStyle(el).position === 'static' &&
    attr(el, 'style') === null
  );
}

/** @type {WeakSet<Element>} */
const suspected = new WeakSet();
/** Whether each custom element that has been looked into had a closed root. @type {Map<string, boolean>} */
const rootedTags = new Map();

/** Takes in a closed shadow root that the engine found under a suspect. @param {ShadowRoot} root */
export function adoptSuspectedRoot(root) {
  const tag = tagOf(root.host);
  if (!rootedTags.get(tag)) markRestyled();
  rootedTags.set(tag, true);
  adoptRoot(root);
}

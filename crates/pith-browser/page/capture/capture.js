// The walk that writes a document as records; pith-view's capture.rs reads them and describes the format.
// A subtree that has not changed since the last capture is written as its id alone.

import { datetimeOf, extrasOf, noteBase, stateOf, viewRole } from '../describe/describe.js';
import { Flag } from '../describe/flags.js';
import { hintsOf } from '../describe/hints.js';
import { isArrow, isLibraryIcon } from '../describe/icons.js';
import { attributesOf, displayKind, Has, roleKind } from '../describe/kinds.js';
import { likenessOf, resetLikeness } from '../describe/likeness.js';
import { compareAgain, prepareLooks } from '../describe/looks.js';
import { hasParts, listens } from '../describe/operable.js';
import { dotOf, findSigns, spinners } from '../describe/signs.js';
import { findStyledWords, styledWords, wordedByStyle } from '../describe/styled-words.js';
import { resetSurroundings, surroundingsOf } from '../describe/unseen.js';
import { closestOf, matchesCss, resetAria } from '../dom/aria.js';
import { attr, childrenOf, countElements, shadowOf, tagOf, trueProperty } from '../dom/dom.js';
import { areasOf } from '../dom/image-map.js';
import { internalAria } from '../dom/internals.js';
import { learnFromHook } from '../track/hook-client.js';
import { touchRelabelled } from '../track/labels.js';
import {
  countRules,
  entryOf,
  NO_KIDS,
  noteMutations,
  observer,
  observeTree,
  takeRestyled,
  tidyEntries,
} from '../track/records.js';
import { writeNode } from './capture-node.js';
import { answersClicks, drawnRole, isDrawnAsSwitch, isHeardMember } from './clicks.js';
import { writeErrorOverlay } from './overlay.js';
import { seenContext } from './presence.js';
import { noteSuspect } from './suspects.js';
import { LARGE, sweep, sweepScreen, sweepStyledWords } from './sweep.js';
import { addBreak, addGap, addSeenText, addSign, addText, setDigitsApart, startNode } from './text.js';
import { In, MOST_ELEMENTS, startWalk, walk } from './walk.js';

/** @import { Entry } from '../track/records.js' */

/** The walk is recursive, and Chromium's stack holds about 1,240 of its levels. */
const DEEPEST_ELEMENT = 1100;
/** What is worked out from an element's ancestors is recursive too, so it is kept at every so many levels. */
const LEVELS_AT_A_TIME = 50;
/** Below this many nodes, containers are flattened. */
const DEEPEST_NODE = 100;
/** A document with fewer elements is always walked afresh. */
const WORTH_REUSING = 800;
/** In elements. In a longer document, the costlier looks at style are spent more sparingly. */
const LONG_DOCUMENT = 2000;
/** A control is still a node of its own this many levels below those. */
const CONTROL_LEVELS = 20;
/** Settings of the browser by which stylesheets choose their rules, and which a tool can change. */
const MEDIA = [
  'print',
  '(prefers-color-scheme: dark)',
  '(prefers-reduced-motion)',
  '(forced-colors)',
  '(prefers-contrast)',
].map((query) => matchMedia(query));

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
  const isLong = countElements() > LONG_DOCUMENT;
  resetLikeness(isLong && afresh);
  findSigns();
  prepareLooks(isLong);
  noteBase(trueProperty(document, 'baseURI'));
  startWalk();
  walkElement(root, 0, afresh);
  tidyEntries(root.count);
  const records = walk.out.join('\n');
  walk.out = [];
  return records;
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
  if (++walk.depth % LEVELS_AT_A_TIME === 0) {
    surroundingsOf(entry, style);
    likenessOf(entry);
  }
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
  entry.look = entry.role = '';
  entry.face = null;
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

/** @param {Entry} entry @param {number} context @param {boolean} afresh */
function writeElement(entry, context, afresh) {
  const { el, kind } = entry;
  const { tag } = kind;
  const style = getComputedStyle(el);
  const display = displayKind(style.display);
  const has = (entry.has = attributesOf(el) | (kind.custom && internalAria.has(el) ? Has.ROLE | Has.ARIA : 0));
  let inner = seenContext(entry, has, style, display, context);
  if (has & (Has.ROLE | Has.ARIA | Has.HANDLE) || !kind.phrasing || !entry.drawn || entry.state) walk.namers++;
  // A cell that is not seen keeps its place, or those after it would stand under the wrong columns.
  const isCell = (tag === 'td' || tag === 'th') && !display.none && !(context & In.INVISIBLE);
  if (inner < 0) return isCell && style.opacity === '0' ? writeEmptyCell(entry, context) : undefined;
  if (tag === 'br') return addBreak(context);
  if ((kind.custom || tag === 'iframe') && writeErrorOverlay(entry, context)) return;
  if (entry.floats) walk.floaters++;
  const invisible = inner & In.INVISIBLE;
  let role = invisible && !isCell ? '' : roleInContext(viewRole(el, tag, has), el, context);
  if (role === 'deletion') inner |= In.DELETION;
  if (tag === 'button' && has & Has.CLASS && !(has & Has.ROLE) && !invisible && isDrawnAsSwitch(el)) role = 'switch';
  let part = roleKind(role);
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
  const isText = flows && !display.spaced;
  if (isText && (has || tag === 'sup' || tag === 'small')) setDigitsApart(el, style, context);
  if (flat || (plain && !dated && (flows || context & In.PRE))) {
    const gap = flows ? (display.spaced && !(context & In.PRE) ? ' ' : '') : context & In.PRE ? '\n' : ' ';
    addGap(gap);
    if (tag !== 'svg' || hasParts(el)) walkChildren(entry, inner, style, afresh);
    addGap(gap);
    return;
  }
  if (display.spaced && role === 'listitem') addGap(' ');
  writeNode(
    entry,
    { part, style, flows, isText, hints, mayClick, pointed, listens: isListening, member, has },
    context,
    inner,
    afresh,
  );
}

/** @param {Entry} entry @param {number} context */
function writeEmptyCell({ el, kind, has }, context) {
  startNode(false, context);
  walk.out.push(`<0\tcell\t0\t${extrasOf(el, 'cell', kind.tag, has)}\n>`);
  walk.children++;
}

/** A role, unless it says nothing where the element stands. @param {string} role @param {Element} el @param {number} context */
function roleInContext(role, el, context) {
  if (role !== 'img') return role === 'separator' || (role === 'code' && context & (In.PRE | In.CONTROL)) ? '' : role;
  if (context & In.CONTROL && isLibraryIcon(el)) walk.respelt++;
  if (context & (In.CONTROL | In.SORTER)) return '';
  // In a cell an arrow is a trend.
  const isOrnament =
    isArrow(el) && (context & In.TABLE ? closestOf(el, 'th,[role=columnheader i]') : isLibraryIcon(el));
  return isOrnament ? '' : role;
}

/** Whether an element with no box of its own groups a row of a CSS grid. @param {Entry} entry @returns {boolean} */
function isGridRow({ el, parent }) {
  return parent !== null && tagOf(el) !== 'slot' && getComputedStyle(parent.el).display === 'grid';
}

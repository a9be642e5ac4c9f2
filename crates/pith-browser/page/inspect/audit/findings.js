// What is found to be wrong, as data for the engine, and how elements are named in it.

import { roleOf } from '../../dom/aria.js';
import { attr, squash, tagOf } from '../../dom/dom.js';
import { nameWithoutValues } from '../../dom/name.js';
import { documentNumber } from '../../track/document.js';
import { idOf } from '../../track/records.js';
import { isEntry } from '../inspect.js';

/** @import { Box, Survey } from './survey.js' */

/** Of one kind, so many findings are given and the others counted. */
const MOST_OF_A_KIND = 500;
/** So many findings of a group get ids, and so many in all: the page keeps a bounded number of those. */
const NAMED_IN_GROUP = 3;
const MOST_NAMED = 150;
/** In characters. A reply shows far fewer, but a secret must be whole to be hidden. */
const LONGEST_WORDS = 400;

/**
 * A finding before it is sent. src/tab/audit.rs says what each kind's fields mean.
 * @typedef {object} Finding
 * @property {string} kind
 * @property {Element} [el]
 * @property {Element} [other]
 * @property {number} [amount]
 * @property {string} [detail]
 * @property {string} [group] What findings with one cause have in common. By default, their elements' selectors.
 * @property {{el: Element, properties: string[]}} [blame] Where to look for the rule that causes it.
 */

/** An element as a developer would search for it: `input#name`, `p.note`. @param {Element} el @returns {string} */
export function selectorOf(el) {
  const [id, name] = [attr(el, 'id'), attr(el, 'name')];
  if (id) return `${tagOf(el)}#${id}`;
  if (name) return `${tagOf(el)}[name=${name}]`;
  return [tagOf(el), ...squash(attr(el, 'class') ?? '').split(' ', 2)].filter(Boolean).join('.');
}

/** Names elements by what a survey saw of them. */
export class Namer {
  /** @param {Survey} survey */
  constructor(survey) {
    this.survey = survey;
    /** @type {Map<Element, Box> | null} */
    this.boxes = null;
  }

  /** @param {Element} el @returns {Box | undefined} */
  boxOf(el) {
    if (!this.boxes) {
      this.boxes = new Map();
      for (const box of this.survey.boxes) this.boxes.set(box.el, box);
    }
    return this.boxes.get(el);
  }

  /** The start of the text that is drawn in an element, or else its name. @param {Element} el @returns {string} */
  wordsOf(el) {
    const { firstText = 0, endText = 0 } = (!isEntry(el) && this.boxOf(el)) || {};
    let words = '';
    for (let at = firstText; at < endText && words.length < LONGEST_WORDS; at++) {
      const { node, box } = this.survey.texts[at];
      words += (box === this.survey.texts[at - 1]?.box ? '' : ' ') + node.data.slice(0, LONGEST_WORDS);
    }
    return (squash(words) || nameWithoutValues(el, roleOf(el))).slice(0, LONGEST_WORDS);
  }

  /** @param {Element} el @param {boolean} withId */
  mention(el, withId = true) {
    return { doc: documentNumber, id: withId ? idOf(el) : 0, selector: selectorOf(el), words: this.wordsOf(el) };
  }

  /** The findings as the engine takes them, one of each kind for an element. @param {Finding[]} all */
  report(all) {
    /** @type {Map<string, Set<Element | undefined>>} */
    const ofKind = new Map();
    /** @type {Map<string, number>} */
    const inGroup = new Map();
    const findings = [];
    let [named, unlisted] = [0, 0];
    for (const { kind, el, other, amount, detail, group: given, blame } of all) {
      const earlier = ofKind.get(kind) ?? new Set();
      if (earlier.has(el)) continue;
      ofKind.set(kind, earlier.add(el));
      if (earlier.size > MOST_OF_A_KIND) {
        unlisted++;
        continue;
      }
      const group = `${kind} ${given ?? [el, other].map((each) => each && selectorOf(each))}`;
      const place = inGroup.get(group) ?? 0;
      inGroup.set(group, place + 1);
      const hasIds = place < NAMED_IN_GROUP && named++ < MOST_NAMED;
      findings.push({
        kind,
        element: el && this.mention(el, hasIds),
        other: other && this.mention(other, hasIds),
        amount,
        detail,
        group,
        blame: blame && hasIds ? { doc: documentNumber, id: idOf(blame.el), properties: blame.properties } : undefined,
      });
    }
    return { findings, unlisted };
  }
}

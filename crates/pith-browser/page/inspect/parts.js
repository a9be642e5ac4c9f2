// The parts that a person sees in a card, a row or an option: its title, a line, a cell, the words beside a badge.

import { closestOf, matchesCss, resetAria, roleOf, wordSet } from '../dom/aria.js';
import { childrenOf, parentOf, squash } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';
import { isWithin } from '../dom/seen.js';
import { register } from '../registry.js';
import { elementOf, idOf } from '../track/records.js';

/** A card has no more runs of text than this. */
const MOST_RUNS = 100;
/** Roles whose name is one command, in which a change of style only stresses a word. */
const COMMAND_ROLES = wordSet('button link menuitem');
/** What is drawn beside a name, and is never a word of it. */
const BADGE = /^[\s\d.,+]+$/;

/**
 * A text node as it is drawn.
 * @typedef {object} Run
 * @property {string} text
 * @property {Element} parent
 * @property {Element} block The nearest element around it that does not flow with its neighbours.
 * @property {DOMRect} first The box of its first line.
 * @property {DOMRect} last
 * @property {CSSStyleDeclaration} style
 * @property {boolean} followsSpace
 */

/** @param {Element} root @returns {Run[]} */
function runsOf(root) {
  /** @type {Run[]} */
  const runs = [];
  let followsSpace = false;
  const collect = (/** @type {Element} */ parent, /** @type {Element} */ block) => {
    const style = getComputedStyle(parent);
    if (style.display === 'none' || style.visibility !== 'visible') return;
    if (!/^(inline|contents)$/.test(style.display)) block = parent;
    for (const child of childrenOf(parent)) {
      if (runs.length >= MOST_RUNS) return;
      if (child instanceof Element) collect(child, block);
      if (!(child instanceof Text)) continue;
      const range = new Range();
      range.selectNodeContents(child);
      const boxes = [...range.getClientRects()];
      followsSpace ||= /^\s/.test(child.data);
      if (!boxes.length || !child.data.trim()) continue;
      runs.push({
        text: child.data,
        parent,
        block,
        first: boxes[0],
        last: boxes[boxes.length - 1],
        style,
        followsSpace,
      });
      followsSpace = /\s$/.test(child.data);
    }
  };
  collect(root, root);
  return runs;
}

/**
 * Whether a person reads two neighbouring runs as two things, and not as one phrase.
 * @param {Run} before
 * @param {Run} after
 * @param {boolean} isCommand
 * @param {boolean} isLast No run follows them. A number amid words, as in `Delete 3 files`, is no badge.
 */
function areApart(before, after, isCommand, isLast) {
  const differs = (/** @type {string} */ selector) =>
    closestOf(before.parent, selector) !== closestOf(after.parent, selector);
  if (differs('kbd,td,th,[role$=cell i]')) return true;
  const hasOtherLook = before.style.fontSize !== after.style.fontSize || before.style.color !== after.style.color;
  const isOtherElement = before.parent !== after.parent;
  const size = parseFloat(before.style.fontSize);
  const isOnNextLine = after.first.top >= before.last.bottom - size / 2;
  const gap = isOnNextLine ? 0 : Math.max(after.first.left - before.last.right, before.last.left - after.first.right);
  if (gap > size) return true;
  const isSetOff = hasOtherLook || before.block !== after.block || (gap > 1 && !after.followsSpace);
  if (isOtherElement && isLast && BADGE.test(after.text) && isSetOff) return true;
  const isSameLook = !hasOtherLook && before.style.fontWeight === after.style.fontWeight;
  const continuesSentence = isSameLook && /^\s*\p{Ll}+(\s|$)/u.test(after.text);
  if (continuesSentence && isCommand) return false;
  if (isOnNextLine) return before.block !== after.block || (isOtherElement && hasOtherLook);
  // Words that a search has marked in an option are inside the element of the others, or touch them.
  const areSiblings = !isWithin(before.parent, after.parent) && !isWithin(after.parent, before.parent);
  const isSpaced = after.followsSpace || gap > 1;
  return (
    !isCommand && isSpaced && (before.block !== after.block ? areSiblings || hasOtherLook : areSiblings && hasOtherLook)
  );
}

/** Each with the id of the element that holds it. @param {Element} el */
function partsOf(el) {
  const root = matchesCss(el, 'input') ? (labelsOf(el)[0] ?? parentOf(el) ?? el) : el;
  const runs = runsOf(root);
  const role = roleOf(el);
  // Something without a role is a button if all its text is on one line.
  const isOneLine = runs.every((run) => run.first.top < runs[0].last.bottom - 1);
  const isCommand = COMMAND_ROLES.has(role) || (/^(generic)?$/.test(role) && isOneLine);
  /** @type {{text: string, holder: Element}[]} */
  const parts = [];
  for (const [index, run] of runs.entries()) {
    const [before, part] = [runs[index - 1], parts.at(-1)];
    if (!part || areApart(before, run, isCommand, index === runs.length - 1)) {
      parts.push({ text: run.text, holder: run.parent });
      continue;
    }
    part.text += (run.followsSpace || run.block !== before.block ? ' ' : '') + run.text;
    while (!isWithin(run.parent, part.holder)) part.holder = parentOf(part.holder) ?? root;
  }
  const takesPresses = (/** @type {Element} */ holder) => getComputedStyle(holder).pointerEvents !== 'none';
  return parts.map(({ text, holder }) => ({ text: squash(text), id: idOf(takesPresses(holder) ? holder : el) }));
}

register({
  /** @param {number[]} ids */
  visibleParts(ids) {
    resetAria();
    return ids.map((id) => partsOf(elementOf(id)));
  },
});

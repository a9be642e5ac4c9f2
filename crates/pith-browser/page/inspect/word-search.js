// Finding the words that a client gives in a field's text.

/** @typedef {{start: number, end: number}} Span */

/** An error shows so many of the places that have the words, each with so many words before and after. */
const MOST_PLACES = 4;
const WORDS_AROUND = 3;
/** In characters: the most that is looked through for those words. */
const LONGEST_AROUND = 80;
/** A letter or digit of a script that has spaces between its words. */
const IN_WORD =
  /(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}ー])[\p{L}\p{N}\p{M}_]/u;

/** @param {string} text */
const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** @param {string} text @param {string} source @param {string} flags @returns {Span[]} */
function spansOf(text, source, flags) {
  return Array.from(text.matchAll(new RegExp(source, flags)), (found) => ({
    start: found.index,
    end: found.index + found[0].length,
  }));
}

/** A pattern for the words with any white space between them. @param {string} words */
const anySpacing = (words) => words.trim().split(/\s+/).map(escaped).join('\\s+');

/** Where the text has the words, not as parts of longer ones. @param {string} text @param {string} words */
function wholeSpans(text, words) {
  const isInWord = (/** @type {number} */ at) => IN_WORD.test(text[at - 1] ?? '') && IN_WORD.test(text[at] ?? '');
  const isWhole = (/** @type {Span} */ { start, end }) => !isInWord(start) && !isInWord(end);
  // The white space at the ends is then part of what is meant, such as the indentation of a line.
  const exact = spansOf(text.replaceAll('\u00a0', ' '), escaped(words), 'g').filter(isWhole);
  const spaced = words.trim() ? spansOf(text, anySpacing(words), 'g').filter(isWhole) : [];
  return exact.length && (exact.length >= spaced.length || words !== words.trim()) ? exact : spaced;
}

/** The first spans, each with the words around it. No word is cut, so that a secret is whole or absent. @param {string} text @param {Span[]} spans */
function placesOf(text, spans) {
  return spans.slice(0, MOST_PLACES).map(({ start, end }) => {
    const before = text.slice(Math.max(start - LONGEST_AROUND, 0), start).split(/(?<=\s)(?=\S)/);
    const after = text.slice(end, end + LONGEST_AROUND).split(/(?<=\S)(?=\s)/);
    if (start > LONGEST_AROUND) before.shift();
    if (end + LONGEST_AROUND < text.length) after.pop();
    return before.slice(-WORDS_AROUND).join('') + text.slice(start, end) + after.slice(0, WORDS_AROUND).join('');
  });
}

/**
 * The one place of the words, or why there is none. `very >> nth=1` is the second `very`.
 * @param {string} text
 * @param {string} given
 * @returns {Span | {problem: object}}
 */
export function findWords(text, given) {
  let words = given.replaceAll('\r\n', '\n');
  let spans = wholeSpans(text, words);
  const placed = spans.length ? null : /^(.*\S)\s*>>\s*nth=(-?\d+)$/s.exec(words);
  if (placed) {
    words = placed[1];
    spans = wholeSpans(text, words);
    const span = spans.at(Number(placed[2]));
    if (span) return span;
  }
  if (spans.length === 1 && !placed) return spans[0];
  if (spans.length)
    return { problem: { wordsRepeated: { words, count: spans.length, places: placesOf(text, spans) } } };
  const alike = words.trim() ? spansOf(text, anySpacing(words), 'gi') : [];
  return { problem: { wordsMissing: { words, places: placesOf(text, alike) } } };
}

// A table of times as groups of bars.
import { format } from './table.mjs';

const COLOURS = ['#8c959f', '#0969da', '#d4700a'];
const [WIDTH, LEFT, LONGEST, BAR, GAP, TOP] = [720, 190, 450, 16, 14, 56];

/** @type {(x: number, y: number, words: string, more?: string) => string} */
const text = (x, y, words, more = '') =>
  `<text x="${x}" y="${y}"${more}>${words.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;

/** @type {(x: number, y: number, width: number, series: number) => string} */
const bar = (x, y, width, series) => `<rect x="${x}" y="${y}" width="${width}" height="${BAR - 3}" fill="${COLOURS[series]}"/>`;

/**
 * Each group is scaled to its longest bar.
 * @param {string} title
 * @param {string[]} series
 * @param {{label: string, values: number[]}[]} groups
 */
export function chart(title, series, groups) {
  const step = series.length * BAR + GAP;
  const legend = series.flatMap((name, i) => [bar(LEFT + i * 150, 30, BAR - 3, i), text(LEFT + i * 150 + 18, 41, name)]);
  const bars = groups.flatMap(({ label, values }, group) => [
    text(LEFT - 10, TOP + group * step + (step - GAP) / 2 + 3, label, ' text-anchor="end"'),
    ...values.flatMap((value, i) => {
      const [y, width] = [TOP + group * step + i * BAR, Math.ceil((LONGEST * value) / Math.max(...values))];
      return [bar(LEFT, y, width, i), text(LEFT + width + 5, y + 11, format(value))];
    }),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${TOP + groups.length * step}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(LEFT, 18, title, ' font-weight="bold"'),
    ...legend,
    ...bars,
    '</svg>\n',
  ].join('\n');
}

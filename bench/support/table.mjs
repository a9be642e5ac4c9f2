// Tables as Markdown.

/**
 * @typedef {object} Table
 * @property {string} title
 * @property {string} method How its figures were taken.
 * @property {string[]} columns
 * @property {(string | number)[][]} rows
 */

/** @param {string | number} cell */
export function format(cell) {
  if (typeof cell === 'string') return cell.replaceAll('|', '\\|');
  if (!Number.isFinite(cell)) return 'n/a';
  return cell.toLocaleString('en-US', { maximumFractionDigits: Math.abs(cell) < 10 ? 1 : 0 });
}

/** @type {(part: number, whole: number) => string} */
export const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;

/** @param {Table} table */
export function markdown({ title, method, columns, rows }) {
  const line = (/** @type {(string | number)[]} */ cells) => `| ${cells.map(format).join(' | ')} |`;
  const rule = columns.map((_, index) => (index ? '--:' : '---'));
  return [`### ${title}`, '', method, '', line(columns), line(rule), ...rows.map(line)].join('\n');
}

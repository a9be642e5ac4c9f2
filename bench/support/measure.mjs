// Tokens, time and memory.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

/** @type {(text: string) => number} */
export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });

/** @type {(values: number[]) => number} */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * The results of running `work` several times, one after another.
 * @type {<T>(times: number, work: (round: number) => T | Promise<T>) => Promise<T[]>}
 */
export async function repeat(times, work) {
  const results = [];
  for (let round = 0; round < times; round++) results.push(await work(round));
  return results;
}

/**
 * The most memory that one process has held, in MB. NaN where there is no /proc.
 * @param {number} pid
 */
export function peakMegabytes(pid) {
  const file = `/proc/${pid}/status`;
  return fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8').match(/VmHWM:\s+(\d+)/)?.[1]) / 1024 : NaN;
}

/**
 * Times a whole process.
 * @param {string[]} commandLine
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run([command, ...args], options) {
  const began = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, { maxBuffer: 1 << 28, ...options });
  const ms = performance.now() - began;
  if (status !== 0) throw new Error(`${args[0]} failed: ${error?.message ?? `${stderr}${stdout}`}`);
  return { ms, text: String(stdout ?? '') };
}

/**
 * The memory of all that a process has started, in MB, with shared pages divided among their users. Linux only.
 * @type {(pid: number) => number}
 */
export function descendantsMegabytes(pid) {
  const read = (/** @type {string} */ file) => {
    try {
      return fs.readFileSync(`/proc/${file}`, 'utf8');
    } catch {
      return '';
    }
  };
  const all = fs.readdirSync('/proc').map((id) => [Number(id), Number(read(`${id}/status`).match(/PPid:\s+(\d+)/)?.[1])]);
  /** @type {(parent: number) => number[]} */
  const below = (parent) => all.filter(([, above]) => above === parent).flatMap(([id]) => [id, ...below(id)]);
  return sum(below(pid).map((id) => Number(read(`${id}/smaps_rollup`).match(/Pss:\s+(\d+)/)?.[1] ?? 0))) / 1024;
}

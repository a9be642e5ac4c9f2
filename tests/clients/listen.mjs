// pith on a free loopback port.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { inFolder } from '../../bench/support/client.mjs';
import { commands, findBrowser, findPith } from '../../bench/support/programs.mjs';

export const programs = { pith: findPith('debug'), browser: findBrowser() };
/** The command line of a server that keeps its data in its working folder. */
export const pith = [...commands(programs).pith, '--data-dir', 'data'];

/** Runs `work` with the server's address, then stops it and checks that it ends cleanly. */
export const listening = (flags, work) => inFolder(async (cwd) => {
  const server = spawn(pith[0], [...pith.slice(1), '--port', '0', ...flags], { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(server, 'exit');
  try {
    const failed = ended.then(() => ['the server ended']);
    const [line] = await Promise.race([once(createInterface(server.stderr), 'line'), failed]);
    await work(new URL(line.split('Listening on ')[1] ?? line));
  } finally {
    server.kill();
    await ended;
  }
  if (server.exitCode !== 0) throw new Error(`the server ended with ${server.exitCode ?? server.signalCode}`);
});

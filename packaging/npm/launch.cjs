#!/usr/bin/env node
// Starts the binary for this machine.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const machine = `${process.platform}-${process.arch}`;
const folder = path.join(__dirname, 'bin');
const binary = path.join(folder, machine, process.platform === 'win32' ? 'pith.exe' : 'pith');
const args = process.argv.slice(2);

/** @type {(cause: string) => never} */
function fail(cause) {
  console.error(`pith: ${cause}. Build it from source with: cargo install pith-mcp`);
  process.exit(1);
}

if (!fs.existsSync(binary)) fail(`this package has no binary for ${machine}, only for ${fs.readdirSync(folder).join(', ')}`);

const child = spawn(binary, args, { stdio: 'inherit' });
child.on('error', (error) => fail(`the binary for ${machine} cannot run here (${error.message})`));
child.on('exit', (code, signal) => process.exit(signal ? 128 + os.constants.signals[signal] : code));
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) process.on(signal, () => child.kill(signal));

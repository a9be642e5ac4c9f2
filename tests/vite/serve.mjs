// Serves a copy of app/ with Vite, so that edits leave the original alone.
// Usage: node serve.mjs [FOLDER] [PORT]. It prints the folder to edit and the address.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import { createServer } from 'vite';

const here = path.dirname(fileURLToPath(import.meta.url));

/** The shop's API, which wants an order's `items`. */
const api = {
  name: 'api',
  configureServer({ middlewares }) {
    middlewares.use('/api/orders', async (request, response) => {
      const { items } = await json(request).catch(() => ({}));
      response.writeHead(items ? 201 : 500, { 'content-type': 'application/json', 'cache-control': 'no-store' });
      response.end(JSON.stringify(items ? { id: 1 } : { error: 'the order has no field "items"' }));
    });
  },
};

export async function serve({ folder = fs.mkdtempSync(path.join(os.tmpdir(), 'orchard-')), port = 0, plugins = [] }) {
  fs.cpSync(path.join(here, 'app'), folder, { recursive: true });
  const modules = path.join(folder, 'node_modules');
  fs.mkdirSync(modules, { recursive: true });
  for (const name of ['react', 'react-dom']) {
    fs.rmSync(path.join(modules, name), { force: true });
    fs.symlinkSync(path.join(here, 'node_modules', name), path.join(modules, name), 'junction');
  }
  const server = await createServer({
    root: folder,
    configFile: false,
    logLevel: 'silent',
    cacheDir: path.join(modules, '.vite'),
    plugins: [react(), api, ...plugins],
    server: { host: '127.0.0.1', port },
  });
  await server.listen();
  return { folder, server, url: server.resolvedUrls.local[0] };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [given, port] = process.argv.slice(2);
  const { folder, url } = await serve({ folder: given && path.resolve(given), port: Number(port ?? 0) });
  console.log(`Edit the files in ${folder}, and open ${url}`);
}

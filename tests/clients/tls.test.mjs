// An endpoint whose certificate a company has issued for itself.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { test } from 'node:test';
import { inFolder, start } from '../../bench/support/client.mjs';
import { pith } from './listen.mjs';

test("the system's certificates are trusted, and no others", () => inFolder(async (folder) => {
  const [key, cert] = [path.join(folder, 'key.pem'), path.join(folder, 'cert.pem')];
  const extensions = ['subjectAltName=IP:127.0.0.1', 'basicConstraints=CA:FALSE'].flatMap((each) => ['-addext', each]);
  const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=test', '-keyout', key, '-out', cert];
  execFileSync('openssl', [...request, ...extensions], { stdio: 'ignore' });
  const server = https.createServer({ key: fs.readFileSync(key), cert: fs.readFileSync(cert) }, (_, response) => {
    response.writeHead(503).end('no browser is free');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const refusal = async (flags, env) => {
    const { attempt, close } = await start([pith[0], ...flags], { env });
    return (await attempt('browser_snapshot').finally(close)).text;
  };
  for (const flags of [['--cdp-endpoint', `wss://${host}`], ['--cdp-endpoint', `https://${host}`], ['--webdriver', `https://${host}`]]) {
    assert.match(await refusal(flags), /TLS failed.*SSL_CERT_FILE/);
    assert.match(await refusal(flags, { SSL_CERT_FILE: cert }), /HTTP 503: no browser is free/);
  }
}));

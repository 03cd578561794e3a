/** `npm run openapi`: writes docs/openapi.json anew from the gateway's code. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Logger } from '@nestjs/common';
import { GAMES } from '#games';
import { PACKAGE_ROOT } from '#runtime';
import { describeApi } from '../../services/gateway/docs/openapi';

const FILE = join(PACKAGE_ROOT, 'docs', 'openapi.json');

Logger.overrideLogger(['error']);
void describeApi(GAMES).then((document) => {
  mkdirSync(dirname(FILE), { recursive: true });
  writeFileSync(FILE, `${JSON.stringify(document, null, 2)}\n`);
  console.log(`Wrote ${FILE}`);
});

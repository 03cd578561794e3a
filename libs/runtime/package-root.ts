import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** The folder that holds package.json, whether this runs from source, from dist/ or installed. */
export const PACKAGE_ROOT = dirname(require.resolve('#package'));

export const RELEASE: string = JSON.parse(
  readFileSync(require.resolve('#package'), 'utf8'),
).version;

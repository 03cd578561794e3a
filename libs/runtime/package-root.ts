import { dirname } from 'node:path';

/** The folder that holds package.json, whether this runs from source, from dist/ or installed. */
export const PACKAGE_ROOT = dirname(require.resolve('#package'));

import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../libs/runtime/package-root';

/** Children run compiled code, also when this module was loaded from source by a test runner. */
export function builtFile(path: string): string {
  return join(PACKAGE_ROOT, 'dist', path);
}

/** Loads the games that its arguments name, as a service would, and exits. See check-games.ts. */
import { loadCatalogue } from '#catalogue';

loadCatalogue(process.argv.slice(2)).then(
  () => process.exit(0),
  (error: Error) => process.stderr.write(`\n${error.message}\n`, () => process.exit(1)),
);

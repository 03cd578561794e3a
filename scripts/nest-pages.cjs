// Has `nest build gateway` bundle the pages too. A compiler plugin is the only step that the Nest CLI
// lets a project add, and nest-cli.json names it from node_modules, where the CLI looks for plugins.
const { execFileSync } = require('node:child_process');

exports.before = () => {
  execFileSync(process.execPath, [require.resolve('./build-web.mjs')], { stdio: 'inherit' });
  return () => (sourceFile) => sourceFile;
};

import { dirname } from 'node:path';
import { createRequire } from 'node:module';

/** Swagger UI, served from this host. It is installed with @nestjs/swagger. */
export const BROWSER_FILES = ['swagger-ui.css', 'swagger-ui-bundle.js'];

export function browserFolder(): string {
  const fromSwagger = createRequire(require.resolve('@nestjs/swagger'));
  return dirname(fromSwagger.resolve('swagger-ui-dist/package.json'));
}

export const BROWSER_PAGE = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Replayboard API</title>
    <link rel="icon" href="data:,">
    <link rel="stylesheet" href="/docs/api/swagger-ui.css">
  </head>
  <body>
    <div id="api"></div>
    <script src="/docs/api/swagger-ui-bundle.js"></script>
    <script src="/docs/api/start.js"></script>
  </body>
</html>
`;

/** Without `validatorUrl: null`, the page would send the document's address to swagger.io. */
export const BROWSER_SCRIPT = `SwaggerUIBundle({
  url: new URL('../../api/openapi.json', document.currentScript.src).href,
  dom_id: '#api',
  deepLinking: true,
  validatorUrl: null,
});
`;

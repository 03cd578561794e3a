import { useServer } from '../../../../libs/kit/browser/server';
import { SITE } from './links';

useServer(SITE.href);

export { client, explain, hasCode, ifFound, patiently } from '../../../../libs/kit/browser/server';

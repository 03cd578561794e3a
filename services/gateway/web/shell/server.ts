import { createClient } from '#client';
import { useServer } from '../../../../libs/kit/browser/server';
import { SITE } from './links';

/** The kit has a smaller one of its own. */
export const client = createClient(SITE.href);
useServer(client.url);

export { explain, hasCode, ifFound, patiently } from '../../../../libs/kit/browser/server';

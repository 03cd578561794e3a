import { useServer } from '../play/server';
import { SITE } from './links';

useServer(SITE.href);

export { client, explain, hasCode, ifFound, patiently } from '../play/server';

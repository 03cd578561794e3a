/** Loaded ahead of a service, this makes it a release from before competitions could be cancelled. */
import { EVENT_VERSIONS } from '#contracts';

Reflect.deleteProperty(EVENT_VERSIONS, 'CompetitionCancelled');

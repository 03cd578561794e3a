import { BodyReader } from './body-reader';
import { Gatekeeper } from './gatekeeper';

/** What requests pass through on their way to a controller. */
export const HTTP_PROVIDERS = [Gatekeeper, BodyReader];

/** Another part did not answer. What was asked of it may or may not have happened. */
export class Unavailable extends Error {}

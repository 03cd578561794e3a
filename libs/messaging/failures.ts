/** Another part did not answer. What was asked of it may or may not have happened. */
export class Unavailable extends Error {}

/** Another part's code threw, and its log has the stack. Asking again would only repeat that. */
export class Bug extends Error {}

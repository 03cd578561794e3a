/** The stack cannot start, for a reason that the message explains without a stack trace. */
export class StartError extends Error {}

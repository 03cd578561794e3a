/** Writing the log, following it, and the work that it says is owed. */
export const LOG_LIMITS = {} as const;

/** Messages, the job queue and the engines. */
export const DELIVERY_LIMITS = {} as const;

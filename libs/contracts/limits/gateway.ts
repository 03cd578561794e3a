/** What one gateway holds and waits for. */
export const GATEWAY_LIMITS = {} as const;

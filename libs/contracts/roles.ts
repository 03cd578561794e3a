/** Each may do all that those before it may. */
export const ADMIN_ROLES = ['viewer', 'moderator', 'owner'] as const;
export type AdminRole = (typeof ADMIN_ROLES)[number];

export const roleCovers = (held: AdminRole, needed: AdminRole): boolean =>
  ADMIN_ROLES.indexOf(held) >= ADMIN_ROLES.indexOf(needed);

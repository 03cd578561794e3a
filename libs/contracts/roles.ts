export const ADMIN_ROLES = ['server', 'viewer', 'moderator', 'owner'] as const;
export type AdminRole = (typeof ADMIN_ROLES)[number];

/** Whose routes each role may call. `server` is for a studio's own backend, and sees no admin's data. */
const COVERED: Record<AdminRole, readonly AdminRole[]> = {
  server: ['server'],
  viewer: ['viewer'],
  moderator: ['viewer', 'moderator'],
  owner: ADMIN_ROLES,
};

export const roleCovers = (held: AdminRole, needed: AdminRole): boolean =>
  COVERED[held].includes(needed);

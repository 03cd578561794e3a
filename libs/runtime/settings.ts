import type { LevelWithSilent } from 'pino';
import { PRUNE_LIMITS } from '#contracts';
import * as values from './setting-values';
import { readTraceSettings, type TraceExport } from './trace-settings';

export type { TraceExport };

export interface StudioAuth {
  /** Exactly one of these two is set. */
  jwksUrl: string | undefined;
  secret: string | undefined;
  issuer: string | undefined;
  audience: string | undefined;
  subjectClaim: string;
  teamClaim?: string;
}

/** What one client may take of one gateway, beside its budgets of requests. */
export interface ClientLimits {
  streams: number;
  /** Of large bodies and replies that are on their way. */
  bytes: number;
  accountsPerHour: number;
  /** What it may add to the log at once. */
  storedBytes: number;
  /** Each minute, for expensive requests. */
  workMs: number;
  /** Requests of each kind, each minute, that its signed-in players make on their own budgets. */
  signedIn: number;
}

/** Every setting of every service. docs/settings.md explains them to operators. */
export abstract class Settings {
  abstract host: string;
  abstract port: number;
  /** Where users reach the gateway, with no slash at its end. Empty if it is not known. */
  abstract publicUrl: string;
  abstract dataDir: string;
  abstract databaseUrl: string | undefined;
  /** Of the Postgres that `start` runs. Unset means a free one. */
  abstract postgresPort: number | undefined;
  /** The same for its NATS. */
  abstract natsPort: number | undefined;
  /** Comma-separated. Credentials are taken from the first. */
  abstract natsUrl: string | undefined;
  abstract natsReplicas: number;
  abstract verifiers: number;
  /** An owner's, without a name. */
  abstract adminToken: string | undefined;
  abstract adminTokens: values.NamedAdmin[];
  /** Unset means each game's own. */
  abstract ticketTtlMs: number | undefined;
  /** Paths of modules or manifests, or package names. */
  abstract gameModules: string[];

  /** How a studio's JWTs are checked. Unset means that none are taken. */
  abstract auth: StudioAuth | undefined;
  /** The claim of a JWT that is published as its player's name. Unset means that they choose one. */
  abstract nameClaim: string | undefined;
  abstract requireSignIn: boolean;
  abstract guestAccounts: boolean;
  abstract nameFilter: boolean;
  /** Without it, no input log is deleted unasked. */
  abstract logRetentionDays: number | undefined;
  abstract daily: boolean;
  /** The first signs receipts, and all are accepted. With none, every run is `open`. */
  abstract receiptKeys: string[];
  abstract checkpointBudget: number;
  abstract webhookAllowPrivate: boolean;
  /** Unset means the key that `migrate` made. */
  abstract erasureKey: string | undefined;
  /** Where run-ticket appends erasures and token replacements, for `restore`. */
  abstract journalFile: string | undefined;

  abstract rateLimit: boolean;
  abstract budgets: values.Budgets;
  abstract clientLimits: ClientLimits;
  abstract apiKeys: values.ApiKey[];
  /** Unset means a peer on loopback, for one hop. */
  abstract trustedProxies: string[] | undefined;
  /** For a CDN. 0 means `no-cache`. */
  abstract boardMaxAgeS: number;
  abstract maxStreams: number;
  /** How long a stopping gateway reports not ready while it still serves, for load balancers. */
  abstract drainDelayMs: number;

  /** Pending runs at which new tickets are refused, and at which finishes are. */
  abstract maxBacklogTickets: number;
  abstract maxBacklogFinishes: number;
  abstract replayTimeLimitMs: number;

  abstract metricsHost: string;
  /** Unset means no metrics or probe port. */
  abstract metricsPort: number | undefined;
  abstract logLevel: LevelWithSilent;
  abstract logFormat: 'json' | 'text';
  /** Unset means no traces. */
  abstract tracing: TraceExport | undefined;

  /** Given these, `migrate` makes each service's own Postgres role. */
  abstract runTicketDbPassword: string | undefined;
  abstract leaderboardDbPassword: string | undefined;
  /** The same for the role of SQL dashboards. */
  abstract dashboardDbPassword: string | undefined;
  /** Starts the name of each of those roles. */
  abstract dbRolePrefix: string;
}

const YEAR_MS = 365 * 24 * 60 * 60 * 1000;
const port = values.whole(1, 65535);
const count = values.whole(1, 1_000_000_000);

/** Throws a SettingError that names the first bad variable. A blank one counts as unset. */
export function readSettings(env: Record<string, string | undefined>): Settings {
  const read = values.readerOf(env);

  const maxBacklogTickets = read('MAX_BACKLOG_TICKETS', count) ?? 50_000;
  const maxBacklogFinishes = read('MAX_BACKLOG_FINISHES', count) ?? 10 * maxBacklogTickets;
  if (maxBacklogFinishes < maxBacklogTickets) {
    throw new values.SettingError(
      `MAX_BACKLOG_FINISHES must be at least MAX_BACKLOG_TICKETS (${maxBacklogTickets})`,
    );
  }

  const maxStreams = read('MAX_STREAMS', count) ?? 10_000;

  const auth = {
    jwksUrl: read('AUTH_JWKS_URL', values.httpUrl),
    secret: read('AUTH_JWT_SECRET', values.secret),
    issuer: read('AUTH_ISSUER', values.anyText),
    audience: read('AUTH_AUDIENCE', values.anyText),
  };
  const hasAuth = Object.values(auth).some(Boolean);
  if (hasAuth && !auth.jwksUrl === !auth.secret) {
    throw new values.SettingError('Exactly one of AUTH_JWKS_URL and AUTH_JWT_SECRET must be set');
  }
  if (auth.jwksUrl && !(auth.issuer && auth.audience)) {
    throw new values.SettingError(
      'AUTH_ISSUER and AUTH_AUDIENCE must be set with AUTH_JWKS_URL, whose keys may sign for other projects too',
    );
  }
  const subjectClaim = read('AUTH_SUBJECT_CLAIM', values.anyText) ?? 'sub';
  const teamClaim = read('AUTH_TEAM_CLAIM', values.anyText);

  const adminToken = read('ADMIN_TOKEN', (text) => values.secret(values.headerSecret(text)));
  const adminTokens = read('ADMIN_TOKENS', values.namedAdmins) ?? [];
  if (adminTokens.some(({ token }) => token === adminToken)) {
    throw new values.SettingError('ADMIN_TOKENS must not repeat the token in ADMIN_TOKEN');
  }

  return {
    host: read('HOST', values.hostName) ?? '127.0.0.1',
    port: read('PORT', port) ?? 3000,
    publicUrl: read('PUBLIC_URL', values.baseUrl) ?? '',
    dataDir: read('DATA_DIR', values.anyText) ?? '.data',
    databaseUrl: read('DATABASE_URL', values.postgresUrl),
    postgresPort: read('POSTGRES_PORT', port),
    natsPort: read('NATS_PORT', port),
    natsUrl: read('NATS_URL', values.natsUrls),
    natsReplicas: read('NATS_REPLICAS', values.whole(1, 5)) ?? 1,
    verifiers: read('VERIFIERS', values.whole(0, 256)) ?? 1,
    adminToken,
    adminTokens,
    ticketTtlMs: read('TICKET_TTL_MS', values.whole(1, 10 * YEAR_MS)),
    gameModules: read('GAME_MODULES', values.commaSeparated) ?? [],

    auth: hasAuth ? { ...auth, subjectClaim, teamClaim } : undefined,
    nameClaim: read('AUTH_NAME_CLAIM', values.anyText),
    requireSignIn: read('REQUIRE_SIGN_IN', values.onOff) ?? false,
    guestAccounts: read('GUEST_ACCOUNTS', values.onOff) ?? true,
    nameFilter: read('NAME_FILTER', values.onOff) ?? true,
    logRetentionDays: read('LOG_RETENTION_DAYS', values.whole(1, PRUNE_LIMITS.days)),
    daily: read('DAILY', values.onOff) ?? true,
    receiptKeys: read('RECEIPT_KEYS', values.secrets) ?? [],
    checkpointBudget: read('RATE_LIMIT_CHECKPOINTS', count) ?? 6000,
    webhookAllowPrivate: read('WEBHOOK_ALLOW_PRIVATE', values.onOff) ?? false,
    erasureKey: read('ERASURE_KEY', values.anyText),
    journalFile: read('JOURNAL_FILE', values.anyText),

    rateLimit: read('RATE_LIMIT', values.onOff) ?? true,
    budgets: {
      writes: read('RATE_LIMIT_WRITES', count) ?? 600,
      reads: read('RATE_LIMIT_READS', count) ?? 6000,
      steps: read('RATE_LIMIT_STEPS', count) ?? 60_000,
    },
    clientLimits: {
      streams: read('MAX_CLIENT_STREAMS', count) ?? Math.min(1000, Math.ceil(maxStreams / 2)),
      bytes: (read('MAX_CLIENT_MIB', values.whole(16, 1_000_000)) ?? 64) * 2 ** 20,
      accountsPerHour: read('RATE_LIMIT_ACCOUNTS', count) ?? 1000,
      storedBytes: (read('RATE_LIMIT_STORED_MIB', count) ?? 100) * 2 ** 20,
      workMs: read('RATE_LIMIT_WORK_MS', count) ?? 15_000,
      signedIn: read('RATE_LIMIT_SIGNED_IN', count) ?? 20_000,
    },
    apiKeys: read('API_KEYS', values.apiKeys) ?? [],
    trustedProxies: read('TRUSTED_PROXIES', values.addressRanges),
    boardMaxAgeS: read('BOARD_MAX_AGE_S', values.whole(0, 86_400)) ?? 0,
    maxStreams,
    drainDelayMs: read('DRAIN_DELAY_MS', values.whole(0, 300_000)) ?? 0,

    maxBacklogTickets,
    maxBacklogFinishes,
    replayTimeLimitMs: read('REPLAY_TIME_LIMIT_MS', values.whole(100, 600_000)) ?? 3000,

    metricsHost: read('METRICS_HOST', values.hostName) ?? '127.0.0.1',
    metricsPort: read('METRICS_PORT', port),
    logLevel: read('LOG_LEVEL', values.oneOf('debug', 'info', 'warn', 'error', 'silent')) ?? 'info',
    logFormat: read('LOG_FORMAT', values.oneOf('json', 'text')) ?? 'json',
    tracing: readTraceSettings(env),

    runTicketDbPassword: read('RUN_TICKET_DB_PASSWORD', values.anyText),
    leaderboardDbPassword: read('LEADERBOARD_DB_PASSWORD', values.anyText),
    dashboardDbPassword: read('DASHBOARD_DB_PASSWORD', values.anyText),
    dbRolePrefix: read('DB_ROLE_PREFIX', values.rolePrefix) ?? 'replayboard',
  };
}

/** For a setting that has no default and that the caller cannot do without. */
export function required<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new values.SettingError(`${name} must be set`);
  return value;
}

/** Turns a failure to listen into the line that names the setting to change. */
export function explainListenError(
  error: unknown,
  prefix: '' | 'METRICS_',
  host: string,
  at: number,
): unknown {
  switch ((error as NodeJS.ErrnoException).code) {
    case 'EADDRINUSE':
      return new values.SettingError(`${prefix}PORT ${at} is already in use on ${host}`);
    case 'EACCES':
      return new values.SettingError(`${prefix}PORT ${at} is not open to this user`);
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return new values.SettingError(`${prefix}HOST ${host} is not an address of this machine`);
    default:
      return error;
  }
}

import {
  FEED_STREAM,
  FINISH_SUBJECTS,
  HANDOVER_SUBJECTS,
  inboxPrefix,
  JOB_QUEUE,
  requestSubject,
  SERVICES,
  type ServiceName,
} from '#contracts';

export interface NatsPermissions {
  publish: { allow: string[]; deny?: string[] };
  subscribe: { allow: string[]; deny?: string[] };
}

const { stream } = JOB_QUEUE;
const requestsTo = (service: ServiceName): string => requestSubject(`${service}.*`);
const repliesTo = (service: ServiceName): string => `${inboxPrefix(service)}.>`;
const { received, replayed, replaying, committed, ranked, answered } = FINISH_SUBJECTS;
const VERDICTS = requestSubject('run-ticket.verdicts');
const TIME = requestSubject('run-ticket.time');

/** What each service's NATS user, which has the service's name, may do. */
export const NATS_PERMISSIONS: Record<ServiceName, NatsPermissions> = {
  gateway: {
    publish: {
      allow: [
        received,
        requestsTo('run-ticket'),
        requestsTo('leaderboard'),
        requestsTo('replay-verifier'),
      ],
      // The process that faces the public cannot award a score.
      deny: [VERDICTS],
    },
    subscribe: { allow: [ranked, answered, repliesTo('gateway')] },
  },
  'run-ticket': {
    publish: {
      allow: [
        committed,
        answered,
        JOB_QUEUE.subjects,
        HANDOVER_SUBJECTS,
        TIME,
        ...['leaderboard.rounds', 'leaderboard.leaders', 'leaderboard.kept-logs'].map(
          requestSubject,
        ),
        ...['CREATE', 'INFO', 'DELETE'].map((verb) => `$JS.API.STREAM.${verb}.${stream}`),
        ...['CREATE', 'INFO'].map((verb) => `$JS.API.CONSUMER.${verb}.${stream}.>`),
        ...SERVICES.map(repliesTo),
      ],
    },
    subscribe: {
      allow: [replayed, replaying, committed, requestsTo('run-ticket'), repliesTo('run-ticket')],
    },
  },
  'replay-verifier': {
    publish: {
      allow: [
        replayed,
        replaying,
        VERDICTS,
        TIME,
        ...['run-ticket.mode-data', 'run-ticket.params'].map(requestSubject),
        ...['INFO', 'MSG.NEXT'].map((verb) => `$JS.API.CONSUMER.${verb}.${stream}.*`),
        `$JS.ACK.${stream}.>`,
        // Newer servers put a domain and an account ahead of the stream.
        `$JS.ACK.*.*.${stream}.>`,
        repliesTo('gateway'),
      ],
    },
    subscribe: {
      allow: [
        received,
        HANDOVER_SUBJECTS,
        requestsTo('replay-verifier'),
        repliesTo('replay-verifier'),
      ],
    },
  },
  leaderboard: {
    publish: {
      allow: [
        ranked,
        TIME,
        FEED_STREAM.subjects,
        `${FEED_STREAM.apiPrefix}.>`,
        repliesTo('gateway'),
        repliesTo('run-ticket'),
      ],
    },
    subscribe: { allow: [committed, requestsTo('leaderboard'), repliesTo('leaderboard')] },
  },
};

/** An outside team may read the stream and manage its own consumers, but not change the stream. */
const FEED_READER: NatsPermissions = {
  publish: {
    allow: [
      '$JS.API.INFO',
      ...['NAMES', 'LIST', 'INFO.*', 'MSG.GET.*'].map((verb) => `$JS.API.STREAM.${verb}`),
      '$JS.API.CONSUMER.>',
      '$JS.ACK.>',
      '$JS.FC.>',
    ],
  },
  // Any inbox will do, but for those on which the leaderboard's requests come and go.
  subscribe: { allow: ['>'], deny: ['$JS.API.>', '_R_.>'] },
};

/** The users with all rights in each account, which only test stacks have. */
export const NATS_ADMINS = ['admin', 'feed-admin'] as const;

export type NatsPasswords = Record<ServiceName | 'feed', string> &
  Partial<Record<(typeof NATS_ADMINS)[number], string>>;

/** deploy/nats/users.conf says the same. */
export function natsAccounts(passwords: NatsPasswords): object {
  const user = (name: keyof NatsPasswords, permissions?: NatsPermissions): object[] =>
    passwords[name] ? [{ user: name, password: passwords[name], permissions }] : [];
  const { subjects, apiPrefix } = FEED_STREAM;
  return {
    REPLAYBOARD: {
      jetstream: 'enabled',
      users: [...SERVICES.flatMap((name) => user(name, NATS_PERMISSIONS[name])), ...user('admin')],
      imports: [
        { service: { account: 'FEED', subject: subjects } },
        { service: { account: 'FEED', subject: '$JS.API.>' }, to: `${apiPrefix}.>` },
      ],
    },
    FEED: {
      jetstream: 'enabled',
      users: [...user('feed', FEED_READER), ...user('feed-admin')],
      exports: [subjects, '$JS.API.>'].map((service) => ({ service, accounts: ['REPLAYBOARD'] })),
    },
  };
}

export interface NatsNode {
  name: string;
  /** Each address is `host:port`. */
  listen: string;
  monitor?: string;
  storeDir: string;
  passwords: NatsPasswords;
  cluster?: { listen: string; peers: string[]; password: string };
}

/** A nats-server configuration file. Its format takes JSON. */
export function natsConfig(node: NatsNode): string {
  const { name, listen, monitor, storeDir, passwords, cluster } = node;
  const config = {
    server_name: name,
    listen,
    http: monitor,
    jetstream: { store_dir: storeDir },
    accounts: natsAccounts(passwords),
    cluster: cluster && {
      name: 'replayboard',
      listen: cluster.listen,
      authorization: { user: 'route', password: cluster.password },
      routes: cluster.peers.map((peer) => `nats://route:${cluster.password}@${peer}`),
    },
  };
  return `${JSON.stringify(config, null, 2)}\n`;
}

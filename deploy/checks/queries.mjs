// The PromQL of the alert rules and the Grafana dashboard.
import { readFileSync } from 'node:fs';
import { yaml } from './rendered.mjs';

const read = (name) => yaml.parse(readFileSync(`deploy/monitoring/${name}`, 'utf8'));

export const alerts = read('alerts.yml').groups.flatMap(({ rules }) => rules);
export const alertTests = read('alerts.test.yml').tests.flatMap((each) => each.alert_rule_test);

export const queries = [...alerts, ...read('grafana.json').panels.flatMap((p) => p.targets)].map(
  ({ expr }) => expr.replaceAll('$__rate_interval', '1m'),
);

export const metricsIn = (query) => query.match(/\b(replayboard|process|nodejs)_\w+/g);

/** Those that it selects or groups by. */
export const labelsIn = (query) => [
  ...(query.match(/\w+(?=(=~?|!~|!=)")/g) ?? []),
  ...(query.match(/(?<=by \()[^)]+/g) ?? []).flatMap((list) => list.split(', ')),
];

#!/bin/sh
# Replaces Compose's database with a dump, and repeats the erasures and replaced tokens since.
# See docs/deployment.md.
set -eu
dump=${1:?usage: deploy/restore.sh DUMP [JOURNAL]}
journal=${2:-}

postgres() { docker compose exec -T --env PGUSER=replayboard postgres "$@"; }
replayboard() { docker compose run --rm -T --no-deps migrate "$@"; }
in_journal() { docker compose run --rm -T --no-deps --entrypoint sh migrate -c "cd journal && $1"; }

if [ -n "$journal" ]; then
  in_journal 'umask 077 && cat >given.ndjson' <"$journal"
elif ! in_journal 'test -s journal.ndjson'; then
  echo 'The volume journal is empty. Name a copy of the journal, or erased players come back.' >&2
  exit 1
fi

# Beside the present database, which a bad dump thus leaves alone.
docker compose up --wait postgres
postgres dropdb --if-exists restored
postgres createdb restored
postgres pg_restore --no-owner --no-acl --single-transaction --dbname restored <"$dump"

docker compose stop run-ticket leaderboard
postgres dropdb --if-exists --force replayboard
postgres psql --dbname postgres --command 'ALTER DATABASE restored RENAME TO replayboard'
replayboard migrate
for file in $(in_journal ls); do replayboard apply-journal "journal/$file"; done
in_journal 'rm -f given.ndjson'
docker compose up --wait --no-recreate

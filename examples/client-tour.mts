import { createClient, ReplayboardError } from 'replayboard/client';

const client = createClient(process.env.REPLAYBOARD_URL ?? 'http://127.0.0.1:3000');

const run = await client.openTidehook();
await run.act({ type: 'start' });
while (!run.gameOver && run.observation.tick < 150) {
  const { tether, releaseWouldBeClean, body } = run.observation;
  await run.act({ type: 'tick', hold: tether ? !releaseWouldBeClean : body.vy < 60 });
}
const { verifiedScore } = await run.finish('Tourist');
console.log(`played ${run.score}, verified ${verifiedScore}`);

for await (const row of client.allScores({ game: 'tidehook', per: 'player' })) {
  console.log(row.rank, row.name, row.score);
}

for await (const board of client.watchScores({ game: 'tidehook' })) {
  console.log('leader:', board.podium[0]?.name);
  break;
}

try {
  await client.player('Nobody');
} catch (error) {
  if (!(error instanceof ReplayboardError)) throw error;
  console.log(error.status, error.code);
}

// What the studio's own server does. Run it with a token whose role is `server`:
//   REPLAYBOARD_URL=… SERVER_TOKEN=… npx tsx studio.mts
import { createClient } from 'replayboard/client';
import { Random } from 'replayboard/games';

const url = process.env.REPLAYBOARD_URL ?? 'http://127.0.0.1:3000';
const { admin } = createClient(url, { adminToken: process.env.SERVER_TOKEN });

// Publishing is safe to repeat, so this can run at every deploy.
for (let number = 1; number <= 40; number++) {
  const random = new Random(number);
  const data = Array.from({ length: 5 }, (_, index) =>
    index % 2
      ? { length: 40 + random.pick(40), limit: 15 + random.pick(15) }
      : { length: 80 + random.pick(120), limit: 60 },
  );
  await admin.publishMode('racing', `track-${number}`, { name: `Track ${number}`, data });
}

// The player's client gets this ticket from the studio, and plays it as any other.
const ticket = await admin.openTicket({
  game: 'racing',
  mode: 'track-7',
  subject: 'player-1842',
  params: { power: 14, grip: 1.2 },
});
console.log(JSON.stringify(ticket));

# One image for the four services and the migration. From the repository's root:
#   docker build -f deploy/Dockerfile -t replayboard .

FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY libs libs
COPY services services
COPY tools tools
RUN npm run build

FROM node:24-slim AS dependencies
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
# Prisma's client names its compiler and TypeScript as optional peers, which --omit=dev alone keeps.
RUN npm ci --ignore-scripts --omit=dev --omit=optional

FROM node:24-slim
WORKDIR /app
# Root owns the files, so a service cannot change its own code.
COPY --from=dependencies /app/node_modules node_modules
# esbuild's own program is an optional package too.
COPY --from=build /app/node_modules/@esbuild node_modules/@esbuild
# It lies as an installed package would. So a game under /app can import replayboard/games, and no
# package.json of ours decides which kind of module that game is.
WORKDIR /app/node_modules/replayboard
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY services/run-ticket/migrations services/run-ticket/migrations
COPY services/run-ticket/grants.sql services/run-ticket/
COPY services/leaderboard/migrations services/leaderboard/migrations
COPY services/leaderboard/grants.sql services/leaderboard/
WORKDIR /app
# A new volume that is mounted here takes this owner.
RUN install -d -o 1000 -g 1000 -m 700 journal
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 METRICS_HOST=0.0.0.0 METRICS_PORT=9464
EXPOSE 3000 9464
# The base image's `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
# One helper thread: the usual four take most of a CPU limit while a new process compiles its code.
ENTRYPOINT ["node", "--v8-pool-size=1", "node_modules/replayboard/dist/tools/cli/main.js"]
CMD ["serve", "gateway"]

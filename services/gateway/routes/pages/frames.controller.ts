import { hash } from 'node:crypto';
import { Controller, Get, NotFoundException, Param, type OnModuleInit } from '@nestjs/common';
import { bundleGame, Catalogue, draws } from '#catalogue';
import { SettingError } from '#runtime';
import { Access } from '../../admission/access';
import { staticFile, WEB_FOLDER } from '../../http/files';
import { answeredNotModified, CustomReply } from '../../http/replies';

/** The sandbox gives a studio's code an origin of its own, even if its address is opened by itself. */
const FRAME_HEADERS = {
  'content-security-policy': [
    'sandbox allow-scripts',
    "default-src 'none'",
    "script-src 'self' 'wasm-unsafe-eval'",
    "style-src 'unsafe-inline'",
    'img-src data: blob:',
    'media-src data: blob:',
    "frame-ancestors 'self'",
  ].join('; '),
};

const FRAME = `<!doctype html>
<meta charset="utf-8" />
<meta name="color-scheme" content="dark" />
<title>Game</title>
<style>
  body { display: flex; flex-direction: column; height: 100vh; margin: 0; font: 16px system-ui; }
  canvas { flex: 0 1 auto; min-height: 0; max-width: 100%; margin: auto; }
</style>
<canvas></canvas>
<script src="frame.js"></script>
`;

/** The games that draw themselves, each as one script, and the kit for a studio's own page. */
@Controller()
export class FramesController implements OnModuleInit {
  private readonly page = sandboxed('text/html', FRAME);
  private readonly bundles = new Map<string, CustomReply>();

  constructor(private readonly catalogue: Catalogue) {}

  /** At start, so that a browser gets the same rules as a verifier, whatever is edited later. */
  async onModuleInit(): Promise<void> {
    for (const { game, file } of this.catalogue.loaded.filter(({ game }) => draws(game))) {
      const bundle = await bundleGame(file!).catch(({ message }: Error) => {
        throw new SettingError(`GAME_MODULES: ${file} cannot be loaded: ${message}`);
      });
      this.bundles.set(game.slug, sandboxed('text/javascript', bundle));
    }
  }

  @Get('games/:game/frame')
  @Access('reads')
  frame(@Param('game') slug: string): CustomReply {
    this.bundleOf(slug);
    return this.page;
  }

  @Get('games/:game/frame.js')
  @Access('reads')
  script(@Param('game') slug: string): CustomReply {
    return this.bundleOf(slug);
  }

  @Get('kit.js')
  @Access('reads')
  kit(): CustomReply {
    return staticFile(WEB_FOLDER, 'kit.js');
  }

  private bundleOf(slug: string): CustomReply {
    const bundle = this.bundles.get(slug);
    if (bundle === undefined) throw new NotFoundException();
    return bundle;
  }
}

function sandboxed(mediaType: string, body: string): CustomReply {
  const etag = `"${hash('sha1', body, 'base64url')}"`;
  return new CustomReply((reply) => {
    reply.headers(FRAME_HEADERS);
    if (answeredNotModified(reply, etag, 'no-cache')) return;
    return reply.type(`${mediaType}; charset=utf-8`).send(body);
  });
}

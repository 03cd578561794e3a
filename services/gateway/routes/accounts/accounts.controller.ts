import { Body, Controller, Delete, Get, Patch, Post, Query, Req } from '@nestjs/common';
import { ApiExtension, ApiTags } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { STORED_BYTES } from '#contracts';
import {
  Bests,
  BestsQuery,
  ErasureReceipt,
  Guest,
  GuestToken,
  Me,
  ModerationReceipt,
  MyRuns,
  MyRunsQuery,
  NewGuest,
  NewToken,
  PlayerExport,
  ProfileChange,
} from '#dto';
import { ClientShare } from '../../admission/access';
import { Budgets } from '../../admission/budgets';
import { Endpoint } from '../../admission/endpoint';
import type { Share } from '../../admission/share';
import { Player, PlayerMustSignIn, SIGN_IN } from '../../auth/player.guard';
import { SignIn } from '../../auth/sign-in';
import { bearerOf } from '../../http/bearer';
import type { CustomReply } from '../../http/replies';
import { PlayerActs } from '../admin/player-acts';
import { Accounts, signedOutIfErased } from './accounts';

@ApiTags('Accounts')
@Controller('api')
export class AccountsController {
  constructor(
    private readonly accounts: Accounts,
    private readonly acts: PlayerActs,
    private readonly budgets: Budgets,
    private readonly signIn: SignIn,
  ) {}

  @Post('players')
  @Endpoint('writes', 'Claim a name as a guest', {
    description: 'One client may make 1,000 an hour, unless the operator sets another number.',
    replies: { 201: { description: 'The account, with its token.', type: Guest } },
    errors: ['forbidden', 'name_refused', 'name_taken'],
  })
  createGuest(@Body() guest: NewGuest, @Req() request: FastifyRequest): Promise<Guest> {
    return this.budgets.newAccount(request.share, () =>
      this.storing(request, () => this.accounts.createGuest(guest, request.id)),
    );
  }

  @Get('me')
  @PlayerMustSignIn()
  @Endpoint('reads', 'See your account', {
    replies: { 200: { description: 'The account.', type: Me } },
  })
  getMe(@Player() player: Me): Me {
    return player;
  }

  @Patch('me')
  @PlayerMustSignIn()
  @Endpoint('writes', 'Change your name or country', {
    description: 'All of your rows follow. What a JWT’s claim sets cannot be changed here.',
    replies: { 200: { description: 'The account.', type: Me } },
    errors: ['forbidden', 'name_refused', 'name_taken'],
  })
  updateMe(
    @Player() player: Me,
    @Body() change: ProfileChange,
    @Req() request: FastifyRequest,
  ): Promise<Me> {
    return this.storing(request, () => this.accounts.update(player, change, request.id)).catch(
      signedOutIfErased,
    );
  }

  @Delete('me')
  @PlayerMustSignIn()
  @Endpoint('writes', 'Erase your account', {
    description: 'You leave every board, and your names are removed from the log. It is final.',
    replies: {
      200: { description: 'It is erased.', type: ErasureReceipt },
      202: {
        description: 'Recorded; the boards, or an account’s very many runs, will follow.',
        type: ErasureReceipt,
      },
    },
    statusOf: ({ applied }: ModerationReceipt) => (applied ? 200 : 202),
  })
  async eraseMe(@Player() player: Me, @Req() request: FastifyRequest): Promise<ModerationReceipt> {
    await this.signIn.leave(bearerOf(request)!, request.id);
    return this.acts.eraseOwn(player, request.id).catch(signedOutIfErased);
  }

  /** A repeat bears a token that is dead by then, so the command checks it and no guard does. */
  @Post('me/token')
  @ApiExtension(SIGN_IN, 'required')
  @Endpoint('writes', 'Replace a guest’s token', {
    description: 'With a `secret`, it may be repeated with the old token.',
    replies: { 200: { description: 'The new token. The old one is dead.', type: GuestToken } },
    errors: ['forbidden'],
  })
  replaceToken(@Body() asked: NewToken, @Req() request: FastifyRequest): Promise<GuestToken> {
    return this.accounts
      .replaceToken(bearerOf(request) ?? '', asked, request.id)
      .catch(signedOutIfErased);
  }

  @Get('me/runs')
  @PlayerMustSignIn()
  @Endpoint('reads', 'List your runs', {
    replies: { 200: { description: 'A page of them.', type: MyRuns } },
    errors: ['not_found'],
  })
  listMyRuns(@Player() player: Me, @Query() query: MyRunsQuery): Promise<MyRuns> {
    return this.accounts.runs(player, query);
  }

  @Get('me/bests')
  @PlayerMustSignIn()
  @Endpoint('reads', 'See your best and your rank in every mode of a game', {
    expensive: true,
    replies: { 200: { description: 'The bests.', type: Bests } },
    errors: ['not_found'],
  })
  listMyBests(
    @Player() player: Me,
    @Query() query: BestsQuery,
    @ClientShare() share: Share,
  ): Promise<Bests> {
    return this.accounts.bests(player, query, share);
  }

  @Get('me/export')
  @PlayerMustSignIn()
  @Endpoint('reads', 'Download all that is held about you', {
    noDeadline: true,
    expensive: true,
    replies: { 200: { description: 'One JSON file.', type: PlayerExport } },
  })
  exportMe(@Player() player: Me, @ClientShare() share: Share): Promise<CustomReply> {
    return this.accounts.export(player, share);
  }

  private storing<T>(request: FastifyRequest, store: () => Promise<T>): Promise<T> {
    return this.budgets.storage.spend(request, STORED_BYTES.account, store);
  }
}

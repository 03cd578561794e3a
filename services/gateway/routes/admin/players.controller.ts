import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  AccountAct,
  BanAct,
  BanReceipt,
  EraseAct,
  ErasureReceipt,
  FoundPlayers,
  Membership,
  ModerationReceipt,
  PlayerSearch,
  ResolvedSubjects,
  SubjectList,
  TeamChange,
} from '#dto';
import { Endpoint } from '../../admission/endpoint';
import { act, Asked, type ActRequest } from './act';
import { PlayerActs } from './player-acts';

@ApiTags('Admin')
@Controller('api/admin/players')
export class PlayersController {
  constructor(private readonly acts: PlayerActs) {}

  @Get()
  @Endpoint('viewer', 'Find players, with or without runs', {
    replies: { 200: { description: 'The players found.', type: FoundPlayers } },
    errors: ['not_found'],
  })
  findPlayers(@Query() search: PlayerSearch): Promise<FoundPlayers> {
    return this.acts.find(search);
  }

  @Post('ban')
  @Endpoint('moderator', 'Hide a player’s runs and refuse new ones', {
    ...act(BanReceipt),
    errors: ['not_found'],
  })
  banPlayer(@Body() body: BanAct, @Asked() request: ActRequest): Promise<BanReceipt> {
    return this.acts.banOrUnban('ban', body, request);
  }

  @Post('unban')
  @Endpoint('moderator', 'Undo a ban', {
    ...act(BanReceipt),
    errors: ['not_found'],
  })
  unbanPlayer(@Body() body: BanAct, @Asked() request: ActRequest): Promise<BanReceipt> {
    return this.acts.banOrUnban('unban', body, request);
  }

  @Post('reset-name')
  @Endpoint('moderator', 'Replace an account’s name with a neutral one', {
    ...act(),
    errors: ['not_found'],
  })
  resetName(@Body() body: AccountAct, @Asked() request: ActRequest): Promise<ModerationReceipt> {
    return this.acts.resetName(body, request);
  }

  @Post('erase')
  @Endpoint('owner', 'Erase a player from the boards and the log', {
    ...act(ErasureReceipt),
    description:
      'It is final. `name` means the anonymous player of that name only. One that finds nobody is 404.',
    errors: ['not_found'],
  })
  erasePlayer(@Body() body: EraseAct, @Asked() request: ActRequest): Promise<ErasureReceipt> {
    return this.acts.erase(body, request);
  }

  @Post('team')
  @Endpoint('server', 'Put an account in a team, or in none', {
    description:
      'It holds for the runs that they submit from now on. To join one, an unknown subject gets an account.',
    replies: { 200: { description: 'The account and its team.', type: Membership } },
    errors: ['not_found'],
  })
  setTeam(@Body() body: TeamChange, @Asked() request: ActRequest): Promise<Membership> {
    return this.acts.setTeam(body, request);
  }

  @Post('resolve')
  @Endpoint('viewer', 'Find the accounts of a studio’s players', {
    orServer: true,
    replies: { 200: { description: 'Their ids.', type: ResolvedSubjects } },
  })
  resolveSubjects(@Body() body: SubjectList): Promise<ResolvedSubjects> {
    return this.acts.resolve(body);
  }
}

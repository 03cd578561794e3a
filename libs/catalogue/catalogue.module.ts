import { Global, Module } from '@nestjs/common';
import { Settings } from '#runtime';
import { Catalogue } from './catalogue';
import { loadCatalogue } from './load';

/** Offers the `Catalogue` of `GAME_MODULES` to the whole of a service. */
@Global()
@Module({
  providers: [
    {
      provide: Catalogue,
      inject: [Settings],
      useFactory: (settings: Settings) => loadCatalogue(settings.gameModules),
    },
  ],
  exports: [Catalogue],
})
export class CatalogueModule {}

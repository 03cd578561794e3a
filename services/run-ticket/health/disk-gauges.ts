import { Injectable } from '@nestjs/common';
import { Gauge, Registry } from 'prom-client';
import { Settings } from '#runtime';
import { diskOf } from './disk-usage';

@Injectable()
export class DiskGauges {
  constructor({ dataDir }: Settings, metrics: Registry) {
    new Gauge({
      name: 'replayboard_disk_bytes',
      help: 'The size of the disk that holds DATA_DIR, and how much of it is free.',
      labelNames: ['kind'],
      registers: [metrics],
      async collect() {
        const disk = await diskOf(dataDir);
        this.reset();
        for (const [kind, bytes] of Object.entries(disk ?? {})) this.set({ kind }, bytes);
      },
    });
  }
}

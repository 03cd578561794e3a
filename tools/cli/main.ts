#!/usr/bin/env node
import { migrate } from '#postgres';
import { readSettings } from '../../libs/runtime/settings';

void migrate(readSettings(process.env), console.log);

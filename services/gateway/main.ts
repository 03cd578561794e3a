import { runAsProcess } from '#runtime';
import { start } from './index';

void runAsProcess(start);

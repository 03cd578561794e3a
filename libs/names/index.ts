export { guestNameKey, searchKey } from './comparison';
export { nfkcCasefold, playerKey } from './player-key';
export { ANONYMOUS, tidyName, visibleName } from './tidy';

export { guestNameKey, searchKey, unaccented } from './comparison';
export { undisguised } from './disguises';
export { nfkcCasefold, playerKey } from './player-key';
export { ANONYMOUS, tidyName, visibleName } from './tidy';
export { listedWord } from './listed-words';
export { NameFilter, neutralNameOf, type NameRules } from './name-filter';

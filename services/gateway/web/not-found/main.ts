import { showAccountLink } from '../account/account-link';

showAccountLink();

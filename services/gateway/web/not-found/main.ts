import { followVisitor } from '../account/masthead';

followVisitor();

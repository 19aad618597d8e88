import { render } from 'preact';
import { App } from './app';
import { listenForKeys } from './keys';
import { keepFocusInList } from './list-focus';
import { takeTokenFromAddress } from './requests';

takeTokenFromAddress();
// Pasting a restarted server's address into this tab changes only the fragment, and the tab stays where it was.
addEventListener('hashchange', ({ oldURL }) => takeTokenFromAddress(oldURL));
listenForKeys();
keepFocusInList();
render(<App />, document.body);

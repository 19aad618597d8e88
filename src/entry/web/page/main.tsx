import { render } from 'preact';
import { App } from './app';
import { listenForKeys } from './keys';
import { takeTokenFromAddress } from './requests';

takeTokenFromAddress();
// Pasting a restarted server's address into this tab changes only the fragment.
addEventListener('hashchange', takeTokenFromAddress);
listenForKeys();
render(<App />, document.body);

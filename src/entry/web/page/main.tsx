import { render } from 'preact';
import { App } from './app';
import { listenForKeys } from './keys';
import { takeToken } from './requests';

takeToken();
// Pasting a restarted server's address into this tab changes only the fragment.
addEventListener('hashchange', takeToken);
listenForKeys();
render(<App />, document.body);

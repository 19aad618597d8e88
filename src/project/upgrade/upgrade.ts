// The entry point of dist/upgrade.cjs.
export { refreshRuntime } from '../setup/runtime';
export { moveMemory } from './move';

// The entry point of dist/upgrade.cjs.
export { refreshRuntime } from '../../workspace/runtime';
export { moveFolder, moveMemory } from './move';

// The entry point of dist/read.cjs. The commands that only read are run often, so they load none of the others.
import { newProgram, run } from './program';
import { addReadingCommands } from './why';

const program = newProgram();
addReadingCommands(program);
run(program);

// The entry point of dist/read.cjs. The commands that only read are run often, so they load none of the others.
import { createForgeProgram, runProgram } from '../terminal/program';
import { addReadingCommands } from './reading-commands';

const program = createForgeProgram();
addReadingCommands(program);
runProgram(program);

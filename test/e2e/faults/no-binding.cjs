// Takes away the call that the hook's quick way of reading input needs.
process.binding = undefined;

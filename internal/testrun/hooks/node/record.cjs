// Writes the record of one run of a test runner. records.go describes the format.
'use strict';

const fs = require('fs');
const path = require('path');

// Tests replace these, and Mocha runs its tests in this process.
const { openSync, writeSync } = fs;
const { stringify } = JSON;

const scratch = path.dirname(__dirname);

// begin starts a record, and returns the function that adds an event to it. That
// never throws: a record that cannot be written has no end, and so is incomplete.
function begin(runner, args, dir) {
  const name = `${String(Date.now()).padStart(20, '0')}-${process.pid}`;
  let file;
  let broken = false;
  function write(event, fields = {}) {
    if (broken) return;
    try {
      if (file === undefined) file = openSync(path.join(scratch, 'runs', name), 'a');
      const message = String(fields.message || '').slice(0, 4000);
      writeSync(file, stringify({ ...fields, event, message }) + '\n');
    } catch (error) {
      broken = true;
    }
  }
  write('begin', { runner, args, dir });
  return write;
}

// describe returns the text of whatever a test has thrown.
function describe(error) {
  try {
    const stack = String(error.stack || '');
    const message = String(error.message || error);
    return stack.includes(message) ? stack : `${message}\n${stack}`;
  } catch (unprintable) {
    return '';
  }
}

module.exports = { scratch, begin, describe };

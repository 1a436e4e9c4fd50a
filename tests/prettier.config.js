// From the repository's root, `tests/format` applies this, and `tests/format --check` checks it.
// The width is rustfmt's.
export default { printWidth: 100 };

// Run from the repository's root: tests/node_modules/.bin/eslint --config tests/eslint.config.js .
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "**/public/", "tests/.tools/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    // minify-js needs a name in every `catch`.
    rules: {
      "no-unused-vars": ["error", { argsIgnorePattern: "^_", caughtErrorsIgnorePattern: "^_" }],
      eqeqeq: "error",
    },
  },
  { files: ["src/js/edge/**"], languageOptions: { globals: { SITE: "readonly" } } },
  { files: ["tests/**", "benches/**", "packages/**"], languageOptions: { globals: globals.node } },
];

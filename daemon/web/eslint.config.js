import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, Dygraph: "readonly" } },
    rules: { curly: "error", eqeqeq: "error", "prefer-const": "error" },
  },
  { files: ["tests/**", "client/bindings/js/src/node*.js"], languageOptions: { globals: globals.node } },
];

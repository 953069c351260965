import js from "@eslint/js";
import ts from "typescript-eslint";

const names = (list) => Object.fromEntries(list.split(" ").map((name) => [name, "readonly"]));

export default ts.config(
  { ignores: ["build*/", "out/"] },
  js.configs.recommended,
  { files: ["**/*.cjs"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["**/*.ts"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ["tests/**/*.js"],
    languageOptions: {
      globals: names("Buffer URL console document fetch performance process setTimeout"),
    },
  },
);
